// The toolbar's controls. Each shows one setting of the state, and changes it.

import { fullName, readable } from "./cards.js";
import { element } from "./dom.js";
import { symbolPicker } from "./picker.js";
import { adjust } from "./state.js";

// What was expanded, selected or asked for more of belongs to the graph that a control replaces.
const change = (name, value, more) =>
  adjust({ open: [], sel: undefined, selRoute: undefined, site: undefined, limit: undefined, [name]: value, ...more });

export function segments(label, name, current, choices) {
  const buttons = Object.entries(choices).map(([value, text]) =>
    element("button", { "aria-pressed": String(value === current), onclick: () => change(name, value) }, text));
  return element("div.segments", { role: "group", "aria-label": label }, buttons);
}

export function choice(label, name, current, values) {
  const options = values.map((value) => element("option", { value, selected: String(value) === String(current) }, String(value)));
  const onchange = (event) => change(name, event.target.value);
  return element("label", {}, label, element("select", { "aria-label": label, onchange }, options));
}

export function checkbox(label, name, current) {
  const onchange = (event) => adjust({ [name]: event.target.checked ? "1" : undefined });
  return element("label", {}, element("input", { type: "checkbox", checked: Boolean(current), onchange }), label);
}

export function textFilter(label, name, current = "") {
  const oninput = (event) => adjust({ [name]: event.target.value }, { remember: false });
  return element("input", { type: "search", value: current, placeholder: label, "aria-label": label, size: 36, oninput });
}

export function symbolChoice(label, name, { state, scene, subjects, data }) {
  const card = subjects[name];
  const value = card ? fullName(card) : readable(state[name]);
  const onPick = ({ id, route }) => change(name, id, name === "id" && { route });
  const picker = element("label", {}, label, symbolPicker(data, { label, value, placeholder: "Type a name", onPick }));
  const route = name === "id" && scene?.route;
  const widen = () => change("route", undefined, { id: card.id });
  return [picker, route && element("span.chip", {},
    element("code.clipped", { title: route }, route),
    element("button.quiet", { "aria-label": `Show all of ${value}`, title: `Show all of ${value}`, onclick: widen }, "×"))];
}
