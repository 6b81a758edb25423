// Starts the viewer, and keeps the page in step with the URL and the graph.

import { Canvas } from "./canvas.js";
import { byId, fill, refill } from "./dom.js";
import { closeFiltersOnOutsidePress, showFilters } from "./filters.js";
import { followEdits } from "./follow.js";
import { showFreshness } from "./footer.js";
import { showDetour, showTabs, showWorkspace } from "./header.js";
import { showCommit } from "./history.js";
import { listenToKeyboard } from "./keyboard.js";
import { symbolPicker } from "./picker.js";
import { setUpSplitter, setUpTheme } from "./preferences.js";
import { openResult } from "./results.js";
import { server } from "./server.js";
import { showSide, sidePanel, subjectOf } from "./side.js";
import { snapshot } from "./snapshot.js";
import { showMessage, showScene } from "./stage.js";
import { adjust, currentState, onStateChange, openView, settle, toggled } from "./state.js";
import { VIEWS } from "./views.js";
import { declareEdgeTypes } from "./vocabulary.js";

const data = byId("snapshot") ? snapshot(JSON.parse(byId("snapshot").textContent)) : server;
const actions = {
  select: (id, route) => adjust({ sel: id, selRoute: route, site: undefined }),
  showSite: (link) => adjust({ sel: link.source, selRoute: undefined, site: link.target }),
  expand: (id) => adjust({ open: toggled(currentState().open, id) }),
  open: (card) => card.kind === "Group"
    ? openView("map", { by: currentState().by, group: card.id, asOf: card.id.startsWith("community:") ? undefined : card.branch })
    : openView("symbol", { id: card.id, route: card.route, asOf: card.branch ?? currentState().asOf }),
};
const canvas = new Canvas(byId("canvas"), actions);

const ANSWERS_KEPT = 60;
const answers = new Map(); // until the graph changes
let drawn = {}; // what is on screen, so that selecting a card does not lay the graph out again
let latestRender = 0;

const keyOf = (question, parameters, { repo, branch, asOf } = currentState()) =>
  JSON.stringify([repo, branch, question !== "workspace" && asOf, question, parameters]);

function ask(question, parameters = {}) {
  const key = keyOf(question, parameters);
  const answer = answers.get(key) ?? data.ask(question, parameters);
  answers.delete(key);
  answers.set(key, answer);
  if (answers.size > ANSWERS_KEPT) answers.delete(answers.keys().next().value);
  answer.catch(() => answers.delete(key));
  return answer;
}

async function render() {
  const thisRender = ++latestRender;
  const isLatest = () => thisRender === latestRender;
  let state = currentState();
  const chosen = Object.hasOwn(VIEWS, state.view) ? VIEWS[state.view] : VIEWS.map;
  const view = chosen.looks?.(state) ?? chosen;
  document.querySelector("main").ariaBusy = "true";
  // A map may take a while, and meanwhile the tabs must not lead back to the last repository.
  if (drawn.workspace && state.repo !== drawn.workspace.repo) showTabs(state, subjectOf(undefined, state), data);
  let workspace;
  let subjects = {};
  try {
    workspace = await ask("workspace");
    if (!isLatest()) return;
    state = pinned(workspace);
    declareEdgeTypes(workspace.edgeTypes);
    const question = view.question?.(state, workspace);
    const asked = question ? ask(...question) : view.scene?.({ state, ask, data, render });
    const neighbourhoods = state.open.map((symbol) => ask("neighbours", { symbol }));
    const [answer, named, ...expansions] = await Promise.all([asked, subjectsOf(state), ...neighbourhoods]);
    if (!isLatest()) return;
    const scene = answer || undefined;
    subjects = named;
    showMain({ scene, expansions, subjects, view, state, workspace });
    const side = await sidePanel({ scene, state, view, ask, data, actions, ...showCommit({ scene, state, ask }, canvas) });
    if (!isLatest()) return;
    showSide(side, state);
  } catch (error) {
    const offered = workspace ?? (await otherRepositories());
    if (!isLatest()) return;
    if (error instanceof TypeError) reportError(error); // a fault of the viewer's own, not the server's answer
    if (!workspace && offered) showWorkspace(offered);
    showMain({ subjects, view, state, workspace, error });
    showCommit({}, canvas);
    showSide([], {});
  }
  document.querySelector("main").ariaBusy = "false";
}

/** Has the URL name its repository, since the next server may have been started in another. */
function pinned(workspace) {
  const { repo, asOf } = currentState();
  settle({ repo: repo ?? workspace.repo, asOf: asOf === workspace.branch ? undefined : asOf });
  answers.set(keyOf("workspace", {}), Promise.resolve(workspace));
  return currentState();
}

/** For the picker, which is the way out when the URL names a repository that the server does not have. */
function otherRepositories() {
  return data.ask("workspace", { repo: undefined, branch: undefined })
    .then(({ repos }) => ({ repos, repo: currentState().repo, branches: [] }), () => undefined);
}

/** The cards of the symbols that the URL names, for the boxes that show them. */
async function subjectsOf({ id, to }) {
  const cardOf = async (symbol) => symbol && (await ask("card", { symbol })).card;
  const [from, target] = await Promise.all([cardOf(id), cardOf(to)]);
  return { id: from, to: target };
}

function showMain({ scene, expansions, subjects, view, state, workspace, error }) {
  const { sel, selRoute, site, commit, ...picture } = state;
  showTabs(state, subjectOf(scene, state), data);
  const key = JSON.stringify(picture);
  if (error || key !== drawn.key || scene !== drawn.scene || workspace !== drawn.workspace) {
    if (workspace && workspace !== drawn.workspace) showWorkspace(workspace);
    if (workspace) showGraphAge(workspace);
    showDetour(state, workspace);
    const isTyping = document.activeElement.matches("#controls input:not([type=checkbox])");
    if (!isTyping || view !== drawn.view) refill(byId("controls"), workspace && view.controls({ state, scene, subjects, data, workspace }));
    showFilters(scene, state);
    document.body.classList.toggle("wide", !scene || Boolean(scene.unresolved));
    if (error) showMessage("This view cannot be shown", error.message);
    else if (scene) showScene({ scene, expansions, view, state }, canvas, actions);
    else showMessage(...view.prompt);
    const graph = JSON.stringify({ ...picture, limit: undefined, open: undefined });
    if (scene && (key !== drawn.key || scene.cards.length !== drawn.scene?.cards.length)) {
      canvas.frame({ anchor: state.open.at(-1) ?? scene.roots[0], showsNew: graph === drawn.graph });
    }
    document.title = [scene?.title, view.name, "EdgeHop"].filter(Boolean).join(" · ");
    drawn = { key, graph, scene, view, workspace };
  }
  canvas.markSelected(sel, site);
}

function showGraphAge({ stale, follows }) {
  fill(byId("stale"), stale && `This graph may be behind the code: ${stale}.`).hidden = !stale;
  if (stale) showFreshness("Stale", "changed", stale);
  else if (follows) showFreshness("Live", "added", "The view follows your edits.");
  else showFreshness("Snapshot", "", "This graph does not follow the files.");
}

function onFailure(error) {
  showFreshness("Offline", "removed", error.message);
  drawn.workspace = undefined; // so that all is asked for again once the server is back
}

function onVersion(workspace) {
  if (JSON.stringify(workspace) === JSON.stringify(drawn.workspace)) return;
  answers.clear();
  render();
}

fill(byId("search"), symbolPicker(data, {
  label: "Search",
  placeholder: "Search symbols, routes, files and projects  ( / )",
  onPick: openResult,
  onAll: (text) => openView("search", { text }),
}));
byId("zoom-in").onclick = () => canvas.zoomBy(1.25);
byId("zoom-out").onclick = () => canvas.zoomBy(0.8);
byId("fit").onclick = () => canvas.fit();
byId("show-help").onclick = () => byId("help").showModal();
setUpTheme(() => canvas.restyle());
setUpSplitter();
closeFiltersOnOutsidePress();
listenToKeyboard(canvas, actions);
onStateChange(render);
await render();
if (data.isLive) followEdits(data, onVersion, onFailure);
