// Chooses which part of a graph to show, when the whole does not fit at a size that can be read.

import { boundsOf } from "./layout.js";

const PADDING = { side: 24, top: 40, bottom: 60 }; // room for a tier's box and name, and for the buttons below
const CARD_RIM = 8; // where a card has no words
const GLYPH = 24; // and the left of a symbol's card

const isInside = (box, { left, top, width, height }) => box.x - box.width / 2 >= left && box.x + box.width / 2 <= left + width
  && box.y - box.height / 2 >= top && box.y + box.height / 2 <= top + height;

/** The top left corner of the window of this size that holds the most weight. It shows no more void than it must. */
export function fullestWindow(boxes, weightOf, { width, height }) {
  const all = boundsOf(boxes);
  const across = (low) => clamped(low, width, all.left - PADDING.side, all.right + PADDING.side);
  const down = (low) => clamped(low, height, all.top - PADDING.top, all.bottom + PADDING.bottom);
  const lefts = new Set(boxes.map((box) => across(box.x - box.width / 2 - PADDING.side)));
  const tops = new Set(boxes.map((box) => down(box.y - box.height / 2 - PADDING.top)));
  let best = { weight: -1 };
  for (const left of lefts) {
    const column = boxes.filter((box) => isInside(box, { left, width, top: all.top, height: Infinity }));
    for (const top of tops) {
      const held = column.filter((box) => isInside(box, { left, top, width, height: height - PADDING.bottom }));
      const weight = held.reduce((sum, box) => sum + weightOf(box), 0);
      if (weight > best.weight) best = { weight, held };
    }
  }
  const { left, right, top, bottom } = boundsOf(best.held.length ? best.held : boxes.slice(0, 1));
  return { left: across((left + right - width) / 2), top: down((top + bottom - height + PADDING.bottom - PADDING.top) / 2) };
}

function clamped(start, size, low, high) {
  return high - low <= size ? (low + high - size) / 2 : Math.min(Math.max(start, low), high - size);
}

/** The boxes that lie beyond each side of what is in view, or so far across it that their words are cut. */
export function beyond(boxes, { x1, x2, y1, y2 }) {
  const sides = { left: [], right: [], above: [], below: [] };
  for (const box of boxes) {
    const { left, right, top, bottom } = boundsOf([box]);
    const words = left + CARD_RIM + (box.card.kind === "Group" ? 0 : GLYPH);
    if (words < x1) sides.left.push(box);
    else if (right - CARD_RIM > x2) sides.right.push(box);
    else if (top + CARD_RIM < y1) sides.above.push(box);
    else if (bottom - CARD_RIM > y2) sides.below.push(box);
  }
  return sides;
}
