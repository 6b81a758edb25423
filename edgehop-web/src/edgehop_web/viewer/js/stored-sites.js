// A standalone file's answer to the question `sites`, as `scenes/sites.py` gives the server's.

import { fullName } from "./cards.js";

const MOST_SITES = 2000;

/** `stored` has the system map's sites, and for each card of the other maps the positions of the symbols behind it. */
export function storedSites({ system, members, types }, cards, linksOf) {
  const behind = (group, card) => (members[group ?? ""][card] ?? []).map((position) => cards[position]);
  return ({ source, target, group }) => {
    if (source.startsWith("application:")) return system[`${source} ${target}`];
    const targets = new Map(behind(group, target).map((card) => [card.id, card]));
    const sitesOf = (holder) => linksOf(holder.id, "out")
      .filter((link) => targets.has(link.target) && types.includes(link.type))
      .flatMap((link) => (link.lines?.length ? link.lines : [holder.line]).map((line) => ({
        label: fullName(targets.get(link.target)),
        holder: fullName(holder),
        holderId: holder.id,
        sourceDoc: (link.lines?.length && link.sourceDoc) || holder.sourceDoc,
        line,
        type: link.type,
        trust: link.trust,
      })));
    const sites = behind(group, source).flatMap(sitesOf);
    sites.sort((a, b) => (a.sourceDoc ?? "").localeCompare(b.sourceDoc ?? "") || a.line - b.line);
    return { sites: sites.slice(0, MOST_SITES), total: sites.length };
  };
}
