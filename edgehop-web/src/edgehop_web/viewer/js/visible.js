// Chooses what to draw of a scene: what the filters allow, cut to a readable size without leaving anything adrift.

import { groupBy } from "./dom.js";
import { TRUSTS, byInterest, edgeType } from "./vocabulary.js";

const FEWEST_COLUMNS = 5;
const DENSE = 3; // lines to a card

/** `hide` holds "type:CALLS", "trust:inferred", "language:csharp" and "tests". Ambiguous edges are opt-in. */
export function filtersOf(state) {
  const hidden = new Set(state.hide);
  if (!state.ambiguous) hidden.add("trust:ambiguous");
  return {
    hidden,
    isNarrowed: state.hide.length > 0,
    allowsCard: (card) => !(card.isTest && hidden.has("tests")) && !hidden.has(`language:${card.language}`),
    allowsLink: (link) => !hidden.has(`type:${link.type}`) && !hidden.has(`trust:${link.trust}`),
  };
}

/** The cards and links to draw, and `available`: how many cards a greater limit would give. */
export function visiblePart(scene, filters, limit) {
  const { cards, links } = allowed(scene, filters);
  const steps = scene.flow.length ? rankedSteps(scene, cards, links, limit) : [...cards.keys()].map(alone);
  const available = new Set(steps.map((step) => step.lineage.at(-1))).size;
  const kept = take(steps, limit, available > limit ? Math.max(FEWEST_COLUMNS, limit / 4) : Infinity);
  return {
    cards: [...kept].map((id) => cards.get(id)),
    links: links.filter((link) => kept.has(link.source) && kept.has(link.target)),
    available,
  };
}

function allowed(scene, filters) {
  const subject = scene.roots.length === 1 ? scene.roots[0] : null;
  const cards = new Map(scene.cards.filter((c) => c.id === subject || filters.allowsCard(c)).map((c) => [c.id, c]));
  return { cards, links: scene.links.filter((l) => filters.allowsLink(l) && cards.has(l.source) && cards.has(l.target)) };
}

/** The ids of all the cards that the filters leave joined to a root. */
export function reachable(scene, filters) {
  const { cards, links } = allowed(scene, filters);
  if (!scene.flow.length) return new Set(cards.keys());
  const roots = scene.roots.filter((id) => cards.has(id));
  return new Set([...roots, ...scene.flow.flatMap((direction) => reach(roots, links, direction)).map((step) => step.lineage.at(-1))]);
}

const alone = (id) => ({ lineage: [id], direction: "out" });

/** Steps with all that leads to them, while they fit. Only a landmark may make the picture wider than `columns`. */
function take(steps, limit, columns) {
  const kept = new Set();
  let lengths = { in: 1, out: 1 };
  for (const { lineage, direction, isLandmark } of steps) {
    const missing = lineage.filter((id) => !kept.has(id));
    const grown = { ...lengths, [direction]: Math.max(lengths[direction], lineage.length) };
    const widens = grown[direction] > Math.max(lengths[direction], 2) && grown.in + grown.out - 1 > columns;
    if (kept.size + missing.length > limit || (widens && !isLandmark)) continue;
    missing.forEach((id) => kept.add(id));
    lengths = grown;
  }
  return kept;
}

/** Each reachable card with those that join it to a root: first what crosses a tier, then the nearest, tests last. */
function rankedSteps(scene, cards, links, limit) {
  const roots = scene.roots.filter((id) => cards.has(id));
  const steps = scene.flow.flatMap((direction) => reach(roots, links, direction));
  const turns = new Map();
  for (const step of steps) {
    const card = cards.get(step.lineage.at(-1));
    const kind = `${step.direction} ${step.type} ${step.lineage.length} ${card.isTest}`;
    turns.set(kind, (turns.get(kind) ?? 0) + 1); // kinds take turns, so that no one of them fills the view
    step.isLandmark = !card.isTest && (edgeType(step.type).hop || card.routes?.length === 1);
    step.rank = [card.isTest ? 2 : step.isLandmark ? 0 : 1, step.lineage.length, turns.get(kind)];
  }
  steps.sort((a, b) => a.rank[0] - b.rank[0] || a.rank[1] - b.rank[1] || a.rank[2] - b.rank[2]);
  // Other roots, such as the members of a type, come in with what hangs from them.
  const leading = roots.filter((id, position) => !position || cards.get(id).mark).slice(0, Math.ceil(limit / 2));
  return [...leading.map(alone), ...steps, ...roots.map(alone)];
}

function reach(roots, links, direction) {
  const [near, far] = direction === "out" ? ["source", "target"] : ["target", "source"];
  // A property and the setting or column that it maps to each depend on the other.
  const turned = links.filter((link) => edgeType(link.type).bothWays).map((link) => ({ ...link, source: link.target, target: link.source }));
  const leaving = groupBy([...links, ...turned].sort((a, b) => byInterest(a.type, b.type)), (link) => link[near]);
  const steps = new Map(roots.map((id) => [id, { lineage: [id] }]));
  for (const [id, { lineage }] of steps) {
    for (const link of leaving.get(id) ?? []) {
      if (!steps.has(link[far])) steps.set(link[far], { lineage: [...lineage, link[far]], direction, type: link.type });
    }
  }
  return [...steps.values()].slice(roots.length);
}

/** One line for each pair of cards, drawn as the most telling of its links. */
export function bundled(links) {
  const pairs = groupBy(links.filter((l) => l.source !== l.target), (l) => JSON.stringify([l.source, l.target]));
  return [...pairs.values()].map((parallel) => {
    parallel.sort((a, b) => byInterest(a.type, b.type) || TRUSTS.indexOf(a.trust) - TRUSTS.indexOf(b.trust));
    return { ...parallel[0], count: parallel.reduce((sum, link) => sum + (link.count ?? 1), 0) };
  });
}

/** What keeps a map from being a hairball: each card's heaviest line out, and if there is room, in and across tiers. */
export function strongest(lines, cardCount) {
  const heaviestFirst = [...lines].sort((a, b) => b.count - a.count);
  const heaviest = (end) => [...groupBy(heaviestFirst, (line) => line[end]).values()].map(([line]) => line);
  const isDense = lines.length > DENSE * cardCount;
  const hops = heaviestFirst.filter((line) => edgeType(line.type).hop).slice(0, isDense ? 0 : Math.ceil(cardCount / 2));
  const leaving = [...hops, ...lines.filter((line) => line.isEssential), ...heaviest("source")];
  const linked = new Set(leaving.flatMap((line) => [line.source, line.target]));
  return [...new Set([...leaving, ...heaviest("target").filter((line) => !isDense || !linked.has(line.target))])];
}
