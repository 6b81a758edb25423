// The data source of a standalone file: it answers the viewer's questions from the graph inside the page.
// The maps and routes were made by the server's code.

import { groupBy } from "./dom.js";
import { finderOf } from "./finder.js";
import { namesOf } from "./names.js";
import { storedSites } from "./stored-sites.js";
import { filtersOf } from "./visible.js";
import { edgeType } from "./vocabulary.js";
import { graphOf, touches } from "./walks.js";

const SUGGESTIONS = 10;
const CANDIDATES = 20;
const NOTE = "This file does not record unbound calls or other leads, so there may be more uses than it shows. `edgehop serve` lists them.";

export function snapshot(stored) {
  const { workspace, scenes, cards, details, start } = stored;
  if (!location.hash) history.replaceState(null, "", `#${start}`);
  const positions = new Map(cards.map((card, position) => [card.id, position]));
  const graph = graphOf(stored);
  const names = namesOf(stored, graph);
  const find = finderOf(stored, names);
  const { cardOf } = graph;
  const detailsOf = (id) => details[positions.get(id)];

  /** A symbol, or the lambda or request in it that has this route. */
  function subjectOf(card, route = card.route) {
    const { routeLines = {} } = detailsOf(card.id);
    const isInside = Object.hasOwn(routeLines, route);
    return isInside ? { id: card.id, title: route, route, ranges: routeLines[route].ranges } : { id: card.id, title: card.title };
  }

  function scene({ id: root, title, route }, roots, drawn, flow) {
    const links = [...new Set(drawn)];
    const entering = groupBy(links, (link) => link.target);
    const routeOf = ({ id, routes = [] }) => {
      const requested = new Set((entering.get(id) ?? []).flatMap((link) => (link.routes?.length ? link.routes : [undefined])));
      return id === root ? route : (routes.length > 1 && requested.size === 1 && [...requested][0]) || undefined;
    };
    const ids = new Set([...roots, ...links.flatMap((link) => [link.source, link.target])]);
    return { title, route, roots, flow, links, cards: [...ids].map(cardOf).map((card) => ({ ...card, route: routeOf(card) })), notes: [NOTE] };
  }

  const listing = (title, entries, figure) => ({ title, entries, total: entries.length, figure });
  const firstOfEach = (arrivals) => [...groupBy(arrivals, ({ id }) => id).values()].map(([arrival]) => arrival);
  const tiersOf = (made) => new Set(made.cards.map((card) => card.tier)).size;

  const questions = {
    workspace: () => workspace,
    source: () => Promise.reject(new Error("A standalone file holds no source.")),
    routes: () => scenes.routes,
    map: ({ by }) => scenes[by ? `map ${by}` : "map"],
    group: ({ group }) => scenes[`group ${group}`],
    sites: storedSites(stored.sites, cards, graph.linksOf),
    card: ({ symbol }) => ({ card: cardOf(symbol.id) }),

    suggest({ text, places }) {
      const found = find(text.trim(), places);
      return { cards: found.slice(0, SUGGESTIONS), total: found.length };
    },

    results({ text, limit, hide }) {
      const declared = cards.filter((card) => card.sourceDoc === text.trim()).sort((a, b) => a.line - b.line);
      const all = declared.length ? declared : find(text.trim(), true);
      if (!all.length) return { ...scene({ title: "Nothing matches" }, [], [], []), empty: `No symbol, route, file or project holds “${text}”.` };
      const found = all.filter(filtersOf({ hide: hide.split(" ") }).allowsCard);
      const figures = { [declared.length ? "symbols" : "results"]: found.length };
      return { title: text, cards: found.slice(0, limit), links: [], roots: [], flow: [], omitted: Math.max(0, found.length - limit), figures };
    },

    neighbours({ symbol, route }) {
      const subject = subjectOf(symbol, route);
      const own = ["out", "in"].flatMap((way) => graph.linksOf(subject.id, way).filter((link) => touches(link, way, subject.ranges)));
      const indirect = firstOfEach(graph.walk([subject], "in", 1, { ambiguous: true }).filter(({ hop }) => hop.drawn.length > 1))
        .map(({ id, hop }) => ({ card: cardOf(id), link: hop.link, through: [subject.id] }));
      const lists = [listing("Called through an interface or base", indirect)];
      return { ...scene(subject, [subject.id], own, ["in", "out"]), details: detailsOf(subject.id), lists };
    },

    chain({ symbol, route, direction, depth, ambiguous }) {
      const subject = subjectOf(symbol, route);
      const starts = [subject, ...(graph.isContainer(subject.id) ? graph.membersOf(subject.id).map((id) => ({ id })) : [])];
      const ids = starts.map(({ id }) => id);
      const ways = { upstream: ["in"], downstream: ["out"] }[direction] ?? ["in", "out"];
      const walks = ways.map((way) => graph.walk(starts, way, Number(depth), { ambiguous }));
      const drawn = walks.flat().flatMap(({ hop }) => hop.drawn);
      const linked = new Set(drawn.flatMap((link) => [link.source, link.target]));
      const made = scene(subject, drawn.length ? ids.filter((id) => linked.has(id)) : [subject.id], drawn, ways);
      const reached = walks.map((arrivals) => firstOfEach(arrivals).filter(({ id }) => !ids.includes(id)));
      const hops = reached.flat().filter(({ hop }) => edgeType(hop.link.type).hop)
        .map(({ id, hop }) => ({ card: cardOf(id), detail: edgeType(hop.link.type).label }));
      const lists = ways.map((way, position) => {
        const entries = reached[position].map((arrival) => ({ card: cardOf(arrival.id), detail: `depth ${arrival.depth}` }));
        return way === "in" ? listing("Callers", entries, "callers") : listing("Callees", entries, "callees");
      });
      const figures = { ...Object.fromEntries(lists.map((list) => [list.figure, list.total])), tiers: tiersOf(made) };
      return { ...made, figures, lists: [listing("Across a tier", hops), ...lists] };
    },

    path({ start: from, route, end, ambiguous }) {
      const subject = subjectOf(from, route);
      const found = graph.path(subject, end.id, ambiguous);
      if (!found) {
        const empty = "None was found from the first symbol to the second. Try swapping them.";
        return { ...scene({ ...subject, title: "No path" }, [from.id, end.id], [], []), empty };
      }
      const made = scene({ ...subject, title: `${subject.title} → ${end.title}` }, [from.id], found.links, ["out"]);
      if (found.isStructural) made.notes.unshift("No chain of calls joins them: this path is one of structure.");
      const steps = made.cards.map((card, at) => ({ card, detail: found.links[at] && edgeType(found.links[at].type).out.toLowerCase() }));
      return { ...made, figures: { steps: found.links.length, tiers: tiersOf(made) }, lists: [listing("Along the path", steps)] };
    },
  };

  return {
    isLive: false,
    async ask(question, parameters = {}) {
      const resolved = { ...parameters }; // with cards in place of names
      for (const name of ["symbol", "start", "end"].filter((each) => parameters[each])) {
        const query = parameters[name];
        const meant = names.resolve(query);
        if (meant.length !== 1) {
          const offered = meant.length ? meant.slice(0, CANDIDATES) : find(query.split(/[.#]/).at(-1) || query).slice(0, 5);
          return { ...scene({ title: "No one symbol has that name" }, [], [], []), unresolved: { query, total: meant.length, cards: offered } };
        }
        [resolved[name]] = meant;
      }
      const answer = questions[question]?.(resolved);
      if (!answer) throw new Error("A standalone file does not hold this; run `edgehop serve` in the repository.");
      return answer;
    },
  };
}
