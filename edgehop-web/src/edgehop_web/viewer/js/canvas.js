// The graph on screen. Cytoscape pans, zooms and draws the lines; the cards are real buttons laid over it.

import cytoscape from "../vendor/cytoscape.js";
import { graphCard } from "./cards.js";
import { element, fill } from "./dom.js";
import { beyond, fullestWindow } from "./framing.js";
import { arrange, boundsOf } from "./layout.js";
import { focusNextLine, lineButtons } from "./line-buttons.js";
import { colourOf, dropCoveredLabels, edgeData, stylesheet } from "./lines.js";
import { arrangeMap } from "./map-layout.js";
import { edgeType, hueOf } from "./vocabulary.js";

const MARGIN = 28;
const BUTTONS = { width: 130, height: 44 }; // those that zoom, in the bottom right corner
const LETTER_WIDTH = 6.8; // of a tier's name, which its box must be wide enough for
const LARGEST_FIT = 1.15;
const SMALLEST_READABLE = 0.82; // at which a card's smallest words are 9 px high
const ARROWS = { left: "←", right: "→", above: "↑", below: "↓" };

export class Canvas {
  #graph;
  #actions;
  #tierLayer = element("div.layer");
  #cardLayer = element("div.layer.cards");
  #lineLayer = element("div.layer.lines");
  #boxes = new Map();
  #tiers = [];
  #signposts = element("div.signposts");
  #new = new Set(); // the cards that the last drawing added
  #acrossTiers = new Set(); // the ids at the ends of such lines
  #lit;
  #reframe = () => {}; // once the window has another size

  /** `actions` are `select(id)`, `open(card)`, `expand(id)` and `showSite(link)`. */
  constructor(container, actions) {
    this.#actions = actions;
    this.#graph = cytoscape({
      container, style: stylesheet(), minZoom: 0.08, maxZoom: 2.5, boxSelectionEnabled: false, autounselectify: true,
    });
    container.prepend(this.#tierLayer);
    container.append(this.#cardLayer, this.#lineLayer, this.#signposts);
    new ResizeObserver(() => this.#reframe()).observe(container);
    this.#graph.on("viewport", () => this.#moveLayers());
    this.#graph.on("tap", ({ target }) => {
      if (target === this.#graph) actions.select(undefined);
      else actions.showSite(target.data("line"));
    });
    this.#graph.on("mouseover mouseout", "edge", ({ type, target }) => {
      target.toggleClass("pointed", type === "mouseover");
      container.classList.toggle("over-line", type === "mouseover");
    });
    // Cytoscape would take a press on a card for one on the background.
    for (const press of ["mousedown", "touchstart", "pointerdown"]) {
      for (const layer of [this.#cardLayer, this.#signposts]) layer.addEventListener(press, (event) => event.stopPropagation(), { passive: true });
    }
    // Only a real movement: a card that a new layout puts under a resting pointer should not dim the others.
    this.#cardLayer.addEventListener("mousemove", ({ target, movementX, movementY }) => {
      if (movementX || movementY) this.#spotlight(this.#boxOf(target));
    });
    this.#cardLayer.addEventListener("mouseleave", () => this.#spotlight(undefined));
    this.#cardLayer.addEventListener("focusin", ({ target }) => {
      if (target.matches(":focus-visible")) this.#reveal(this.#boxOf(target));
    });
  }

  draw({ cards, lines, roots, open }, options) {
    const focused = this.focusedCard();
    const largest = Math.max(1, ...cards.map((card) => card.size ?? 0));
    const hasMarks = cards.some((card) => card.mark); // beside these, a root in its tier's colour would seem marked too
    const boxes = cards.map((card, position) => {
      const traits = { largest, isRoot: !hasMarks && roots.includes(card.id), isOpen: open.includes(card.id) };
      const view = graphCard(card, { ...traits, canExpand: options.expands(card) }, this.#actions);
      return { id: card.id, key: `card${position}`, tier: card.tier, card, view, traits };
    });
    fill(this.#cardLayer, boxes.map((box) => box.view)).classList.toggle("invites", Boolean(options.invites));
    for (const box of boxes) {
      const tierName = options.tiers ? Math.min(box.tier.length * LETTER_WIDTH, 240) : 0;
      Object.assign(box, { width: Math.max(box.view.offsetWidth + 1, tierName), height: box.view.offsetHeight });
    }
    this.#new = new Set(boxes.filter((box) => !this.#boxes.has(box.id)));
    this.#boxes = new Map(boxes.map((box) => [box.id, box]));
    this.#acrossTiers = new Set(lines.filter((line) => edgeType(line.type).hop).flatMap((line) => [line.source, line.target]));

    this.#graph.resize();
    const viewport = { width: this.#graph.width(), height: this.#graph.height() };
    const layOut = options.weighted ? arrangeMap : arrange;
    const { courses, tiers } = layOut(boxes, lines, { tiers: Boolean(options.tiers), mayTurn: options.weighted, isSystem: options.isSystem, viewport });
    for (const { view, x, y, width, height } of boxes) {
      Object.assign(view.style, { left: `${x - width / 2}px`, top: `${y - height / 2}px`, width: `${width}px`, minHeight: `${height}px` });
    }
    this.#tiers = tiers.map((tier) => ({ ...tier, view: tierView(tier) }));
    fill(this.#tierLayer, this.#tiers.map((tier) => tier.view));
    const pointAt = (line, middle) => this.#pointAt(line, middle);
    fill(this.#lineLayer, options.weighted && lineButtons(lines, courses, this.#boxes, this.#actions, pointAt));
    this.#graph.elements().remove();
    this.#graph.add([
      ...boxes.map(({ key, x, y, width, height }) => ({ data: { id: key, width, height }, position: { x, y } })),
      ...lines.map((line, position) => {
        const [source, target] = [this.#boxes.get(line.source), this.#boxes.get(line.target)];
        const data = edgeData(line, source, target, courses[position], options);
        return { data: { ...data, source: source.key, target: target.key } };
      }),
    ]);
    dropCoveredLabels(this.#graph.edges());
    if (focused) this.focus(focused.id);
  }

  /** Changes what the drawn cards and lines say, and moves none. One that gets nothing is hidden. */
  recast({ cardFor, badgeFor, lineFor }) {
    const focused = this.#boxOf(document.activeElement);
    for (const box of this.#boxes.values()) {
      const card = cardFor(box.id);
      box.card = card ?? box.card;
      const made = graphCard(box.card, box.traits, this.#actions);
      fill(box.view, [...made.children], card && badgeFor(card)).className = made.className;
      box.view.classList.toggle("absent", !card);
    }
    this.#graph.edges().forEach((edge, position) => {
      const line = lineFor(edge.data("line"));
      if (line) edge.data({ line, colour: colourOf(line) });
      edge.style({ visibility: line ? "visible" : "hidden" });
      this.#lineLayer.children[position]?.toggleAttribute("hidden", !line);
    });
    this.#lit = undefined;
    this.#graph.edges().removeClass("faded");
    this.#showSignposts();
    if (focused) this.focus(focused.id);
  }

  /** Shows all of the graph, however small that makes it. */
  fit() {
    this.#reframe = () => this.fit();
    if (!this.#boxes.size) return;
    this.#showWhole(0);
    if (this.#isUnderButtons()) this.#showWhole(BUTTONS.height - MARGIN / 2);
  }

  /** `spare` pixels at the bottom are left empty. */
  #showWhole(spare) {
    const { zoom, x, y } = this.#whole(spare);
    const middle = { x: this.#graph.width() / 2, y: (this.#graph.height() - spare) / 2 };
    this.#graph.viewport({ zoom, pan: { x: middle.x - x * zoom, y: middle.y - y * zoom } });
    this.#moveLayers();
  }

  #isUnderButtons() {
    const { x2, y2 } = this.#graph.extent();
    const [left, top] = [x2 - BUTTONS.width / this.#graph.zoom(), y2 - BUTTONS.height / this.#graph.zoom()];
    return [...this.#boxes.values()].some((box) => box.x + box.width / 2 > left && box.y + box.height / 2 > top);
  }

  /** Shows all of it if that can be read, and else the fullest part: around `anchor`, or with `showsNew`, the cards just added. */
  frame({ anchor, showsNew }) {
    const wanted = showsNew ? this.#new : new Set();
    const weightOf = (box) => {
      if (box.id === anchor) return wanted.size ? 150 : 1000;
      if (wanted.has(box) || (box.card.mark && !wanted.size)) return 100;
      if (box.card.isEventful) return 20; // some commit of the slider marks it
      if (box.card.isTest) return 0.2;
      return this.#acrossTiers.has(box.id) ? 5 : 1;
    };
    this.fit();
    if (this.#boxes.size && this.#graph.zoom() < SMALLEST_READABLE) this.#showMostOf(weightOf, SMALLEST_READABLE);
    this.#reframe = () => this.frame({ anchor, showsNew });
  }

  /** The zoom and the centre at which all is in view. */
  #whole(spare = 0) {
    this.#graph.resize();
    const { left, right, ...cards } = boundsOf([...this.#boxes.values()]);
    const lines = this.#graph.elements().boundingBox();
    const [top, bottom] = [Math.min(cards.top - 20, lines.y1), Math.max(cards.bottom + 8, lines.y2)];
    const zoom = Math.min((this.#graph.width() - 2 * MARGIN) / (right - left), (this.#graph.height() - MARGIN - spare) / (bottom - top), LARGEST_FIT);
    return { zoom: Math.max(zoom, this.#graph.minZoom()), x: (left + right) / 2, y: (top + bottom) / 2 };
  }

  #showMostOf(weightOf, zoom) {
    const size = { width: this.#graph.width() / zoom, height: this.#graph.height() / zoom };
    const { left, top } = fullestWindow([...this.#boxes.values()], weightOf, size);
    this.#graph.viewport({ zoom, pan: { x: -left * zoom, y: -top * zoom } });
    this.#moveLayers();
  }

  zoomBy(factor) {
    const renderedPosition = { x: this.#graph.width() / 2, y: this.#graph.height() / 2 };
    this.#graph.zoom({ level: this.#graph.zoom() * factor, renderedPosition });
  }

  /** With `target`, the line to that card is marked too. */
  markSelected(id, target) {
    this.#markLine("chosen", { source: id, target });
    for (const box of this.#boxes.values()) box.view.classList.toggle("selected", box.id === id);
  }

  focusNextLine() {
    focusNextLine(this.#lineLayer, this.focusedCard());
  }

  #markLine(mark, { source, target } = {}) {
    this.#graph.edges().forEach((edge) => {
      edge.toggleClass(mark, edge.data("line").source === source && edge.data("line").target === target);
    });
  }

  #pointAt(line, middle) {
    this.#markLine("pointed", line);
    const { x1, x2, y1, y2 } = this.#graph.extent();
    if (!line || (x1 < middle.x && middle.x < x2 && y1 < middle.y && middle.y < y2)) return;
    this.#graph.panBy({ x: ((x1 + x2) / 2 - middle.x) * this.#graph.zoom(), y: ((y1 + y2) / 2 - middle.y) * this.#graph.zoom() });
  }

  restyle() {
    this.#graph.style(stylesheet());
  }

  focusedCard() {
    return this.#boxOf(document.activeElement)?.card;
  }

  focus(id) {
    const box = this.#boxes.get(id) ?? this.#boxes.values().next().value;
    box?.view.firstChild.focus({ preventScroll: true });
  }

  /** Moves the keyboard to the nearest card in a direction, preferring those straight ahead. */
  moveFocus(dx, dy) {
    const from = this.#boxOf(document.activeElement);
    const ahead = (box) => (box.x - from.x) * dx + (box.y - from.y) * dy;
    const cost = (box) => ahead(box) + 2 * Math.abs((box.x - from.x) * dy + (box.y - from.y) * dx);
    const [nearest] = this.#present().filter((box) => ahead(box) > 10).sort((a, b) => cost(a) - cost(b));
    if (nearest) this.focus(nearest.id);
  }

  #present() {
    return [...this.#boxes.values()].filter((box) => !box.view.matches(".absent"));
  }

  #boxOf(target) {
    return this.#boxes.get(target?.closest(".card")?.dataset.id);
  }

  #moveLayers() {
    const { x, y } = this.#graph.pan();
    const transform = `translate(${x}px, ${y}px) scale(${this.#graph.zoom()})`;
    for (const layer of [this.#tierLayer, this.#cardLayer, this.#lineLayer]) layer.style.transform = transform;
    this.#showSignposts();
    this.#keepTierNamesInView();
  }

  #keepTierNamesInView() {
    const { x1 } = this.#graph.extent();
    for (const { view, left, right } of this.#tiers) view.style.textIndent = `${Math.max(0, Math.min(x1 - left, right - left - 90))}px`;
  }

  /** Says how many cards lie beyond each side, and leads there. */
  #showSignposts() {
    const sides = Object.entries(beyond(this.#present(), this.#graph.extent())).filter(([, boxes]) => boxes.length);
    const marked = (boxes) => boxes.filter((box) => box.card.mark).length;
    fill(this.#signposts, sides.map(([side, boxes]) => element(`button.${side}`, {
      "aria-label": `${boxes.length} more ${side === "left" || side === "right" ? `to the ${side}` : side}`,
      onclick: () => this.#showMostOf((box) => (boxes.includes(box) ? 100 : 1), this.#graph.zoom()),
    }, `${ARROWS[side]} ${boxes.length} more`, marked(boxes) && `, ${marked(boxes)} changed`)));
  }

  #spotlight(box) {
    if (box === this.#lit) return;
    this.#lit = box;
    const all = this.#graph.elements();
    const lit = box ? this.#graph.getElementById(box.key).closedNeighborhood() : all;
    this.#graph.batch(() => {
      all.edges().addClass("faded");
      lit.edges().removeClass("faded");
    });
    for (const { key, view } of this.#boxes.values()) view.classList.toggle("faded", !lit.hasElementWithId(key));
  }

  #reveal(box) {
    const { x1, x2, y1, y2 } = this.#graph.extent();
    const { left, right, top, bottom } = boundsOf([box]);
    if (left < x1 || right > x2 || top < y1 || bottom > y2) this.#graph.center(this.#graph.getElementById(box.key));
  }
}

function tierView({ tier, left, right, top, bottom }) {
  const style = {
    "--hue": hueOf(tier), left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px`,
  };
  return element("div.tier.tinted.clipped", { style }, tier);
}
