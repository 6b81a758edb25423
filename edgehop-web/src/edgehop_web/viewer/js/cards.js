// A symbol or a group as the user sees it: a card in the graph, or a row in a list.

import { counted, element, number } from "./dom.js";
import { glyphOf, hueOf, languageName } from "./vocabulary.js";

const ROWS_AT_FIRST = 8;
const ROWS_PER_CLICK = 100;
const unfolders = new WeakMap();

export const tintOf = (card) => ({ "--hue": hueOf(card.tier) });

export function glyph(card) {
  return element(`span.glyph.tinted.${card.mark ?? ""}`, { style: tintOf(card), "aria-hidden": "true" }, glyphOf(card));
}

export const fullName = (card) => (card.owner && !["NamedType", "Group"].includes(card.kind) ? `${card.owner}.${card.title}` : card.title);

/** A name from the URL, which may be the id of a symbol that this graph does not have. */
export function readable(name = "") {
  const id = name.match(/^(?:Namespace|NamedType|Method|Property|Field|Event):(?!:)(?:\w+\|)?(.*)/);
  return id ? id[1].replace(/ @.*|\(.*/, "").split(/[\s#]/).at(-1).split(".").slice(-2).join(".") : name;
}

/** What an endpoint demands of its callers. */
export function accessTag(authorization) {
  if (!authorization) return element("span.tag.access", { title: "What it demands is not known" }, "access unknown");
  return element(`span.tag.access.${authorization === "anonymous" ? "changed" : "added"}`, { title: `Authorisation: ${authorization}` }, authorization);
}

/** An application or a database. */
function componentCard(card, actions) {
  const isDatabase = card.flavor === "database";
  const caption = isDatabase ? [card.name !== card.title ? card.name : "database"] : [card.flavor, languageName(card.language)];
  const words = element("span.words", {},
    element("span.title.clipped", {}, card.title),
    element("span.caption.clipped", {}, caption.filter(Boolean).join(" · ")),
    card.unfollowed && element("span.unfollowed.clipped", {}, `${number(card.unfollowed)} not followed`));
  const face = element("button.face", {
    title: card.title,
    "aria-label": [card.title, card.mark].filter(Boolean).join(", "),
    onclick: () => actions.select(card.id),
    ondblclick: () => card.size && actions.open(card),
  }, words);
  return element(`div.card.component.tinted.${isDatabase ? "database" : ""}.${card.mark ?? ""}`, { "data-id": card.id, style: tintOf(card) }, face);
}

export function graphCard(card, { largest, isRoot, isOpen, canExpand }, actions) {
  if (card.kind === "Group" && card.flavor) return componentCard(card, actions);
  const isGroup = card.kind === "Group";
  const routes = card.route ? [card.route] : (card.routes ?? []);
  const caption = isGroup
    ? [counted(card.size, "symbols"), card.isTest ? "tests" : languageName(card.language)].filter(Boolean).join(" · ")
    : card.owner;
  const words = element("span.words", {},
    element("span.title.clipped", {}, card.title),
    isGroup && card.name && element("span.caption.clipped", {}, card.name),
    caption && element("span.caption.clipped", {}, caption),
    routes.length && element("span.route.clipped", {}, routes.length === 1 ? routes[0] : `${routes.length} routes`),
    isGroup && element("span.share", { style: { "--share": `${Math.max(2, (100 * card.size) / largest)}%` } }),
  );
  const face = element("button.face", {
    title: [isGroup && card.title, card.name, ...routes.slice(0, 5)].filter(Boolean).join("\n"),
    "aria-label": [fullName(card), card.mark].filter(Boolean).join(", "),
    onclick: () => actions.select(card.id),
    ondblclick: () => actions.open(card),
  }, !isGroup && glyph(card), words);
  const expander = canExpand && element("button.expander", {
    tabIndex: -1,
    title: isOpen ? "Collapse (E)" : "Expand (E)",
    "aria-label": `${isOpen ? "Collapse" : "Expand"} ${fullName(card)}`,
    onclick: () => actions.expand(card.id),
  }, isOpen ? "−" : "+");
  const traits = [isGroup && "group", isRoot && "root", isOpen && "open", card.isTest && "test", card.mark];
  const selector = ["div.card.tinted", ...traits.filter(Boolean)].join(".");
  return element(selector, { "data-id": card.id, style: tintOf(card) }, face, expander);
}

export function row(card, onclick, ...trailing) {
  const words = element("span.clipped", {}, card.title, " ", card.owner && element("span.muted", {}, card.owner));
  const name = element("button.name", { title: card.name ?? card.title, onclick }, glyph(card), words);
  return element("div.row", {}, name, ...trailing, whereabouts(card));
}

/** What tells namesakes apart: their projects, and for overloads, their lines. */
function whereabouts({ id, kind, tier, sourceDoc, line }) {
  if (kind === "Group") return undefined;
  if (!sourceDoc) return element("span.where.clipped", {}, kind === "Namespace" ? id.replace(/^Namespace:(\w+\|)?/, "") : tier);
  const isFile = kind === "File";
  const place = element("span.spot", {},
    element("span.clipped", {}, isFile ? sourceDoc : sourceDoc.split("/").at(-1)),
    !isFile && line && element("span", {}, `:${line}`));
  return element("span.where", { title: `${tier}\n${sourceDoc}` }, element("span.clipped", {}, tier), place);
}

/** Unfolds a list of `rows` to at least this length. */
export const showRows = (list, count) => unfolders.get(list)?.(count);

/** A list that starts short, and says how much of it is shown. */
export function rows(items, rowOf, { total = items.length, atFirst = ROWS_AT_FIRST } = {}) {
  const list = element("div.rows");
  const show = (count) => {
    const shown = Math.min(count, items.length);
    const tally = `Showing ${number(shown)} of ${number(total)}`;
    const showMore = () => {
      show(shown + ROWS_PER_CLICK);
      list.children[shown].querySelector("button")?.focus();
    };
    list.replaceChildren(...items.slice(0, shown).map(rowOf));
    if (shown < items.length) list.append(element("button.link", { onclick: showMore }, `${tally}: show more`));
    else if (shown < total) list.append(element("p.muted", {}, tally));
  };
  const fewest = items.length === atFirst + 1 ? items.length : atFirst;
  show(fewest);
  unfolders.set(list, (count) => count > fewest && show(count));
  return list;
}
