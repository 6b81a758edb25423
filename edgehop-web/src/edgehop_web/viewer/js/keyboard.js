// The shortcuts that the help dialog lists.

import { byId } from "./dom.js";
import { currentState } from "./state.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const BUTTONS = { f: "fit", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", t: "theme", "?": "show-help" };

export function listenToKeyboard(canvas, actions) {
  function commandFor(key) {
    const card = canvas.focusedCard();
    if (key === "/") return () => byId("search").querySelector("input").focus();
    if (key === "g") return () => canvas.focus(currentState().sel ?? currentState().id);
    if (key === "l") return () => canvas.focusNextLine();
    if (key === "Escape") return () => (byId("filters").open ? (byId("filters").open = false) : actions.select(undefined));
    if (key in BUTTONS) return () => byId(BUTTONS[key]).click();
    if (/^[1-9]$/.test(key)) return () => byId("views").children[key - 1]?.click();
    if (card && key in ARROWS) return () => canvas.moveFocus(...ARROWS[key]);
    if (card && key === "e") return () => document.activeElement.nextElementSibling?.click();
    if (card && key === "o") return () => actions.open(card);
    return undefined;
  }

  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input:not([type=checkbox]), select");
    if (isTyping || byId("help").open || event.ctrlKey || event.metaKey || event.altKey) return;
    const command = commandFor(event.key.length === 1 ? event.key.toLowerCase() : event.key);
    if (!command) return;
    event.preventDefault();
    command();
  });
}
