// The repository and branch pickers, and the tabs of the views.

import { byId, element, fill, refill } from "./dom.js";
import { currentState, openView, viewAddress } from "./state.js";
import { VIEWS } from "./views.js";

const SYMBOL_VIEWS = ["symbol", "chain", "impact", "path", "history"];

export function showWorkspace({ repo, repos, branch, branches, currentBranch }) {
  const option = (value, text, selected) => element("option", { value, selected, title: value }, text);
  const hasNamesake = (name) => repos.filter((each) => each.name === name).length > 1;
  const offered = repos.some(({ key }) => key === repo) ? repos : [{ key: repo, name: repo }, ...repos];
  fill(byId("repo"), offered.map(({ key, name }) => option(key, hasNamesake(name) && key !== name ? `${name} (${key})` : name, key === repo)));
  fill(byId("branch"), [...new Set([branch, ...branches])].filter(Boolean).map((name) => option(name, name, name === branch)));
  byId("repo").onchange = ({ target }) => openView("map", { repo: target.value, branch: undefined });
  // The checked-out branch stays out of the URL, so that the viewer follows a checkout.
  byId("branch").onchange = ({ target }) => {
    const { view, id, to, route, text } = currentState();
    openView(view, { id, to, route, text, branch: target.value === currentBranch ? undefined : target.value });
  };
}

/** `subject` goes along to the views that take a symbol. */
export function showTabs(state, subject, data) {
  const offered = Object.entries(VIEWS).filter(([, view]) => !view.hasNoTab && (data.isLive || !view.needsServer));
  const tabs = offered.map(([key, view]) =>
    element("a", {
      href: viewAddress(key, SYMBOL_VIEWS.includes(key) && subject.id ? subject : {}),
      "aria-current": key === state.view ? "page" : undefined,
    }, view.name));
  refill(byId("views"), tabs);
  document.querySelector(".brand").href = viewAddress("map");
}

/** Says so while a symbol is shown from another graph than the branch's, as a removed one is. */
export function showDetour({ asOf }, workspace) {
  const back = workspace && element("a", { href: viewAddress("map") }, `Back to ${workspace.branch}`);
  const name = asOf?.replace(/\b([0-9a-f]{12})[0-9a-f]+(:history)?/g, "$1");
  fill(byId("detour"), asOf && ["This is the code as of ", element("code", {}, name), ". ", back]).hidden = !asOf;
}
