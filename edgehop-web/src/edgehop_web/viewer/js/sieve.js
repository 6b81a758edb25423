// Applies the filters to what a scene says in words, so that the lists and figures agree with the picture.

import { filtersOf, reachable, visiblePart } from "./visible.js";
import { edgeType } from "./vocabulary.js";

/** `lists` and `figures` are the scene's, less what is hidden. `unfiltered` names the figures that cannot be recounted. */
export function sieveOf(scene, filters, view = {}) {
  const ambiguous = !filters.hidden.has("trust:ambiguous");
  const offered = reachable(scene, filtersOf({ hide: [], ambiguous }));
  const sure = reachable(scene, filtersOf({ hide: [] }));
  const left = reachable(scene, filters);
  const isLost = (id) => offered.has(id) && !left.has(id);
  const isShown = ({ card, link, through }) => filters.allowsCard(card)
    && (!link || filters.allowsLink(link))
    && !(through ?? [card.id]).every(isLost);
  const isDoubtful = ({ card, link, through, doubtful }) => doubtful || link?.trust === "ambiguous"
    || (through ?? [card.id]).every((id) => offered.has(id) && !sure.has(id));

  const figures = { ...scene.figures };
  const recounted = new Set();
  const lists = (scene.lists ?? []).map((list) => {
    const entries = list.entries.filter(isShown).map((entry) => ({ ...entry, doubtful: isDoubtful(entry) }));
    const hidden = list.entries.length - entries.length + (list.rest ?? []).filter(isLost).length;
    const total = list.total - hidden;
    if (list.figure in figures) figures[list.figure] = total;
    recounted.add(list.figure);
    return { ...list, entries, total, hidden };
  });
  const isFiltered = filters.isNarrowed && (left.size < offered.size || !scene.links.every(passes(filters, ambiguous)));
  if (isFiltered && view.weighted) return { lists, figures: mapFigures(scene, filters), unfiltered: [], isFiltered };
  const own = view.figures?.(scene, filters) ?? {};
  if (isFiltered && "tiers" in figures) own.tiers = new Set(scene.cards.filter(({ id }) => left.has(id)).map(({ tier }) => tier)).size;
  const isLeftAsItWas = (name) => isFiltered && figures[name] > 0 && !recounted.has(name) && !(name in own);
  return {
    lists,
    figures: { ...figures, ...own },
    unfiltered: Object.keys(figures).filter(isLeftAsItWas),
    isFiltered: isFiltered || lists.some((list) => list.hidden && filters.isNarrowed),
  };
}

/** A map's own figures also count what lies within each card, so under filters they give way to those of what is drawn. */
function mapFigures(scene, filters) {
  const { cards, links } = visiblePart(scene, filters, Infinity);
  const total = (some) => some.reduce((sum, link) => sum + (link.count ?? 1), 0);
  return {
    [scene.noun ?? "symbols"]: cards.length,
    "edges between them": total(links),
    "across tiers": total(links.filter((link) => edgeType(link.type).hop)),
  };
}

const passes = (filters, ambiguous) => (link) => filters.allowsLink(link) || (link.trust === "ambiguous" && !ambiguous);
