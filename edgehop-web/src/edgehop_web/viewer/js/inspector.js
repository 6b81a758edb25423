// The side panel for the selected card: what it is, its source, and its relations.

import { accessTag, glyph, row, rows } from "./cards.js";
import { breakable, counted, element, fill, groupBy } from "./dom.js";
import { leadSection } from "./leads.js";
import { sieveOf } from "./sieve.js";
import { siteSection } from "./sites.js";
import { excerpt, scrollToMark } from "./source.js";
import { currentState, openView } from "./state.js";
import { lists, notes, section } from "./summary.js";
import { bundled } from "./visible.js";
import { byInterest, edgeType, languageName } from "./vocabulary.js";

const ROUTES_SHOWN = 6;

/** `scene` is the symbol's neighbourhood. `site` is one of its links, whose lines to show in place of its own. */
export async function symbolInspector(scene, site, context) {
  const { data, actions, filters, where, subject } = context;
  const card = scene.cards[0];
  const cards = new Map(scene.cards.map((each) => [each.id, each]));
  const { signature, doc, condition, parts = [], routeLines = {}, authorization = {}, entryPoints = [], registrations = [] } = scene.details;
  const { route } = scene;
  const routes = route ? [route] : (card.routes ?? []);
  const go = (text, view, settings) => element("button", { onclick: () => openView(view, { ...settings, route, asOf: subject.asOf }) }, text);
  const head = element("section", {},
    heading(card, actions),
    tags(card.flavor ?? card.kind, languageName(card.language), card.tier, card.isTest && "test", condition && `if ${condition}`),
    element("code.signature", {}, signature ?? card.name),
    doc && element("p", {}, doc),
    !data.isLive && entryPoints.map((reason) => element("p.muted", {}, `It ${reason}.`)), // the server gives these as leads
    routes.length && element("div.tags", {},
      routes.slice(0, ROUTES_SHOWN).map((route) => [element("span.tag.hop", {}, route), !route.startsWith("/") && accessTag(authorization[route])]),
      routes.length > ROUTES_SHOWN && element("span.tag", {}, `Showing ${ROUTES_SHOWN} of ${routes.length} routes`)),
    element("div.actions", {},
      go("Neighbours", "symbol", { id: card.id }), go("Call chain", "chain", { id: card.id }),
      data.isLive && go("Impact", "impact", { id: card.id }), go("Path to…", "path", { id: card.id })));

  const siteOf = ({ sourceDoc, lines }) => ({ sourceDoc, ranges: lines.map((line) => [line, line]) });
  const sourcesOf = (spans) => Promise.all(spans.map(async (span, position) =>
    element("section", {}, await excerpt(data, where, span, spans.length > 1 && `part ${position + 1} of ${spans.length}`))));
  const own = route ? [routeLines[route]] : parts;
  const sources = element("div", {}, await sourcesOf(site?.sourceDoc ? [siteOf(site)] : own));
  const showSite = async (link) => {
    fill(sources, await sourcesOf([siteOf(link)])).querySelectorAll(".source").forEach(scrollToMark);
    sources.scrollIntoView({ block: "nearest" });
  };

  const relationRow = (link, far) => row(cards.get(link[far]), () => actions.select(link[far]),
    accessOf(link, cards.get(link.target)) && element("span.tag", {}, accessOf(link, cards.get(link.target))),
    link.trust !== "extracted" && element("span.tag", { title: link.rule }, link.trust),
    link.condition && element("span.tag", {}, `if ${link.condition}`),
    link.lines?.length && link.sourceDoc && element("button.link", {
      title: `${link.sourceDoc}:${link.lines.join(", ")}`,
      onclick: () => showSite(link),
    }, `line ${link.lines[0]}`));
  const links = scene.links.filter((link) =>
    filters.allowsLink(link) && filters.allowsCard(cards.get(link.source === card.id ? link.target : link.source)));
  const relations = [...groupBy(links.sort((a, b) => byInterest(a.type, b.type)), (link) => link.type)]
    .flatMap(([type, ofType]) => [["in", "target", "source"], ["out", "source", "target"]].map(([direction, near, far]) => {
      const listed = ofType.filter((link) => link[near] === card.id);
      return listed.length && section(edgeType(type)[direction], listed.length, rows(listed, (link) => relationRow(link, far)));
    }));
  const caveats = [...(scene.notes ?? [])];
  if (links.length < scene.links.length) caveats.push(`Filters hide ${scene.links.length - links.length} of its edges.`);
  return [
    head,
    sources,
    leadSection(scene, context),
    lists(scene, actions, sieveOf(scene, filters)),
    relations,
    siteSection("Registered", registrations.map(registrationSite), context),
    caveats.length && element("section", {}, notes(caveats)),
  ];
}

/** What a use does with a value or a table. */
function accessOf(link, target) {
  const holdsData = ["Field", "Property"].includes(target.kind) || target.language === "sql";
  return link.access ?? (holdsData && edgeType(link.type).isUse && "reads");
}

function registrationSite({ service, implementation, lifetime, key, sourceDoc, line }) {
  const served = implementation && implementation !== service ? `${implementation} as ${service}` : service;
  return { label: [served, lifetime, key && `key ${key}`].filter(Boolean).join(", "), sourceDoc, line };
}

export function groupInspector(card, scene, { actions, filters }) {
  const cards = new Map(scene.cards.map((each) => [each.id, each]));
  const lines = bundled(scene.links.filter(filters.allowsLink)).sort((a, b) => b.count - a.count);
  const neighbours = (title, near, far) => {
    const listed = lines.filter((line) => line[near] === card.id);
    return listed.length && section(title, listed.length, rows(listed, (line) =>
      row(cards.get(line[far]), () => actions.select(line[far]),
        edgeType(line.type).hop && element("span.tag.hop", {}, edgeType(line.type).label),
        element("button.link", { title: "List the sites", onclick: () => actions.showSite(line) }, counted(line.count, "edges")))));
  };
  const head = element("section", {},
    heading(card, actions),
    tags(counted(card.size, "symbols"), languageName(card.language), card.tier !== card.title && card.tier, card.isTest && "tests"),
    card.name && element("p.muted", {}, card.name),
    element("div.actions", {}, element("button.primary", { onclick: () => actions.open(card) }, "Look inside")));
  return [head, neighbours("Depends on", "source", "target"), neighbours("Used by", "target", "source")];
}

function heading(card, actions) {
  const close = element("button.quiet", { "aria-label": "Close the inspector", onclick: () => actions.select(undefined) }, "×");
  return element("div.heading", {}, glyph(card), element("h2", { "aria-label": card.title }, breakable(card.title)), currentState().sel && close);
}

function tags(...texts) {
  return element("div.tags", {}, texts.filter(Boolean).map((text) => element("span.tag", {}, text)));
}
