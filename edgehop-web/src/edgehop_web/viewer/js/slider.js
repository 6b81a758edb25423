// The bar under the graph that plays the commits. It shows the commit that the URL names, and changes the URL.

import { byId, element, fill, number } from "./dom.js";
import { adjust } from "./state.js";

const STEP_PAUSE = 900;
const DIGITS = 12;
const MARKS = { added: "added", removed: "removed", changed: "edited" };

export const shortId = (commit) => commit.id.slice(0, DIGITS);

export class Slider {
  #commits = [];
  #position = 0;
  #timer;
  #bar = byId("timeline");
  #progress = element("progress", { "aria-label": "Commits prepared" });
  #caption = element("p.caption.clipped", { role: "status" });
  #ticks = element("div.ticks", { "aria-hidden": "true" });
  #range = element("input", { type: "range", min: 0, "aria-label": "Commit", oninput: () => this.#seek(this.#range.valueAsNumber) });
  #toggle = element("button.primary", { onclick: () => this.#playOrPause() }, "Play");
  #player = element("div.player", {},
    this.#toggle,
    element("button", { "aria-label": "Previous commit", title: "Previous commit (,)", onclick: () => this.#seek(this.#position - 1) }, "‹"),
    element("button", { "aria-label": "Next commit", title: "Next commit (.)", onclick: () => this.#seek(this.#position + 1) }, "›"),
    element("div.track", {}, this.#ticks, this.#range),
    Object.entries(MARKS).map(([mark, name]) => element(`span.tag.${mark}`, {}, name)));

  constructor() {
    fill(this.#bar, this.#progress, this.#player, this.#caption);
    addEventListener("keydown", (event) => this.#onKey(event));
  }

  hide() {
    this.#pause();
    this.#commits = [];
    this.#bar.hidden = true;
  }

  showProgress(done, total) {
    this.#pause();
    this.#commits = [];
    Object.assign(this.#progress, { max: total, value: done, hidden: false });
    this.#player.hidden = true;
    this.#bar.hidden = false;
    fill(this.#caption, `Prepared ${number(done)} of ${number(total)} commits`);
  }

  /** `eventful` says for each commit whether it changed anything in the picture. */
  show(commits, position, eventful) {
    const commit = commits[position];
    [this.#commits, this.#position] = [commits, position];
    Object.assign(this.#range, { max: commits.length - 1, value: position, ariaValueText: commit.subject });
    fill(this.#ticks, eventful.map((isEventful) => element(isEventful ? "i.eventful" : "i")));
    fill(this.#caption,
      element("span.muted", {}, `${position + 1} of ${commits.length}`),
      element("code", {}, shortId(commit)),
      element("span.muted", {}, commit.date.slice(0, 10)),
      commit.subject);
    this.#progress.hidden = true;
    this.#player.hidden = false;
    this.#bar.hidden = false;
  }

  #seek(position) {
    this.#pause();
    this.#go(position);
  }

  #go(position) {
    const commit = this.#commits[position];
    if (!commit) return;
    this.#position = position;
    adjust({ commit: shortId(commit) }, { remember: false });
  }

  #playOrPause() {
    if (this.#timer) {
      this.#pause();
      return;
    }
    const isAtEnd = () => this.#position >= this.#commits.length - 1;
    this.#toggle.textContent = "Pause";
    this.#timer = setInterval(() => {
      this.#go(this.#position + 1);
      if (isAtEnd()) this.#pause();
    }, STEP_PAUSE);
    if (isAtEnd()) this.#go(0);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#toggle.textContent = "Play";
  }

  /** Space and the arrows are left to any other control that has the keyboard. */
  #onKey(event) {
    const { target, key } = event;
    const isTyping = target !== this.#range && target.matches("input:not([type=checkbox]), select");
    if (!this.#commits.length || isTyping || byId("help").open || event.ctrlKey || event.metaKey || event.altKey) return;
    const commands = {
      p: () => this.#playOrPause(),
      ",": () => this.#seek(this.#position - 1),
      ".": () => this.#seek(this.#position + 1),
    };
    if (target === document.body || target === this.#range) commands[" "] = commands.p;
    if (target === document.body || target.matches("#views a, #timeline button")) {
      commands.arrowleft = commands[","];
      commands.arrowright = commands["."];
      commands.home = () => this.#seek(0);
      commands.end = () => this.#seek(this.#commits.length - 1);
    }
    if (!Object.hasOwn(commands, key.toLowerCase())) return;
    event.preventDefault();
    commands[key.toLowerCase()]();
  }
}
