// The side panel: the selected card's inspector, or else the scene's summary.

import { byId, fill } from "./dom.js";
import { groupInspector, symbolInspector } from "./inspector.js";
import { leadSection } from "./leads.js";
import { keepingPlace } from "./place.js";
import { sieveOf } from "./sieve.js";
import { lineInspector } from "./sites.js";
import { summary } from "./summary.js";
import { componentInspector, looseEnds } from "./system.js";
import { filtersOf } from "./visible.js";

/** What a card stands for, as settings of a view: a symbol, one route or request inside it, and whose graph holds it. */
export function subjectOf(scene, state) {
  const id = state.sel ?? state.id;
  const card = scene?.cards.find((each) => each.id === id);
  if (card?.kind === "Group") return { id: state.id };
  const route = state.sel ? state.selRoute : state.route;
  return { id, route: route ?? card?.route, asOf: card?.branch ?? state.asOf };
}

export async function sidePanel({ scene, state, view, ask, data, actions }) {
  if (!scene || scene.unresolved) return [];
  const filters = filtersOf(state);
  const isSystem = scene.grouping === "system";
  const overview = () => {
    const whole = { data, actions, where: {} };
    return summary(scene, actions, sieveOf(scene, filters, view), isSystem ? looseEnds(scene, whole) : leadSection(scene, whole));
  };
  const symbol = state.sel ?? (scene.details && scene.roots[0]); // a neighbourhood has nothing else to say
  if (!symbol) return overview();
  const card = scene.cards.find((each) => each.id === symbol);
  const where = card?.branch ? { branch: card.branch } : {};
  const context = { ask, data, actions, filters, where, subject: subjectOf(scene, state) };
  const target = view.weighted && scene.cards.find((each) => each.id === state.site);
  if (card && target) return lineInspector(card, target, state.group, context);
  if (card?.kind === "Group") return (isSystem ? componentInspector : groupInspector)(card, scene, context);
  const neighbourhood = await ask("neighbours", { symbol, route: context.subject.route, ...where });
  if (neighbourhood.unresolved) return overview(); // an edit took it away
  const site = neighbourhood.links.find((link) => link.source === symbol && link.target === state.site && link.lines?.length);
  return symbolInspector(neighbourhood, site, context);
}

/** A panel that was shown before comes back as it was left. */
export function showSide(content, { repo, branch, asOf, view, id, to, group, by, sel, selRoute, site }) {
  const side = byId("side");
  keepingPlace(side, JSON.stringify([repo, branch, asOf, view, id, to, group, by, sel, selRoute, site]), () => fill(side, content));
}
