// The data source of a standalone file: it answers the viewer's questions from the graph inside the page.
// The maps and routes were made by the server's code, and so was each call's list of implementations.

import { groupBy } from "./dom.js";

const SUGGESTIONS = 12;
const LONGEST_PATH = 15;
const NOTE = "This file does not record unbound calls; `edgehop serve` lists those that may be missing here.";

export function snapshot({ workspace, scenes, cards, details, links: rows, implementations, start }) {
  if (!location.hash) history.replaceState(null, "", `#${start}`);
  const positions = new Map(cards.map((card, position) => [card.id, position]));
  const cardOf = (id) => cards[positions.get(id)];
  const links = rows.map(([source, target, type, trust, lines, targetLines, bodies]) => ({
    source: cards[source].id, target: cards[target].id, type, trust, lines, targetLines,
    bodies: bodies.map((position) => cards[position].id),
  }));
  const touching = { out: groupBy(links, (link) => link.source), in: groupBy(links, (link) => link.target) };
  const callTypes = workspace.edgeTypes.filter((each) => each.role === "call").map((each) => each.name);
  const hops = links.filter((link) => callTypes.includes(link.type)).flatMap((link) => [
    { link, from: link.source, to: link.target, drawn: [link] },
    ...link.bodies.map((to) => ({ link, from: link.source, to, drawn: [link, dispatch(link.target, to)] })),
  ]);
  const hopsFrom = { out: groupBy(hops, (hop) => hop.from), in: groupBy(hops, (hop) => hop.to) };

  // From an interface or base member, and only at the start of a walk, to what implements it.
  const openings = groupBy(implementations.map(([contract, body]) => {
    const link = dispatch(cards[contract].id, cards[body].id);
    return { link, from: link.source, to: link.target, drawn: [link] };
  }), (hop) => hop.from);
  const hopsAfter = ({ id, hop }, way) =>
    [...(hopsFrom[way].get(id) ?? []), ...((!hop && way === "out" && openings.get(id)) || [])];

  /** Breadth first along the calls. Each arrival is a hop, and the arrival before it. */
  function walk(starts, way, depth, ambiguous) {
    const taken = new Set();
    const arrivals = [];
    for (let level = 0, frontier = starts.map((id) => ({ id })); level < depth && frontier.length; level++) {
      frontier = frontier.flatMap((previous) => hopsAfter(previous, way)
        .filter((hop) => !taken.has(hop) && (ambiguous || hop.link.trust !== "ambiguous"))
        .filter((hop) => !previous.hop || staysInLambda(...(way === "out" ? [previous.hop, hop] : [hop, previous.hop])))
        .map((hop) => taken.add(hop) && { id: way === "out" ? hop.to : hop.from, hop, previous }));
      frontier.forEach((arrival) => arrivals.push(arrival));
    }
    return arrivals;
  }

  function scene(title, roots, drawn, flow) {
    const ids = new Set([...roots, ...drawn.flatMap((link) => [link.source, link.target])]);
    return { title, roots, flow, links: [...new Set(drawn)], cards: [...ids].map(cardOf), notes: [NOTE] };
  }

  const questions = {
    workspace: () => workspace,
    source: () => Promise.reject(new Error("A standalone file holds no source.")),
    routes: () => scenes.routes,
    map: ({ by }) => scenes[by ? `map ${by}` : "map"],
    group: ({ group }) => scenes[`group ${group}`],

    suggest({ text }) {
      const wanted = text.trim().toLowerCase();
      const found = cards.filter((card) => `${card.owner}.${card.title} ${card.name}`.toLowerCase().includes(wanted));
      const rank = ({ title, isTest }) => ((title.toLowerCase().indexOf(wanted) + 1 || 99) * 100 + title.length) * (isTest ? 9 : 1);
      return { cards: found.sort((a, b) => rank(a) - rank(b)).slice(0, SUGGESTIONS), total: found.length };
    },

    neighbours({ symbol }) {
      const own = ["out", "in"].flatMap((way) => touching[way].get(symbol) ?? []);
      const indirect = walk([symbol], "in", 1).filter(({ hop }) => hop.drawn.length > 1).map(({ id }) => ({ card: cardOf(id) }));
      const lists = indirect.length ? [{ title: "Called through an interface or base", entries: indirect, total: indirect.length }] : [];
      return { ...scene(cardOf(symbol).title, [symbol], own, ["in", "out"]), details: details[positions.get(symbol)], lists };
    },

    chain({ symbol, direction, depth, ambiguous }) {
      const members = (touching.out.get(symbol) ?? []).filter((link) => link.type === "CONTAINS").map((link) => link.target);
      const starts = ["NamedType", "Namespace"].includes(cardOf(symbol).kind) ? [symbol, ...members] : [symbol];
      const ways = { upstream: ["in"], downstream: ["out"] }[direction] ?? ["in", "out"];
      const drawn = ways.flatMap((way) => walk(starts, way, Number(depth), ambiguous)).flatMap(({ hop }) => hop.drawn);
      const linked = new Set(drawn.flatMap((link) => [link.source, link.target]));
      return scene(cardOf(symbol).title, drawn.length ? starts.filter((id) => linked.has(id)) : [symbol], drawn, ways);
    },

    path({ start: from, end, ambiguous }) {
      const drawn = [];
      let arrival = walk([from], "out", LONGEST_PATH, ambiguous).find(({ id }) => id === end);
      for (; arrival?.hop; arrival = arrival.previous) drawn.unshift(...arrival.hop.drawn);
      if (drawn.length) return scene(`${cardOf(from).title} → ${cardOf(end).title}`, [from], drawn, ["out"]);
      const empty = "No chain of calls leads from the first symbol to the second. `edgehop serve` tries other edges too.";
      return { ...scene("No path", [from, end], [], []), empty };
    },
  };

  return {
    isLive: false,
    async ask(question, parameters = {}) {
      const unknown = [parameters.symbol, parameters.start, parameters.end].find((id) => id && !positions.has(id));
      if (unknown) return { ...scene("", [], [], []), unresolved: { query: unknown, total: 0, cards: [] } };
      const answer = questions[question]?.(parameters);
      if (!answer) throw new Error("A standalone file does not hold this; run `edgehop serve` in the repository.");
      return answer;
    },
  };
}

const dispatch = (source, target) => ({ source, target, type: "DISPATCH", trust: "extracted", targetLines: [] });

/** A request to a lambda endpoint goes on only through the calls that are written inside that lambda. */
function staysInLambda({ link: { targetLines } }, { link: { lines } }) {
  return !targetLines.length || lines.some((line) => targetLines.some(([first, last]) => first <= line && line <= last));
}
