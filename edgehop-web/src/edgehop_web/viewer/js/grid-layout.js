// Lays out a small system on a grid that fits the window: front ends on top, databases below, and straight lines.
//
// Layers would make a system with much traffic in both directions too wide. So cards are swapped among the cells, by
// simulated annealing, until few lines cross and none runs through a card. The same system always comes out the same.

const GAP = { x: 26, y: 62 };
const SMALLEST_ZOOM = 0.86;
const SPARE_CELLS = 1.45; // to a card
const SWAPS = 9000;
const TRIES = 3;
const LANE = 5; // from the middle, for each of two opposite lines
const COST = { throughCard: 14, crossing: 2, cellOfLength: 0.8, upwards: 1.5, misplaced: 4 };

export const MOST_ON_A_GRID = { cards: 26, lines: 48 };

/** As `arrange`. */
export function arrangeOnGrid(boxes, lines, { viewport }) {
  const cell = { x: Math.max(...boxes.map((box) => box.width)) + GAP.x, y: Math.max(...boxes.map((box) => box.height)) + GAP.y };
  const fitting = Math.floor((viewport.width / SMALLEST_ZOOM - GAP.x) / cell.x);
  const columns = Math.max(Math.min(fitting, Math.ceil(Math.sqrt(2 * boxes.length))), Math.ceil(Math.sqrt(boxes.length)));
  const rows = Math.max(3, Math.ceil((boxes.length * SPARE_CELLS) / columns));
  const cells = Array.from({ length: columns * rows }, (_, at) => ({ x: (at % columns) * cell.x, y: Math.floor(at / columns) * cell.y }));
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const isDoubled = (line) => lines.some((other) => other.source === line.target && other.target === line.source);
  const joints = lines.filter((line) => !(line.runsBack && isDoubled(line)))
    .map((line) => (line.runsBack ? [line.target, line.source] : [line.source, line.target]).map((id) => byId.get(id)));

  const random = seeded();
  const tries = Array.from({ length: TRIES }, () => anneal(boxes, cells, () => costOf(boxes, joints, cell), random));
  place(tries.reduce((best, each) => (each.cost < best.cost ? each : best)).order, cells);
  return { courses: lines.map((line) => course(byId.get(line.source), byId.get(line.target), isDoubled(line) ? LANE : 0)), tiers: [] };
}

function place(order, cells) {
  order.forEach((box, at) => box && Object.assign(box, cells[at]));
}

function anneal(boxes, cells, cost, random) {
  const order = cells.map((_, at) => boxes[at]);
  const swap = (a, b) => {
    [order[a], order[b]] = [order[b], order[a]];
    place(order, cells);
  };
  place(order, cells);
  let present = cost();
  let best = { cost: present, order: [...order] };
  for (let step = 0; step < SWAPS; step++) {
    const [a, b] = [random(), random()].map((share) => Math.floor(share * cells.length));
    if (order[a] === order[b]) continue;
    swap(a, b);
    const next = cost();
    const temperature = 7 * (1 - step / SWAPS) ** 2 + 0.2;
    if (random() < Math.exp((present - next) / temperature)) present = next;
    else swap(a, b);
    if (present < best.cost) best = { cost: present, order: [...order] };
  }
  return best;
}

function costOf(boxes, joints, cell) {
  let cost = 0;
  for (const { x, y, card } of boxes) {
    cost += (x / cell.x + y / cell.y) * 0.02; // what nothing holds goes to the top left
    if (card.flavor === "front end") cost += (COST.misplaced * y) / cell.y;
  }
  joints.forEach(([from, to], position) => {
    cost += COST.cellOfLength * Math.hypot((to.x - from.x) / cell.x, (to.y - from.y) / cell.y);
    if (to.y < from.y) cost += COST.upwards;
    if (to.y <= from.y && to.card.flavor === "database") cost += COST.misplaced;
    for (const box of boxes) if (box !== from && box !== to && passesThrough(from, to, box)) cost += COST.throughCard;
    for (let other = 0; other < position; other++) if (cross(from, to, joints[other][0], joints[other][1])) cost += COST.crossing;
  });
  return cost;
}

const sideOf = (from, to, point) => (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
const cross = (a, b, c, d) => sideOf(a, b, c) * sideOf(a, b, d) < 0 && sideOf(c, d, a) * sideOf(c, d, b) < 0;

function passesThrough(from, to, box) {
  const isBetween = (axis) => (box[axis] - from[axis]) * (box[axis] - to[axis]) <= 0;
  const reach = Math.abs(to.x - from.x) * (box.height / 2 + 2 * LANE) + Math.abs(to.y - from.y) * (box.width / 2 + 2 * LANE);
  return isBetween("x") && isBetween("y") && Math.abs(sideOf(from, to, box)) < reach;
}

/** From one card's edge to the other's, `lane` to the right of the way between their centres. */
function course(from, to, lane) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const way = { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
  const aside = { x: -way.y * lane, y: way.x * lane };
  const edgeOf = (box, sign) => {
    const toEdge = (axis, size) => (size / 2 + 1 - Math.sign(sign * way[axis]) * aside[axis]) / Math.abs(way[axis]);
    const distance = sign * Math.min(toEdge("x", box.width), toEdge("y", box.height));
    return { x: box.x + aside.x + way.x * distance, y: box.y + aside.y + way.y * distance };
  };
  const [start, end] = [edgeOf(from, 1), edgeOf(to, -1)];
  return [start, { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 }, end];
}

/** Park and Miller's generator. */
function seeded() {
  let state = 12345;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
