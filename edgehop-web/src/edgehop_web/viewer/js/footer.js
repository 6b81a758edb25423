// The line under the graph: how much is shown, what the lines mean, and whether the graph is current.

import { byId, counted, element, fill, groupBy, number, refill } from "./dom.js";
import { colourOf, dashOf } from "./lines.js";
import { adjust } from "./state.js";
import { byInterest, edgeType } from "./vocabulary.js";

const MOST_CARDS = 400; // beyond this, laying out takes seconds and the picture says nothing

export function showTally(tally) {
  if (!tally) return refill(byId("count"));
  const { shown, available, total, noun, lines, isUnbounded, limit = shown } = tally;
  const ceiling = isUnbounded ? Infinity : MOST_CARDS;
  const showMore = () => adjust({ limit: Math.min(limit * 2, ceiling) }, { remember: false });
  refill(byId("count"),
    `Showing ${number(shown)} of ${counted(total, noun)}`,
    lines && lines.shown < lines.total && `, ${number(lines.shown)} of ${counted(lines.total, "links")}`,
    shown < available && limit < ceiling && element("button.link", { onclick: showMore }, "Show more"));
}

export function showLegend(lines, { weighted } = {}) {
  const nameOf = (line) => {
    const { colour, legend } = edgeType(line.type);
    if (line.mark) return line.mark;
    if (line.look) return line.look.legend;
    return weighted && colour === "--edge" ? "depends on" : legend;
  };
  const entry = (name, colour, dash) =>
    element("span", {}, element(`i.${dash}`, { style: { color: `var(${colour})` } }), name);
  const kinds = [...groupBy([...lines].sort((a, b) => byInterest(a.type, b.type)), nameOf)].map(([name, [line]]) =>
    entry(name, colourOf(line), dashOf({ ...line, trust: "extracted" }, weighted)));
  const doubts = [...groupBy(lines.filter((line) => (line.look ? line.trust === "ambiguous" : line.trust !== "extracted")), (line) => line.trust).keys()];
  fill(byId("legend"), kinds, doubts.map((trust) => entry(trust, "--muted", trust === "ambiguous" ? "dotted" : "dashed")));
}

export function showFreshness(text, tint = "", reason = "") {
  Object.assign(byId("freshness"), { textContent: text, className: tint, title: reason });
}
