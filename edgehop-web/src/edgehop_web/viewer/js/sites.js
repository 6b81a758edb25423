// The places in the source behind a line of a map, and other lists of places.

import { glyph, rows } from "./cards.js";
import { counted, element, fill, groupBy, number } from "./dom.js";
import { excerpt, scrollToMark } from "./source.js";
import { section } from "./summary.js";
import { byInterest, edgeType } from "./vocabulary.js";

const SITES_AT_FIRST = 12;

/** The side panel for the line from one card to another. */
export async function lineInspector(source, target, group, context) {
  const { data, actions, filters, ask, where } = context;
  const { sites, total } = await ask("sites", { source: source.id, target: target.id, group, ...where });
  const allowed = sites.filter(filters.allowsLink);
  const end = (card) => element("button.end", { onclick: () => actions.select(card.id) }, glyph(card), card.title);
  const close = element("button.quiet", { "aria-label": "Close the inspector", onclick: () => actions.select(undefined) }, "×");
  const head = element("section", {},
    element("div.heading", {}, element("h2.ends", {}, end(source), element("span.muted", {}, "→"), end(target)), close),
    element("p.muted", {}, counted(total, "sites"),
      sites.length < total && `, of which the first ${number(sites.length)} are listed`,
      allowed.length < sites.length && `. Filters hide ${number(sites.length - allowed.length)}`,
      data.isLive ? ". Click one for its source." : "."));
  const byType = groupBy(allowed.sort((a, b) => byInterest(a.type, b.type)), (site) => site.type);
  return [head, [...byType].map(([type, listed]) => siteSection(edgeType(type).out, listed, context))];
}

export function siteSection(title, sites, context, remark) {
  if (!sites?.length) return undefined;
  const listed = rows(sites, (site) => siteRow(site, context), { atFirst: SITES_AT_FIRST });
  return section(title, sites.length, remark && element("p.muted", {}, remark), listed);
}

/** A press opens the source under it. A standalone file has none, so there it shows the symbol. */
export function siteRow({ label, holder, holderId, sourceDoc, line, trust }, { data, actions, where }) {
  const source = element("div.opened", { hidden: true });
  const opensSource = data.isLive && sourceDoc;
  const toggle = async () => {
    if (source.hidden) fill(source, await excerpt(data, where, { sourceDoc, ranges: [[line ?? 1, line ?? 1]] }));
    source.hidden = !source.hidden;
    button.ariaExpanded = String(!source.hidden);
    source.querySelectorAll(".source").forEach(scrollToMark);
  };
  const onclick = () => (opensSource ? toggle() : holderId && actions.open({ id: holderId }));
  const button = element("button.place", { onclick, "aria-expanded": opensSource ? "false" : undefined, title: holder },
    element("span", {}, label, trust === "ambiguous" && [" ", element("span.tag.changed", {}, trust)]),
    sourceDoc && place(sourceDoc, line));
  return element("div.row.site", {}, button, source);
}

/** `path:line` in full, broken only after a slash if that will do. */
function place(path, line) {
  const folders = path.split(/(?<=\/)/);
  const file = folders.pop() + (line ? `:${line}` : "");
  return element("code", {}, folders.map((folder) => [folder, element("wbr")]), element("b", {}, file));
}
