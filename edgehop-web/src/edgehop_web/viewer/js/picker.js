// A box that finds a symbol as its name is typed.

import { counted, element, fill, number } from "./dom.js";
import { resultRow } from "./results.js";

const PAUSE_MILLISECONDS = 70;
let pickerCount = 0;

/** With `onAll`, it offers files and projects too, and a way to all the results. */
export function symbolPicker(data, { label, placeholder, value = "", onPick, onAll }) {
  const listId = `suggestions${pickerCount++}`;
  const list = element("div.popover", { id: listId, role: "listbox", "aria-label": label, hidden: true });
  const input = element("input", {
    type: "text", role: "combobox", value, placeholder, autocomplete: "off", spellcheck: false,
    "aria-label": label, "aria-controls": listId, "aria-autocomplete": "list", "aria-expanded": "false",
    oninput, onkeydown, onblur: close, onfocus: () => input.select(),
  });
  let choices = []; // what picking each option does
  let active = 0;
  let pending = Promise.resolve();
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus, and so the list, in place

  function oninput() {
    pending = suggest(input.value);
  }

  async function suggest(text) {
    const isCurrent = () => input.value === text && document.activeElement === input;
    if (!text.trim()) return close();
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    if (!isCurrent()) return;
    const found = await data.ask("suggest", { text, places: Boolean(onAll) }).catch((error) => ({ cards: [], error: error.message }));
    if (isCurrent()) open(found, text);
  }

  function open({ cards, total, error }, text) {
    const options = cards.map((card) => resultRow(card));
    choices = cards.map((card) => () => onPick(card));
    const isCut = total > cards.length;
    if (isCut && onAll) {
      options.push(element("div.row.all", {}, element("button.link", {}, `All ${counted(total, "results")}`)));
      choices.push(() => onAll(text));
    }
    const tally = isCut && !onAll && `Showing ${cards.length} of ${number(total)}`;
    const remark = error ?? (cards.length ? tally : "Nothing matches.");
    fill(list, options.map(option), remark && element("p.muted", {}, remark)).hidden = false;
    input.setAttribute("aria-expanded", "true");
    activate(0);
  }

  function option(made, position) {
    made.firstChild.tabIndex = -1;
    return Object.assign(made, { id: `${listId}-${position}`, role: "option", onclick: () => pick(choices[position]) });
  }

  function activate(position) {
    if (!choices.length) return;
    active = (position + choices.length) % choices.length;
    choices.forEach((_, each) => list.children[each].setAttribute("aria-selected", each === active));
    input.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  function close() {
    choices = [];
    list.hidden = true;
    input.setAttribute("aria-expanded", "false");
    input.removeAttribute("aria-activedescendant");
  }

  function pick(choice) {
    input.value = value;
    input.blur();
    choice();
  }

  async function onkeydown(event) {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      activate(active + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Escape") {
      input.value = value;
      input.blur();
    } else if (event.key === "Enter" && !event.isComposing) {
      await pending;
      if (choices.length) pick(choices[active]);
    }
  }

  return element("div.picker", {}, input, list);
}
