// The side panel when nothing is selected: what the scene says in words.

import { row, rows } from "./cards.js";
import { breakable, element, nounFor, number, prose } from "./dom.js";
import { pathLabel } from "./source.js";

const SHORT_DETAIL = 10; // letters, that fit beside a name
const RISK_TINTS = { unknown: "changed", low: "added", medium: "changed", high: "removed", critical: "removed" };

export function section(title, total, ...content) {
  return element("section", {}, element("h3", {}, title, total !== undefined && element("span", {}, number(total))), content);
}

export const notes = (texts = []) => texts.map((text) => element("p.note", {}, prose(text)));

/** `sieve` has the scene's lists and figures under the filters. `doubts` come before the lists. */
export function summary(scene, actions, sieve, doubts) {
  const figures = Object.entries(sieve.figures).map(([name, value]) =>
    element("div", {}, element("b", {}, number(value)), nounFor(value, name), sieve.unfiltered.includes(name) && ", filters aside"));
  const head = element("section", {},
    element("div.heading", {},
      element("h2", { "aria-label": scene.title }, breakable(scene.title)),
      scene.risk && element(`span.tag.${RISK_TINTS[scene.risk] ?? ""}`, {}, `Risk ${scene.risk}`)),
    scene.remarks?.map((text) => element("p.muted", {}, text)),
    figures.length && element("div.figures", {}, figures),
    sieve.isFiltered && element("p.muted", {}, `The figures and lists follow the filters${scene.risk ? "; the risk does not" : ""}.`),
    scene.commands?.map((text) => command(text)),
    notes(scene.notes));
  return [head, doubts, files(scene), lists(scene, actions, sieve)];
}

function command(text) {
  const copy = ({ target }) => navigator.clipboard.writeText(text).then(() => (target.textContent = "Copied"));
  return element("div.command", {},
    element("code.clipped", { title: text }, text),
    navigator.clipboard && element("button.link", { onclick: copy }, "Copy"));
}

function files({ files: paths, totalFiles }) {
  const fileRow = (path) => element("div.row.file", {}, pathLabel(path));
  return paths?.length && section("Changed outside any symbol", totalFiles, rows(paths, fileRow, { total: totalFiles }));
}

export function lists(scene, actions, sieve) {
  const atFirst = scene.lists?.length === 1 && !scene.details ? 16 : undefined;
  const entryRow = ({ card, detail, route, doubtful }) =>
    row(card, () => actions.select(card.id, route ?? card.routes?.find((each) => each === detail)),
      doubtful && element("span.tag.changed", { title: "Reached only through an ambiguous edge" }, "ambiguous"),
      detail && element(detail.length > SHORT_DETAIL ? "span.detail.long" : "span.detail.muted", {}, detail));
  return sieve.lists.filter(({ total }) => total > 0).map(({ title, entries, total }) =>
    section(title, total, rows(entries, entryRow, { total, atFirst })));
}
