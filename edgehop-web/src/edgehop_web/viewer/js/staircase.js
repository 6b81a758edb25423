// Lays out one long chain: down within a tier, and a step to the right into the next, so that it fits a screen.

import { edgeType } from "./vocabulary.js";

const DROP = 26;
const STRIDE = 104;
const TIER_GAP = 76; // between the cards of a tier and those of the next one below

/** The boxes in order, if the lines join them all into a single chain. */
export function asChain(boxes, lines) {
  const next = new Map(lines.map((line) => [line.source, boxes.find((box) => box.id === line.target)]));
  const chain = boxes.filter((box) => !lines.some((line) => line.target === box.id));
  if (chain.length !== 1 || next.size !== lines.length || lines.length !== boxes.length - 1) return undefined;
  while (next.has(chain.at(-1).id) && chain.length < boxes.length) chain.push(next.get(chain.at(-1).id));
  return new Set(chain).size === boxes.length ? chain : undefined;
}

/** Places the boxes; once `room` is used up, the next tier goes below. Returns the lines' courses, and the runs of boxes that share a tier. */
export function staircase(chain, lines, room) {
  const hopsTo = new Set(lines.filter((line) => edgeType(line.type).hop).map((line) => line.target));
  const flights = runsOfTier(chain);
  let [right, x, y] = [-STRIDE, 0, 0];
  let last;
  for (const flight of flights) {
    const width = Math.max(...flight.map((box) => box.width));
    if (last && right + STRIDE + width > room) y += (last.height + flight[0].height) / 2 + TIER_GAP;
    else x = right + STRIDE + width / 2;
    flight.forEach((box, step) => {
      if (step) y += (flight[step - 1].height + box.height) / 2 + (hopsTo.has(box.id) ? 2.4 * DROP : DROP);
      Object.assign(box, { width, x, y });
    });
    right = Math.max(right, x + width / 2);
    last = flight.at(-1);
  }
  const boxOf = new Map(chain.map((box) => [box.id, box]));
  return {
    courses: lines.map((line) => straight(boxOf.get(line.source), boxOf.get(line.target))),
    tierRuns: flights,
  };
}

function runsOfTier(chain) {
  const found = [];
  chain.forEach((box, at) => (at && box.tier === chain[at - 1].tier ? found.at(-1).push(box) : found.push([box])));
  return found;
}

function straight(from, to) {
  const [start, end] = from.x === to.x
    ? [{ x: from.x, y: from.y + from.height / 2 }, { x: to.x, y: to.y - to.height / 2 }]
    : [{ x: from.x + from.width / 2, y: from.y }, { x: to.x - to.width / 2, y: to.y }];
  return [start, { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 }, end];
}
