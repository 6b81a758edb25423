// The middle of the page: a scene as a graph or a table, or a message in its place.

import { readable, row, rows } from "./cards.js";
import { byId, element, fill, prose } from "./dom.js";
import { showLegend, showTally } from "./footer.js";
import { keepingPlace } from "./place.js";
import { adjust, currentState } from "./state.js";
import { trafficLines } from "./traffic.js";
import { bundled, filtersOf, strongest, visiblePart } from "./visible.js";

const CARDS_PER_EXPANSION = 9;
const COMPONENTS_AT_FIRST = 80;

export function showMessage(title, text, ...more) {
  showSheet(element("div.message", {}, element("h2", {}, title), element("p", {}, prose(text)), more));
}

function showSheet(content, tally) {
  const { repo, branch, view, match, text } = currentState();
  keepingPlace(byId("sheet"), JSON.stringify(["sheet", repo, branch, view, match, text]), () => {
    fill(byId("sheet"), content).hidden = false;
  });
  byId("canvas").inert = byId("zoom").inert = true;
  showTally(tally);
  showLegend([]);
}

/** `expansions` are the neighbourhoods of the cards that were expanded. */
export function showScene({ scene, expansions, view, state }, canvas, actions) {
  const filters = filtersOf(state);
  const asked = Number(state.limit) > 0 ? Number(state.limit) : undefined;
  if (scene.unresolved) return showCandidates(scene.unresolved, state);
  if (scene.empty) return showMessage(scene.title, scene.empty);
  if (view.sheet) {
    const { content, tally } = view.sheet(scene, state, filters, actions, asked);
    return tally.shown ? showSheet(content, tally) : showNothingLeft(state);
  }

  const isSystem = scene.grouping === "system";
  const usual = Math.min(scene.leading ?? Infinity, isSystem ? COMPONENTS_AT_FIRST : view.limit);
  const limit = asked ?? usual;
  const parts = [visiblePart(scene, filters, limit)];
  const cards = new Map(parts[0].cards.map((card) => [card.id, card]));
  const opened = [];
  for (const expansion of expansions) {
    if (!cards.has(expansion.roots[0])) continue;
    opened.push(expansion);
    parts.push(visiblePart(expansion, filters, Math.round((CARDS_PER_EXPANSION * limit) / usual)));
    parts.at(-1).cards.filter((card) => !cards.has(card.id)).forEach((card) => cards.set(card.id, card));
  }
  if (!cards.size) return showNothingLeft(state);
  const links = parts.flatMap((part) => part.links);
  const allLines = isSystem ? trafficLines(links, cards) : bundled(links);
  const lines = view.weighted && !isSystem && !state.links ? strongest(allLines, cards.size) : allLines;

  keepingPlace(byId("sheet"), "no sheet", () => (fill(byId("sheet")).hidden = true));
  byId("canvas").inert = byId("zoom").inert = false;
  const expands = (card) => !view.weighted && !card.branch && !(view.invites && scene.roots.includes(card.id));
  canvas.draw({ cards: [...cards.values()], lines, roots: scene.roots, open: state.open }, { ...view, isSystem, expands });
  showLegend(lines, view);
  const scenes = [scene, ...opened];
  const known = new Set(scenes.flatMap((each) => each.cards.map((card) => card.id)));
  showTally({
    shown: cards.size,
    available: cards.size + parts.reduce((sum, part) => sum + part.available - part.cards.length, 0),
    total: known.size + scenes.reduce((sum, each) => sum + (each.omitted ?? 0), 0),
    noun: scene.noun ?? "symbols",
    lines: { shown: lines.length, total: allLines.length },
    limit,
  });
}

function showNothingLeft({ match, hide }) {
  if (!match && !hide.length) return showMessage("Nothing to show", "All that was found is listed at the side.");
  const clear = element("button", { onclick: () => {
    document.activeElement.blur();
    adjust({ match: undefined, hide: [] });
  } }, "Clear the filters");
  showMessage("Nothing matches", match ? `No route, handler or project holds “${match}”.` : "The filters hide everything in this view.", clear);
}

/** A name in the URL that means no symbol, or several, is never replaced by a guess. */
function showCandidates({ query, total, cards }, state) {
  const setting = state.to === query ? "to" : "id";
  const choose = (card) => row(card, () => adjust({ [setting]: card.id }));
  const title = total ? "Several symbols have that name" : "This branch has no such symbol";
  showMessage(title, readable(query), rows(cards, choose, { total: total || cards.length }));
}
