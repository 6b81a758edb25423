// The side panel of the system map: one application or database, and what the map cannot draw.

import { glyph, row, rows } from "./cards.js";
import { counted, element } from "./dom.js";
import { siteSection } from "./sites.js";
import { section } from "./summary.js";
import { edgeType, languageName } from "./vocabulary.js";

const UNFOLLOWED = "It sends these, but no receiver is known for certain. They may go to another application, or outside.";
const UNATTRIBUTED = "These are in libraries, and no application is seen to run them.";

export function componentInspector(card, scene, context) {
  const { actions, filters } = context;
  const cards = new Map(scene.cards.map((each) => [each.id, each]));
  const isDatabase = card.flavor === "database";
  const traffic = (title, near, far) => {
    const links = scene.links.filter((link) => link[near] === card.id && filters.allowsLink(link));
    const linkRow = (link) => row(cards.get(link[far]), () => actions.select(link[far]),
      edgeType(link.type).hop && element("span.tag", {}, edgeType(link.type).label),
      link.trust === "ambiguous" && element("span.tag.changed", {}, link.trust),
      element("button.link", { onclick: () => actions.showSite(link) }, counted(link.count, "sites")));
    return links.length && section(title, links.length, rows(links, linkRow, { atFirst: 20 }));
  };
  const close = element("button.quiet", { "aria-label": "Close the inspector", onclick: () => actions.select(undefined) }, "×");
  const traits = [card.flavor, languageName(card.language), card.name, card.size && counted(card.size, isDatabase ? "tables" : "symbols")];
  const head = element("section", {},
    element("div.heading", {}, glyph(card), element("h2", {}, card.title), close),
    element("div.tags", {}, traits.filter(Boolean).map((text) => element("span.tag", {}, text))),
    card.size && element("div.actions", {}, element("button.primary", { onclick: () => actions.open(card) }, "Look inside")));
  return [
    head,
    traffic("Sends to", "source", "target"),
    traffic(isDatabase ? "Used by" : "Receives from", "target", "source"),
    siteSection("Not followed", scene.unfollowed[card.id], context, UNFOLLOWED),
  ];
}

/** What follows the map's summary. */
export function looseEnds(scene, context) {
  const senders = scene.cards.filter((card) => card.unfollowed);
  const senderRow = (card) => row(card, () => context.actions.select(card.id), element("span.muted", {}, counted(card.unfollowed, "sites")));
  return [
    senders.length && section("Sent, but not followed", undefined, rows(senders, senderRow)),
    siteSection("Of no application", scene.unattributed, context, UNATTRIBUTED),
  ];
}
