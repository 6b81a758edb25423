// The views. Each names the question that gives its scene, its controls, and how it is drawn.
//
// question(state, workspace): [name, parameters], or nothing while a choice is missing; then `prompt` is shown.
// scene(context): makes the scene where no one question gives it. looks(state): the settings below that the state decides.
// limit: cards drawn at first. tiers: a box for each tier. weighted: a map, whose lines stand for many edges.
// figures(scene, filters): those of the side panel that the view counts itself. sheet: a table in place of a graph.

import { checkbox, choice, segments, symbolChoice, textFilter } from "./controls.js";
import { element } from "./dom.js";
import { historyView } from "./history.js";
import { resultLimit, resultSheet } from "./results.js";
import { comparison, revisionChoice } from "./revisions.js";
import { routeFigures, routeTable } from "./routes.js";
import { adjust, viewAddress } from "./state.js";

const DEPTHS = [1, 2, 3, 4, 5, 6, 8, 10];
const CHAIN = { direction: "both", depth: 5 };
const IMPACT = { direction: "upstream", depth: 3 };

function walkOf({ id, route, direction, depth, ambiguous }, defaults) {
  return { symbol: id, route, direction: direction ?? defaults.direction, depth: depth ?? defaults.depth, ambiguous };
}

function walkControls(context, defaults, directions) {
  const { direction, depth } = walkOf(context.state, defaults);
  return [
    symbolChoice("Symbol", "id", context),
    segments("Direction", "direction", direction, directions),
    choice("Depth", "depth", depth, DEPTHS),
  ];
}

export const VIEWS = {
  map: {
    name: "Map",
    limit: 30,
    weighted: true,
    question: ({ by, group }) => (group ? ["group", { group }] : ["map", { by }]),
    controls: ({ state, scene }) => [
      state.group
        ? element("a", { href: viewAddress("map", { by: state.by }) }, "← Whole map")
        : segments("Group by", "by", scene?.grouping, { system: "System", projects: "Projects", communities: "Communities" }),
      scene?.grouping !== "system" && checkbox("Every link", "links", state.links),
    ],
  },
  symbol: {
    name: "Symbol",
    limit: 18,
    invites: true,
    prompt: ["Choose a symbol", "See what it touches and what touches it, then expand from there."],
    question: ({ id, route }) => id && ["neighbours", { symbol: id, route }],
    controls: (context) => [symbolChoice("Symbol", "id", context)],
  },
  chain: {
    name: "Call chain",
    limit: 20,
    tiers: true,
    prompt: ["Choose a symbol", "Follow its calls from tier to tier, through HTTP, interop and messages."],
    question: (state) => state.id && ["chain", walkOf(state, CHAIN)],
    controls: (context) => walkControls(context, CHAIN, { upstream: "Callers", both: "Both", downstream: "Callees" }),
  },
  impact: {
    name: "Impact",
    limit: 20,
    tiers: true,
    needsServer: true,
    prompt: ["Choose a symbol", "See what could break if it changed: the routes, pages and tests that reach it."],
    question: (state) => state.id && ["impact", walkOf(state, IMPACT)],
    controls: (context) => walkControls(context, IMPACT, { upstream: "Dependents", downstream: "Dependencies" }),
  },
  path: {
    name: "Path",
    limit: 100,
    tiers: true,
    prompt: ["Choose two symbols", "See the shortest way from one to the other."],
    question: ({ id, route, to, ambiguous }) => id && to && ["path", { start: id, route, end: to, ambiguous }],
    controls: (context) => [
      symbolChoice("From", "id", context),
      symbolChoice("To", "to", context),
      element("button", { onclick: () => adjust({ id: context.state.to, to: context.state.id, route: undefined }) }, "Swap"),
    ],
  },
  search: {
    name: "Search",
    hasNoTab: true,
    prompt: ["Search", "Type a name, a route, a file or a project."],
    question: (state) => state.text?.trim() && ["results", { text: state.text, limit: resultLimit(state), hide: state.hide.join(" ") }],
    controls: ({ state }) => [textFilter("Name, route, file or project", "text", state.text)],
    sheet: resultSheet,
  },
  routes: {
    name: "Routes",
    question: () => ["routes", {}],
    controls: ({ state }) => [textFilter("Filter by route, handler or project", "match", state.match)],
    sheet: routeTable,
    figures: routeFigures,
  },
  changes: {
    name: "Changes",
    limit: 20,
    tiers: true,
    needsServer: true,
    question: ({ depth, ambiguous }) => ["changes", { depth: depth ?? IMPACT.depth, ambiguous }],
    controls: ({ state }) => [choice("Depth", "depth", state.depth ?? IMPACT.depth, DEPTHS)],
  },
  compare: {
    name: "Compare",
    limit: 24,
    tiers: true,
    needsServer: true,
    prompt: ["There is nothing to compare with", "This folder has one graph and no commit. `edgehop index --branch NAME` keeps another."],
    question: (state, workspace) => comparison(state, workspace).base && ["compare", comparison(state, workspace)],
    controls: ({ state, workspace }) => [
      revisionChoice("From", "base", state, workspace),
      revisionChoice("To", "head", state, workspace),
    ],
  },
  history: historyView,
};
