// Search in a standalone file. It ranks as the server's `scenes/search.py` does.

import { isTail } from "./names.js";

const [EXACT, EXACT_BUT_FOR_CASE, STARTS, HOLDS, ELSEWHERE] = [0, 1, 2, 3, 4];

function matchOf(text, name) {
  if (text === name) return EXACT;
  const [wanted, own] = [text.toLowerCase(), name.toLowerCase()];
  if (wanted === own) return EXACT_BUT_FOR_CASE;
  if (own.startsWith(wanted)) return STARTS;
  return own.includes(wanted) ? HOLDS : Infinity;
}

/** Gives the function from a text to its results, the best first. */
export function finderOf({ cards, spellings, served }, names) {
  const files = new Map(cards.filter((card) => card.sourceDoc).map((card) => [card.sourceDoc, card.tier]));

  function symbols(text) {
    const name = text.split("(")[0].trim() || text;
    const [member, owner] = name.split(".").reverse();
    const meant = new Set(names.meanings(text));
    return cards.map((card, position) => {
      const title = spellings[position][0].at(-1);
      const match = matchOf(member, title);
      if (meant.has(card)) return { card, title, match: [EXACT_BUT_FOR_CASE, Infinity].includes(match) ? EXACT_BUT_FOR_CASE : EXACT };
      const isMember = owner && card.owner?.toLowerCase() === owner.toLowerCase() && match <= HOLDS;
      const isFound = isMember || card.name.toLowerCase().includes(name.toLowerCase());
      return { card, title, match: isFound ? Math.min(Math.max(match, EXACT_BUT_FOR_CASE), ELSEWHERE) : Infinity };
    });
  }

  const routes = (text) => served.map(([position, route]) => ({
    card: { ...cards[position], route }, title: route, match: Math.min(matchOf(text, route), matchOf(text, route.replace(/^\S+ /, ""))),
  }));

  function places(text) {
    const written = text.replaceAll("\\", "/");
    const projects = [...new Set(files.values())].map((tier) => ({
      card: { id: `project:${tier}`, title: tier, kind: "Group", tier, owner: "project" }, title: "", match: matchOf(text, tier),
    }));
    return [...projects, ...[...files].map(([path, tier]) => {
      const title = path.split("/").at(-1);
      const match = isTail(written, path) ? EXACT : Math.max(matchOf(written, written.includes("/") ? path : title), STARTS);
      return { card: { id: path, title, kind: "File", tier, sourceDoc: path }, title, match };
    })];
  }

  const isMinor = ({ card }) => !["NamedType", "Method", "Group"].includes(card.kind);
  const ordinally = (a, b) => (a > b) - (a < b);
  const order = (a, b) => a.match - b.match || Boolean(a.card.isTest) - Boolean(b.card.isTest) || isMinor(a) - isMinor(b)
    || a.title.length - b.title.length || ordinally(a.title, b.title) || ordinally(a.card.id, b.card.id);

  return (text, withPlaces) => [...symbols(text), ...routes(text), ...(withPlaces ? places(text) : [])]
    .filter(({ match }) => match <= ELSEWHERE).sort(order).map(({ card }) => card);
}
