// A button in the middle of each line of a map, which shows when the keyboard comes to it.

import { element } from "./dom.js";

export function lineButtons(lines, courses, boxes, actions, onFocus) {
  return lines.map((line, position) => {
    const course = courses[position];
    const [before, after] = [course[(course.length - 1) >> 1], course[course.length >> 1]];
    // A curve with one control point passes halfway between that and the straight way.
    const points = course.length === 3 ? [...course, before] : [before, after];
    const mean = (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    const middle = { x: mean("x"), y: mean("y") };
    const [source, target] = [line.source, line.target].map((id) => boxes.get(id).card.title);
    return element("button.on-line", {
      style: { left: `${middle.x}px`, top: `${middle.y}px` },
      "data-source": line.source,
      "aria-label": `Line from ${source} to ${target}`,
      onclick: () => actions.showSite(line),
      onfocus: () => onFocus(line, middle),
      onblur: () => onFocus(undefined),
    }, `${source} → ${target}`);
  });
}

/** Moves the keyboard from a card to its first line out, or from one line to the next. */
export function focusNextLine(layer, card) {
  const buttons = [...layer.children];
  const own = card && buttons.find((button) => button.dataset.source === card.id);
  (own ?? buttons[(buttons.indexOf(document.activeElement) + 1) % buttons.length])?.focus({ preventScroll: true });
}
