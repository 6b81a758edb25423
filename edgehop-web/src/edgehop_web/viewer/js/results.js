// What a search finds: symbols, routes, files and projects, as rows, and where each leads.

import { row } from "./cards.js";
import { element } from "./dom.js";
import { currentState, openView } from "./state.js";

const RESULTS_AT_FIRST = 100;

export const resultLimit = (state) => (Number(state.limit) > 0 ? Number(state.limit) : RESULTS_AT_FIRST);

/** A route or a file is shown as itself, with the symbol that it leads to. */
export function resultRow(card, onclick) {
  if (!card.route) return row(card, onclick);
  return row({ ...card, title: card.route, owner: card.title, kind: "Route", line: undefined }, onclick);
}

/** A symbol opens in the present view, if that takes one. */
export function openResult({ id, kind, route }) {
  const { view } = currentState();
  if (kind === "Group") openView("map", { by: "projects", group: id });
  else if (kind === "File") openView("search", { text: id });
  else if (route) openView(view === "impact" ? view : "chain", { id, route, sel: id, selRoute: route });
  else openView(view === "chain" || view === "impact" ? view : "symbol", { id });
}

export function resultSheet(scene) {
  const shown = scene.cards.length;
  const rows = scene.cards.map((card) => resultRow(card, () => openResult(card)));
  const total = shown + (scene.omitted ?? 0);
  return { content: element("div.results", {}, rows), tally: { shown, available: total, total, noun: "results", isUnbounded: true } };
}
