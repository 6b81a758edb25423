// Chooses which part of a graph to show, when the whole does not fit at a size that can be read.

import { boundsOf } from "./layout.js";

const PADDING = { side: 24, top: 40, bottom: 60 }; // room for a tier's box and name, and for the buttons below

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

/** The boxes whose middles lie beyond each side of what is in view. */
export function beyond(boxes, { x1, x2, y1, y2 }) {
  const level = boxes.filter(({ x }) => x1 <= x && x <= x2);
  return {
    left: boxes.filter(({ x }) => x < x1),
    right: boxes.filter(({ x }) => x > x2),
    above: level.filter(({ y }) => y < y1),
    below: level.filter(({ y }) => y > y2),
  };
}
