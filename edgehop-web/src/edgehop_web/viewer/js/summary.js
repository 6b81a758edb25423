// The side panel when nothing is selected: what the scene says in words.

import { row, rows } from "./cards.js";
import { element, number, prose } from "./dom.js";

const RISK_TINTS = { unknown: "changed", low: "added", medium: "changed", high: "removed", critical: "removed" };

export function section(title, total, ...content) {
  return element("section", {}, element("h3", {}, title, total !== undefined && element("span", {}, number(total))), content);
}

export const notes = (texts = []) => texts.map((text) => element("p.note", {}, prose(text)));

export function summary(scene, actions) {
  const figures = Object.entries(scene.figures ?? {}).map(([name, value]) =>
    element("div", {}, element("b", {}, number(value)), name));
  const head = element("section", {},
    element("div.heading", {},
      element("h2", {}, scene.title),
      scene.risk && element(`span.tag.${RISK_TINTS[scene.risk] ?? ""}`, {}, `${scene.risk} risk`)),
    scene.remarks?.map((text) => element("p.muted", {}, text)),
    figures.length && element("div.figures", {}, figures),
    scene.commands?.map((text) => command(text)),
    notes(scene.notes));
  return [head, lists(scene, actions)];
}

function command(text) {
  const copy = ({ target }) => navigator.clipboard.writeText(text).then(() => (target.textContent = "Copied"));
  return element("div.command", {},
    element("code.clipped", { title: text }, text),
    navigator.clipboard && element("button.link", { onclick: copy }, "Copy"));
}

export function lists(scene, actions) {
  const atFirst = scene.lists?.length === 1 && !scene.details ? 16 : undefined;
  return (scene.lists ?? []).map(({ title, entries, total }) =>
    section(title, total, rows(entries, ({ card, detail }) =>
      row(card, () => actions.select(card.id), detail && element("span.muted.clipped", { title: detail }, detail)), { total, atFirst })));
}
