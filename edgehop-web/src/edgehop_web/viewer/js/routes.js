// The routes as a table for each tier: the address, its handler, and who requests it.

import { accessTag, fullName, row, rows } from "./cards.js";
import { breakable, element, groupBy } from "./dom.js";
import { viewAddress } from "./state.js";
import { hueOf } from "./vocabulary.js";

const VERB_HUES = { GET: 160, POST: 255, PUT: 75, PATCH: 75, DELETE: 25 };

/** The side panel's figures, of what the filters leave. */
export function routeFigures(scene, filters) {
  const allowed = new Set(scene.cards.filter(filters.allowsCard).map((card) => card.id));
  const routes = (scene.routes ?? []).filter((route) => allowed.has(route.handler));
  const pages = routes.filter((route) => route.verb === "PAGE").length;
  const requests = routes.flatMap((route) => route.requests).filter((link) => filters.allowsLink(link) && allowed.has(link.source));
  return scene.routes && { endpoints: routes.length - pages, pages, requests: requests.length };
}

export function routeTable(scene, state, filters, actions, limit = 300) {
  const cards = new Map(scene.cards.map((card) => [card.id, card]));
  const words = (state.match ?? "").toLowerCase().split(/\s+/);
  const matching = scene.routes.filter(({ verb, template, handler, authorization = "" }) => {
    const text = `${verb} ${template} ${fullName(cards.get(handler))} ${cards.get(handler).tier} ${authorization}`.toLowerCase();
    return filters.allowsCard(cards.get(handler)) && words.every((word) => text.includes(word));
  });
  const callerRow = ({ source, target, trust, sourceDoc, lines }) => row({ ...cards.get(source), sourceDoc, line: lines?.[0] },
    () => actions.showSite({ source, target }),
    trust === "ambiguous" && element("span.tag.changed", {}, trust));

  function routeRow({ route, verb, template, handler, requests, authorization, line }) {
    const callers = requests.filter((link) => filters.allowsLink(link) && filters.allowsCard(cards.get(link.source)));
    callers.sort((a, b) => Boolean(cards.get(a.source).isTest) - Boolean(cards.get(b.source).isTest));
    const href = viewAddress("chain", { id: handler, route, sel: handler, selRoute: route });
    const address = element("a.address", { href, title: "Show the call chain" },
      element("span.tag.tinted", { style: { "--hue": VERB_HUES[verb] ?? 310 } }, verb),
      element("code", {}, breakable(template)),
      (authorization || verb !== "PAGE") && accessTag(authorization));
    const callerRows = callers.length
      ? rows(callers, callerRow, { atFirst: 3 })
      : element("span.muted", { title: "No request to it was found in this repository" }, "–");
    const handlerRow = row({ ...cards.get(handler), ...(line && { line }) }, () => actions.select(handler, route));
    return element("tr", {}, [address, handlerRow, callerRows].map((cell) => element("td", {}, cell)));
  }

  const shown = matching.slice(0, limit);
  const requested = (routes) => routes.filter((route) => route.requests.length).length;
  const byTier = [...groupBy(shown, (route) => cards.get(route.handler).tier)].sort(([, a], [, b]) => requested(b) - requested(a));
  const tables = byTier.map(([tier, routes]) =>
    element("table.tinted", { style: { "--hue": hueOf(tier) } },
      element("tr", {}, [tier, "Handler", "Requested by"].map((heading) => element("th", { scope: "col" }, heading))),
      routes.map(routeRow)));
  const tally = { shown: shown.length, available: matching.length, total: scene.routes.length, noun: "routes", isUnbounded: true };
  return { content: element("div.routes", {}, tables), tally };
}
