// Lays out a small system on a grid that fits the window: front ends on top, and databases below.
//
// Layers would make a system with much traffic in both directions too wide. So cards are swapped among the cells, by
// simulated annealing, until few lines cross or meet a card. One that does is bent round the card, where it would seem
// to end. The same system always comes out the same.

const GAP = { x: 26, y: 62 };
const TIGHTEST_GAP = 36; // between rows, in a low window
const MOST_HEIGHT = 1.08; // in windows: a picture that is no higher is shown whole
const SPARE_CELLS = 1.45; // to a card
const SWAPS = 9000;
const TRIES = 3;
const LANE = 5; // from the middle, for each of two opposite lines
const CLEARANCE = LANE + 4;
const BOWS = Array.from({ length: 24 }, (_, step) => 15 * step).flatMap((bow) => [bow, -bow]);
const SAMPLES = 64; // of a curve
const COST = { throughCard: 11, crossing: 3, cellOfLength: 0.8, sideways: 0.15, upwards: 1.5, misplaced: 4 };

export const MOST_ON_A_GRID = { cards: 26, lines: 48 };

const chosen = new Map(); // so that cards stay put, and at no cost, while the system's outline does

/** As `arrange`. */
export function arrangeOnGrid(boxes, lines, { viewport }) {
  const cell = { x: Math.max(...boxes.map((box) => box.width)) + GAP.x, y: Math.max(...boxes.map((box) => box.height)) + GAP.y };
  const { columns, rows } = bestShape(boxes.length, cell, viewport);
  const tallest = cell.y - GAP.y;
  const gapThatFits = (viewport.height * MOST_HEIGHT - rows * tallest) / (rows - 1);
  cell.y = tallest + Math.min(GAP.y, Math.max(TIGHTEST_GAP, gapThatFits));
  const cells = Array.from({ length: columns * rows }, (_, at) => ({ x: (at % columns) * cell.x, y: Math.floor(at / columns) * cell.y }));
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const isDoubled = (line) => lines.some((other) => other.source === line.target && other.target === line.source);
  const joints = lines.filter((line) => !(line.runsBack && isDoubled(line)))
    .map((line) => (line.runsBack ? [line.target, line.source] : [line.source, line.target]).map((id) => byId.get(id)));

  const key = JSON.stringify([columns, rows, boxes.map((box) => box.id), joints.flat().map((box) => box.id)]);
  if (!chosen.has(key)) chosen.set(key, bestCells(boxes, joints, cells, cell));
  boxes.forEach((box, position) => Object.assign(box, cells[chosen.get(key)[position]]));
  return { courses: lines.map((line) => course(byId.get(line.source), byId.get(line.target), isDoubled(line) ? LANE : 0, boxes)), tiers: [] };
}

/** The grid that can be shown largest. */
function bestShape(count, cell, viewport) {
  const shapes = [3, 4, 5, 6, 7, 8].map((columns) => ({ columns, rows: Math.max(3, Math.ceil((count * SPARE_CELLS) / columns)) }));
  const zoomOf = ({ columns, rows }) => Math.min(viewport.width / (columns * cell.x), viewport.height / (rows * cell.y), 1);
  return shapes.reduce((best, each) => (zoomOf(each) > zoomOf(best) ? each : best));
}

/** For each box, the number of its cell. */
function bestCells(boxes, joints, cells, cell) {
  const random = seeded();
  const tries = Array.from({ length: TRIES }, () => {
    const pieces = boxes.map(({ width, height, card }, at) => ({ x: cells[at].x, y: cells[at].y, width, height, kind: card.flavor }));
    const [from, to] = [0, 1].map((end) => joints.map((joint) => pieces[boxes.indexOf(joint[end])]));
    return anneal({ pieces, from, to, cell }, cells, random);
  });
  return tries.reduce((best, each) => (each.cost < best.cost ? each : best)).places;
}

/** A cost counts from that of the first arrangement, which every try shares. */
function anneal(board, cells, random) {
  const order = cells.map((_, at) => board.pieces[at]);
  const put = (piece, at) => {
    order[at] = piece;
    if (piece) [piece.x, piece.y] = [cells[at].x, cells[at].y];
  };
  const places = () => board.pieces.map((piece) => order.indexOf(piece));
  let cost = 0;
  let best = { cost, places: places() };
  for (let step = 0; step < SWAPS; step++) {
    const [here, there] = [Math.floor(random() * cells.length), Math.floor(random() * cells.length)];
    const [one, other] = [order[here], order[there]];
    if (one === other) continue;
    const before = costOf(board, one, other);
    put(one, there);
    put(other, here);
    const rise = costOf(board, one, other) - before;
    const temperature = 7 * (1 - step / SWAPS) ** 2 + 0.2;
    if (random() < Math.exp(-rise / temperature)) {
      cost += rise;
      if (cost < best.cost) best = { cost, places: places() };
    } else {
      put(one, here);
      put(other, there);
    }
  }
  return best;
}

/** That part of the cost which depends on where two pieces are. One of them may be an empty cell. */
function costOf({ pieces, from, to, cell }, one, other) {
  const moves = (line) => from[line] === one || from[line] === other || to[line] === one || to[line] === other;
  let cost = placeCost(one, cell) + placeCost(other, cell);
  for (let line = 0; line < from.length; line++) {
    const [start, end] = [from[line], to[line]];
    if (!moves(line)) {
      if (one && passesThrough(start, end, one)) cost += COST.throughCard;
      if (other && passesThrough(start, end, other)) cost += COST.throughCard;
      continue;
    }
    cost += COST.cellOfLength * Math.sqrt(((end.x - start.x) / cell.x) ** 2 + ((end.y - start.y) / cell.y) ** 2);
    if (end.y === start.y) cost += COST.sideways;
    if (end.y < start.y) cost += COST.upwards;
    if (end.y <= start.y && end.kind === "database") cost += COST.misplaced;
    for (const piece of pieces) if (piece !== start && piece !== end && passesThrough(start, end, piece)) cost += COST.throughCard;
    for (let next = 0; next < from.length; next++) {
      if (cross(start, end, from[next], to[next]) && (next < line || !moves(next))) cost += COST.crossing;
    }
  }
  return cost;
}

function placeCost(piece, cell) {
  if (!piece) return 0;
  const drift = (piece.x / cell.x + piece.y / cell.y) * 0.02; // what nothing holds goes to the top left
  return drift + (piece.kind === "front end" ? (COST.misplaced * piece.y) / cell.y : 0);
}

const sideOf = (from, to, point) => (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
const cross = (a, b, c, d) => sideOf(a, b, c) * sideOf(a, b, d) < 0 && sideOf(c, d, a) * sideOf(c, d, b) < 0;

function passesThrough(from, to, box) {
  if ((box.x - from.x) * (box.x - to.x) > 0 || (box.y - from.y) * (box.y - to.y) > 0) return false;
  const reach = Math.abs(to.x - from.x) * (box.height / 2 + 2 * LANE) + Math.abs(to.y - from.y) * (box.width / 2 + 2 * LANE);
  return Math.abs(sideOf(from, to, box)) < reach;
}

/** From one card's edge to the other's, `lane` to the right of the way between their centres, and round other cards. */
function course(from, to, lane, boxes) {
  const others = boxes.filter((box) => box !== from && box !== to);
  const side = from.id < to.id ? 1 : -1; // so that two opposite lines go round the same way
  const clearBy = (clearance) => BOWS.find((each) => {
    const points = curve(from, to, 0, side * each);
    return !others.some((box) => touches(points, box, clearance));
  });
  const bow = clearBy(CLEARANCE) ?? clearBy(1) ?? 0;
  return curve(from, to, lane, side * bow);
}

/** The start, the control point and the end of a curve. The control point is `bow` to the right of the straight way. */
function curve(from, to, lane, bow) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const toRight = (point, by) => ({ x: point.x - ((to.y - from.y) / length) * by, y: point.y + ((to.x - from.x) / length) * by });
  const control = toRight(between(from, to, 0.5), lane + bow);
  const edgeOf = (box) => {
    const inside = toRight(box, lane);
    const share = (axis, size) => {
      const way = control[axis] - inside[axis];
      return (size / 2 + 1 - Math.sign(way) * (inside[axis] - box[axis])) / Math.abs(way);
    };
    return between(inside, control, Math.min(share("x", box.width), share("y", box.height)));
  };
  const [start, end] = [edgeOf(from), edgeOf(to)];
  return [start, bow ? control : between(start, end, 0.5), end];
}

const between = (from, to, share) => ({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });

function touches([start, control, end], box, clearance) {
  for (let share = 0; share <= 1; share += 1 / SAMPLES) {
    const { x, y } = between(between(start, control, share), between(control, end, share), share);
    if (Math.abs(x - box.x) < box.width / 2 + clearance && Math.abs(y - box.y) < box.height / 2 + clearance) return true;
  }
  return false;
}

/** Park and Miller's generator. */
function seeded() {
  let state = 12345;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
