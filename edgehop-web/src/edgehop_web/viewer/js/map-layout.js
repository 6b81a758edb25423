// Lays out a map, where two cards often have a line each way and every line must be there to be clicked.

import { groupBy } from "./dom.js";
import { MOST_ON_A_GRID, arrangeOnGrid } from "./grid-layout.js";
import { arrange } from "./layout.js";

const PORT_GAP = 9;
const PORT_MARGIN = 8; // from a card's corners

/** As `arrange`. A line that `runsBack` is laid out the other way round, so that a reply does not decide the order. */
export function arrangeMap(boxes, lines, options) {
  const isSmall = boxes.length <= MOST_ON_A_GRID.cards && lines.length <= MOST_ON_A_GRID.lines;
  if (options.isSystem && isSmall) return arrangeOnGrid(boxes, lines, options);
  const forwards = lines.map((line) => (line.runsBack ? { source: line.target, target: line.source } : line));
  const { courses, tiers } = arrange(boxes, forwards.map((line) => (line.look ? { ...line, type: undefined } : line)), options);
  const directed = courses.map((course, position) => (lines[position].runsBack ? course.toReversed() : course));
  spreadEnds(boxes, lines, directed);
  separateParallels(lines, directed);
  return { courses: directed, tiers };
}

/** Gives each line a place of its own on the side of its card, in the order of where the lines go. */
function spreadEnds(boxes, lines, courses) {
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const ends = lines.flatMap((line, position) => {
    const pair = [line.source, line.target];
    const order = line.source < line.target ? 0 : 1; // the same at both ends, so that two opposite lines do not cross
    return [courses[position], courses[position].toReversed()].map((points, end) => {
      const box = byId.get(pair[end]);
      const [along, across] = Math.abs(points[0].x - box.x) > 1 ? ["y", "x"] : ["x", "y"];
      const level = points.findIndex((point) => Math.abs(point[along] - points[0][along]) > 1);
      const heading = level < 0 ? points[0][along] : points[level][along];
      return { box, along, order, heading, moved: points.slice(0, 2), side: `${across} ${points[0][across] > box[across]} ${box.id}` };
    });
  });
  for (const side of groupBy(ends, (end) => end.side).values()) {
    const { box, along } = side[0];
    const room = (along === "y" ? box.height : box.width) - 2 * PORT_MARGIN;
    const gap = Math.min(along === "y" ? PORT_GAP : 2 * PORT_GAP, room / Math.max(1, side.length - 1));
    side.sort((a, b) => a.heading - b.heading || a.order - b.order);
    side.forEach(({ moved }, position) => moved.forEach((point) => (point[along] += (position - (side.length - 1) / 2) * gap)));
  }
}

/** Two opposite lines that pass other cards were given one way there. */
function separateParallels(lines, courses) {
  const pairs = groupBy([...lines.keys()], (at) => JSON.stringify([lines[at].source, lines[at].target].sort()));
  for (const pair of [...pairs.values()].filter((each) => each.length > 1)) {
    const [first, second] = pair.map((at) => courses[at]);
    const shift = { x: first[0].x - second.at(-1).x, y: first[0].y - second.at(-1).y };
    const length = Math.hypot(shift.x, shift.y) || 1;
    for (const point of first.slice(2, -2)) {
      point.x += (shift.x / length) * PORT_GAP;
      point.y += (shift.y / length) * PORT_GAP;
    }
  }
}
