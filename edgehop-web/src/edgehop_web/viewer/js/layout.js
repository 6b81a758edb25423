// Places cards in columns along their lines, with a box around each tier if asked.

import dagre from "../vendor/dagre.js";
import { groupBy } from "./dom.js";
import { asChain, staircase } from "./staircase.js";
import { edgeType } from "./vocabulary.js";

const GAP = 10;
const TIER_PADDING = { side: 12, top: 28, bottom: 12 };
const SMALL_GRAPH = 100; // cards and lines
const VARIANTS = [{}, { align: "UL" }, { align: "DR" }, { ranker: "tight-tree" }, { ranker: "tight-tree", align: "UL" }];

/**
 * `boxes` are `{ id, tier, width, height }`; each gets the `x` and `y` of its centre, and its column's width.
 * Returns each line's course, as points from its start to its end, and the tiers' rectangles.
 * Lines run left to right, or with `mayTurn`, downwards if that fills the viewport better.
 */
export function arrange(boxes, lines, { tiers, mayTurn, viewport }) {
  const chain = tiers && asChain(boxes, lines);
  if (chain && chain.reduce((sum, box) => sum + box.width + 50, 0) * 0.8 > viewport.width) {
    const { courses, tierRuns } = staircase(chain, lines, viewport.width / 0.9);
    return { courses, tiers: tierRuns.map(tierBox) };
  }
  const linked = new Set(lines.flatMap((line) => [line.source, line.target]));
  const linkedTiers = new Set(boxes.filter((box) => linked.has(box.id)).map((box) => box.tier));
  const isPlaced = (box) => linked.has(box.id) || (tiers && linkedTiers.has(box.tier));
  const [placed, loose] = [boxes.filter(isPlaced), boxes.filter((box) => !isPlaced(box))];
  let best;
  try {
    best = tightest(placed, lines, { tiers, mayTurn, viewport });
  } catch {
    tiers = false; // dagre fails on a few clustered graphs; the cards' colours still tell the tiers
    best = tightest(placed, lines, { tiers, mayTurn, viewport });
  }
  const upright = best.isTurned ? turned : (shape) => shape;
  placed.forEach((box, position) => Object.assign(box, upright(best.shapes[position])));
  let above = placed;
  for (const block of groupBy(loose, (box) => tiers && box.tier).values()) {
    shelve(block, above, tiers ? 56 : 32, viewport);
    above = [...above, ...block];
  }
  return {
    courses: best.courses.map((course) => course.map(upright)),
    tiers: tiers ? [...groupBy(boxes, (box) => box.tier).values()].map(tierBox) : [],
  };
}

const turned = ({ x, y, width, height }) => ({ x: y, y: x, width: height, height: width });

/** Dagre's variants differ much in how large and how level they come out, so a small graph tries several. */
function tightest(boxes, lines, { tiers, mayTurn, viewport }) {
  if (!boxes.length) return { shapes: [], courses: [] };
  const variants = boxes.length + lines.length <= SMALL_GRAPH ? VARIANTS : VARIANTS.slice(0, 1);
  const attempts = [...variants, ...(mayTurn ? [{ isTurned: true }] : [])].map((each) => attempt(boxes, lines, tiers, each));
  const scale = ({ size }) => Math.min(viewport.width / size.width, viewport.height / size.height, 0.9);
  const slope = ({ courses }) => courses.reduce((sum, each) => sum + Math.abs(each[0].y - each.at(-1).y), 0) / (courses.length || 1);
  const merit = (each) => scale(each) / (1 + slope(each) / (each.isTurned ? 2000 : 500));
  return attempts.reduce((held, next) => (merit(next) > merit(held) * 1.03 ? next : held));
}

/** Always left to right: a turned attempt lays out turned cards. */
function attempt(boxes, lines, tiers, { isTurned, ...variant }) {
  const graph = new dagre.graphlib.Graph({ compound: tiers });
  const ranksep = tiers ? 36 : isTurned ? 52 : 66;
  graph.setGraph({ rankdir: "LR", nodesep: GAP, edgesep: tiers ? 20 : 6, ranksep, ...variant });
  const keys = new Map(boxes.map((box, position) => [box.id, `card${position}`]));
  for (const { id, width, height } of boxes.toReversed()) { // dagre stacks from the bottom, and the best should be on top
    graph.setNode(keys.get(id), isTurned ? { width: height, height: width } : { width, height });
  }
  if (tiers) {
    [...groupBy(boxes, (box) => box.tier).values()].forEach((members, position) => {
      graph.setNode(`tier${position}`, {});
      members.forEach((box) => graph.setParent(keys.get(box.id), `tier${position}`));
    });
  }
  const ends = lines.map((line) => [keys.get(line.source), keys.get(line.target)]);
  [...lines.entries()].reverse().forEach(([position, line]) => {
    const room = edgeType(line.type).label && !isTurned ? { width: tiers ? 64 : 24, height: 1, labelpos: "c", isLabelled: true } : {};
    graph.setEdge(...ends[position], room);
  });
  dagre.layout(graph);

  const nodes = boxes.map((box) => graph.node(keys.get(box.id)));
  const columns = [...groupBy(nodes, (node) => Math.round(node.x)).values()].map((column) => {
    const width = Math.max(...column.map((node) => node.width));
    column.forEach((node) => (node.width = width));
    return { x: column[0].x, width };
  });
  return {
    isTurned,
    size: isTurned ? turned(graph.graph()) : graph.graph(),
    shapes: nodes.map(({ x, y, width, height }) => ({ x, y, width, height })),
    courses: ends.map(([from, to]) => course(graph.node(from), graph.node(to), graph.edge(from, to), columns)),
  };
}

/** A line runs level through each column, at the height that dagre kept free, and bends only in the gaps between. */
function course(source, target, { points: waypoints, isLabelled }, columns) {
  const side = Math.sign(target.x - source.x) || 1;
  const heightAt = (x) => waypoints.reduce((a, b) => (Math.abs(b.x - x) < Math.abs(a.x - x) ? b : a)).y;
  const crossed = columns
    .filter(({ x }) => side * (x - source.x) > 1 && side * (target.x - x) > 1)
    .sort((a, b) => side * (a.x - b.x))
    .map((column) => ({ ...column, y: heightAt(column.x) }));
  const stops = [source, ...crossed, target];
  const edgeOf = (stop, way) => stop.x + (way * side * stop.width) / 2;
  const bends = stops.slice(1).flatMap((to, position) => {
    const from = stops[position];
    const at = (share, { y }) => ({ x: edgeOf(from, 1) + share * (edgeOf(to, -1) - edgeOf(from, 1)), y });
    // A curve touches the middle between two control points, so the outer ones hold it level up to the column's edge.
    const turn = isLabelled && from === source ? [at(0.4, from), at(0.7, from), at(0.75, to)] : [at(0.35, from), at(0.6, to)];
    return [from !== source && at(-0.35, from), ...turn, to !== target && at(1.4, to)].filter(Boolean);
  });
  return [{ x: edgeOf(source, 1), y: source.y }, ...bends, { x: edgeOf(target, -1), y: target.y }];
}

/** Cards with no line go in rows under the rest, not in one tall column. */
function shelve(boxes, above, margin, viewport) {
  const bounds = above.length ? boundsOf(above) : { left: 0, right: 0, top: 0, bottom: 0 };
  const width = Math.max(...boxes.map((box) => box.width));
  const rise = Math.max(...boxes.map((box) => box.height)) + GAP;
  const room = Math.max(bounds.right - bounds.left, ((bounds.bottom - bounds.top) * viewport.width) / viewport.height);
  const columns = Math.min(boxes.length, Math.max(Math.round(room / (width + GAP)), Math.ceil(Math.sqrt(boxes.length / 2))));
  const left = (bounds.left + bounds.right - columns * (width + GAP) + GAP) / 2;
  boxes.forEach((box, position) => {
    box.width = width;
    box.x = left + (position % columns) * (width + GAP) + width / 2;
    box.y = bounds.bottom + margin + Math.floor(position / columns) * rise + box.height / 2;
  });
}

function tierBox(members) {
  const { left, right, top, bottom } = boundsOf(members);
  const { side, top: above, bottom: below } = TIER_PADDING;
  return { tier: members[0].tier, left: left - side, right: right + side, top: top - above, bottom: bottom + below };
}

export function boundsOf(boxes) {
  return {
    left: Math.min(...boxes.map((box) => box.x - box.width / 2)),
    right: Math.max(...boxes.map((box) => box.x + box.width / 2)),
    top: Math.min(...boxes.map((box) => box.y - box.height / 2)),
    bottom: Math.max(...boxes.map((box) => box.y + box.height / 2)),
  };
}
