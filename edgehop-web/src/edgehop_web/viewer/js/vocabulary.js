// How the graph's kinds, languages and edge types are named and coloured.

const LANGUAGES = {
  csharp: "C#", razor: "Razor", javascript: "JavaScript", typescript: "TypeScript", cpp: "C++", php: "PHP",
  sql: "SQL", config: "Settings",
};

const TOPIC_COLOURS = { hierarchy: "--edge-type", dispatch: "--edge-type", renders: "--edge-render", mapping: "--accent" };
const ROLES = ["call", "use", "note", "structure"]; // the most telling first
let edgeTypes = new Map();
const HUES = [262, 165, 325, 220, 125, 295, 190, 350, 100]; // no red or orange: those mean "removed" and "across tiers"
const hueOfTier = new Map([["front end", 325], ["web app", 295], ["service", 262], ["worker", 165], ["program", 125], ["database", 220]]);
const KINDS_OF_COMPONENT = hueOfTier.size;
const GLYPHS = new Map([["table", "▦"], ["view", "▤"], ["column", "▮"], ["procedure", "P"], ["setting", "="], ["document", "¶"]]);

export const TRUSTS = ["extracted", "inferred", "legacy", "ambiguous"];

/** Takes the server's declarations, a plugin's among them. */
export function declareEdgeTypes(declared = []) {
  edgeTypes = new Map(declared.map((each) => [each.name, styleOf(each)]));
}

/** `colour` is a CSS variable; `out` and `in` head the inspector's lists; `label` is written on the edge. */
function styleOf({ name, role, crosses, outgoing, incoming, topic, both_ways: bothWays }) {
  const faint = role === "note" || (!crosses && role !== "call" && !topic);
  const style = { out: outgoing || name, in: incoming || `${name} from`, faint, isUse: role === "use" && !topic, bothWays };
  if (crosses) return { ...style, colour: "--edge-hop", hop: true, label: topic || name, legend: "across tiers", rank: 0 };
  const isCall = role === "call" && !topic;
  return {
    ...style,
    colour: Object.hasOwn(TOPIC_COLOURS, topic) ? TOPIC_COLOURS[topic] : "--edge",
    legend: topic || (faint ? "uses or contains" : name.toLowerCase()),
    rank: isCall ? 1 : 2 + ROLES.indexOf(role) + (faint ? ROLES.length : 0),
  };
}

/** A type that nobody declares, as in an imported graph, is drawn as a plain line. */
export function edgeType(name = "") {
  return edgeTypes.get(name) ?? styleOf({ name, role: "use", topic: name.toLowerCase() });
}

/** Orders edge types by how much they tell. */
export function byInterest(a, b) {
  return edgeType(a).rank - edgeType(b).rank;
}

export function languageName(language) {
  return LANGUAGES[language] ?? (language ? language[0].toUpperCase() + language.slice(1) : "");
}

/** Tiers take hues as they first appear, so those on screen together differ, and keep them for the visit. */
export function hueOf(tier = "") {
  if (!hueOfTier.has(tier)) hueOfTier.set(tier, HUES[(hueOfTier.size - KINDS_OF_COMPONENT) % HUES.length]);
  return hueOfTier.get(tier);
}

export function glyphOf(card) {
  if (card.mark) return { added: "+", removed: "−", changed: "~" }[card.mark];
  if (card.kind === "Group") return "▪";
  if (card.kind === "Route") return "/";
  if (card.kind === "File") return "≡";
  if (GLYPHS.has(card.flavor)) return GLYPHS.get(card.flavor);
  if (card.kind === "Namespace") return "{}";
  if (card.isComponent) return "‹›";
  if (card.kind === "NamedType") return (card.flavor ?? "type")[0].toUpperCase();
  return card.kind[0].toLowerCase();
}
