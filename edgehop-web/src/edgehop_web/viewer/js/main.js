// Starts the viewer, and keeps the page in step with the URL and the graph.

import { Canvas } from "./canvas.js";
import { byId, fill, refill } from "./dom.js";
import { closeFiltersOnOutsidePress, showFilters } from "./filters.js";
import { followEdits } from "./follow.js";
import { showFreshness } from "./footer.js";
import { openSymbol, showTabs, showWorkspace } from "./header.js";
import { groupInspector, symbolInspector } from "./inspector.js";
import { listenToKeyboard } from "./keyboard.js";
import { symbolPicker } from "./picker.js";
import { setUpSplitter, setUpTheme } from "./preferences.js";
import { server } from "./server.js";
import { snapshot } from "./snapshot.js";
import { showMessage, showScene } from "./stage.js";
import { adjust, currentState, onStateChange, openView, toggled } from "./state.js";
import { summary } from "./summary.js";
import { VIEWS } from "./views.js";
import { filtersOf } from "./visible.js";
import { declareEdgeTypes } from "./vocabulary.js";

const data = byId("snapshot") ? snapshot(JSON.parse(byId("snapshot").textContent)) : server;
const actions = {
  select: (id) => adjust({ sel: id, site: undefined }, { remember: false }),
  showSite: (link) => link.lines?.length && adjust({ sel: link.source, site: link.target }, { remember: false }),
  expand: (id) => adjust({ open: toggled(currentState().open, id) }),
  open: (card) => card.kind === "Group"
    ? openView("map", { by: currentState().by, group: card.id })
    : openView("symbol", { id: card.id, ...(card.branch && { branch: card.branch }) }),
};
const canvas = new Canvas(byId("canvas"), actions);

const ANSWERS_KEPT = 60;
const answers = new Map(); // until the graph changes
let drawn = {}; // what is on screen, so that selecting a card does not lay the graph out again
let latestRender = 0;

function ask(question, parameters = {}) {
  const { repo, branch } = currentState();
  const key = JSON.stringify([repo, branch, question, parameters]);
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
  const state = currentState();
  const view = Object.hasOwn(VIEWS, state.view) ? VIEWS[state.view] : VIEWS.map;
  document.querySelector("main").ariaBusy = "true";
  let workspace, scene;
  try {
    workspace = await ask("workspace");
    declareEdgeTypes(workspace.edgeTypes);
    const question = view.question(state, workspace);
    const neighbourhoods = state.open.map((symbol) => ask("neighbours", { symbol }));
    const [answer, ...expansions] = await Promise.all([question && ask(...question), ...neighbourhoods]);
    if (!isLatest()) return;
    scene = answer || undefined;
    showMain({ scene, expansions, view, state, workspace });
    const side = await sidePanel(scene, state);
    if (!isLatest()) return;
    fill(byId("side"), side);
    if (drawn.selected !== state.sel) byId("side").scrollTop = 0;
    drawn.selected = state.sel;
  } catch (error) {
    if (!isLatest()) return;
    if (error instanceof TypeError) reportError(error); // a fault of the viewer's own, not the server's answer
    showMain({ view, state, workspace, error });
    fill(byId("side"));
  }
  document.querySelector("main").ariaBusy = "false";
}

function showMain({ scene, expansions, view, state, workspace, error }) {
  const { sel, site, ...picture } = state;
  const selected = scene?.cards.find((card) => card.id === sel);
  showTabs(state, selected?.kind === "Group" ? state.id : (sel ?? state.id), data);
  const key = JSON.stringify(picture);
  if (error || key !== drawn.key || scene !== drawn.scene || workspace !== drawn.workspace) {
    if (workspace && workspace !== drawn.workspace) showWorkspace(workspace);
    if (workspace) showGraphAge(workspace);
    const isTyping = document.activeElement.matches("#controls input:not([type=checkbox])");
    if (!isTyping || view !== drawn.view) refill(byId("controls"), workspace && view.controls({ state, scene, data, workspace }));
    showFilters(scene, state);
    if (error) showMessage("This view cannot be shown", error.message);
    else if (scene) showScene({ scene, expansions, view, state }, canvas, actions);
    else showMessage(...view.prompt);
    if (scene && (key !== drawn.key || scene.cards.length !== drawn.scene?.cards.length)) {
      canvas.fit(state.open.at(-1) ?? scene.roots[0]);
    }
    document.title = [scene?.title, view.name, "EdgeHop"].filter(Boolean).join(" · ");
    drawn = { ...drawn, key, scene, view, workspace };
  }
  canvas.markSelected(sel);
}

async function sidePanel(scene, state) {
  const symbol = state.sel ?? (scene?.details && scene.roots[0]); // a neighbourhood has nothing else to say
  if (!scene || !symbol) return scene ? summary(scene, actions) : [];
  const card = scene.cards.find((each) => each.id === symbol);
  const context = { data, actions, filters: filtersOf(state), where: card?.branch ? { branch: card.branch } : {} };
  if (card?.kind === "Group") return groupInspector(card, scene, context);
  const neighbourhood = await ask("neighbours", { symbol, ...context.where });
  if (neighbourhood.unresolved) return summary(scene, actions); // an edit took it away
  const site = neighbourhood.links.find((link) => link.source === symbol && link.target === state.site && link.lines);
  return symbolInspector(neighbourhood, site, context);
}

function showGraphAge({ stale, follows }) {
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

fill(byId("search"), symbolPicker(data, { label: "Search", placeholder: "Search symbols  ( / )", onPick: openSymbol }));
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
