// The graph inside a standalone file, and the walks over it. Each call's implementations were listed by the server's code.

import { groupBy } from "./dom.js";

const LONGEST_PATH = 15;

const dispatch = (source, target) => ({ source, target, type: "DISPATCH", trust: "extracted", lines: [], targetLines: [] });
const sitesOf = (link) => link.lines.map((line) => [line, line]);
const overlap = (these, those) => these.some(([low, high]) => those.some(([first, last]) => low <= last && first <= high));

/** Whether a link leaves ("out") or enters ("in") these lines of a symbol. No lines stand for all of it. */
export function touches(link, way, ranges = []) {
  const own = way === "out" ? sitesOf(link) : link.targetLines;
  return !ranges.length || !own.length || overlap(own, ranges);
}

export function graphOf({ workspace: { edgeTypes }, cards, links: rows, implementations, runningTypes }) {
  const byId = new Map(cards.map((card) => [card.id, card]));
  const links = rows.map(([source, target, type, trust, lines, targetLines, bodies, sourceDoc, routes, access]) => ({
    source: cards[source].id, target: cards[target].id, type, trust, lines, targetLines, routes, access,
    sourceDoc: sourceDoc ?? cards[source].sourceDoc,
    bodies: bodies.map((position) => cards[position].id),
  }));
  const touching = { out: groupBy(links, (link) => link.source), in: groupBy(links, (link) => link.target) };
  const linksOf = (id, way) => touching[way].get(id) ?? [];
  const typesOf = (test) => new Set(edgeTypes.filter(test).map((each) => each.name));
  const calls = typesOf(({ role }) => role === "call");
  const running = new Set(runningTypes);
  const hierarchy = typesOf(({ topic }) => topic === "hierarchy");
  const targets = (id, test) => linksOf(id, "out").filter(({ type }) => test(type)).map((link) => link.target);
  const membersOf = (id) => targets(id, (type) => type === "CONTAINS");

  const direct = (link) => ({ link, from: link.source, to: link.target, drawn: [link] });
  const hops = links.flatMap((link) => [
    direct(link),
    ...link.bodies.map((to) => ({ link, from: link.source, to, drawn: [link, dispatch(link.target, to)] })),
  ]);
  const hopsFrom = { out: groupBy(hops, (hop) => hop.from), in: groupBy(hops, (hop) => hop.to) };
  // From an interface or base member, and only at the start of a walk, to what implements it.
  const openings = groupBy(implementations.map(([contract, body]) => direct(dispatch(cards[contract].id, cards[body].id))), (hop) => hop.from);
  const hopsAfter = ({ id, hop }, way) => [...(hopsFrom[way].get(id) ?? []), ...((!hop && way === "out" && openings.get(id)) || [])];

  /** Breadth first from `{ id, ranges }`. An arrival has its `hop`, `depth` and `previous`, and stays inside its lambda. */
  function walk(starts, way, depth, { types = calls, ambiguous } = {}) {
    const taken = new Set();
    const arrivals = [];
    const isFollowed = ({ type, trust }) => (!types || types.has(type)) && (ambiguous || trust !== "ambiguous");
    for (let level = 1, frontier = starts; level <= depth && frontier.length; level++) {
      frontier = frontier.flatMap((previous) => hopsAfter(previous, way)
        .filter((hop) => !taken.has(hop) && isFollowed(hop.link) && touches(hop.link, way, previous.ranges))
        .map((hop) => {
          taken.add(hop);
          const [id, ranges] = way === "out" ? [hop.to, hop.link.targetLines] : [hop.from, sitesOf(hop.link)];
          return { id, ranges, hop, previous, depth: level };
        }));
      frontier.forEach((arrival) => arrivals.push(arrival));
    }
    return arrivals;
  }

  const isContainer = (id) => ["NamedType", "Namespace"].includes(byId.get(id).kind);
  const inside = (id) => (isContainer(id) ? walk([{ id }], "out", LONGEST_PATH, { types: new Set(["CONTAINS"]) }) : []);
  const trailOf = (arrival) => (arrival?.hop ? [...trailOf(arrival.previous), ...arrival.hop.drawn] : []);

  /** As the server's: what running code can take, from a type's members and to them; failing that, any edges. */
  function path(start, end, ambiguous) {
    if (start.id === end) return { links: [] };
    const members = new Map(inside(start.id).map((arrival) => [arrival.id, arrival]));
    const ends = new Set(inside(end).map(({ id }) => id));
    const starts = [start, ...[...members.keys()].map((id) => ({ id }))];
    const arrivals = members.has(end) ? [] : walk(starts, "out", LONGEST_PATH, { types: running, ambiguous });
    const arrival = arrivals.find(({ id }) => id === end) ?? arrivals.find(({ id }) => ends.has(id));
    if (arrival) return { links: [...trailOf(members.get(trailOf(arrival)[0].source)), ...trailOf(arrival)] };
    const other = walk([start], "out", LONGEST_PATH, { types: null, ambiguous }).find(({ id }) => id === end);
    return other && { links: trailOf(other), isStructural: true };
  }

  return { cardOf: (id) => byId.get(id), basesOf: (id) => targets(id, (type) => hierarchy.has(type)), membersOf, isContainer, linksOf, walk, path };
}
