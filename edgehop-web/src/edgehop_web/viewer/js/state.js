// All that the viewer shows follows from the URL's fragment, so any view can be linked to and Back works.

const LISTS = ["open", "hide"];
const KEPT_ACROSS_VIEWS = ["repo", "branch", "hide", "ambiguous"];
const listeners = [];

export function currentState() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const state = { view: "map", ...Object.fromEntries(parameters) };
  for (const name of LISTS) state[name] = parameters.getAll(name);
  return state;
}

function addressOf(state) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(state)) {
    for (const each of [value].flat()) if (each) parameters.append(name, each);
  }
  return `#${parameters}`;
}

/** The address of another view of the same branch, under the same filters. */
export function viewAddress(view, settings = {}) {
  const state = currentState();
  return addressOf({ view, ...Object.fromEntries(KEPT_ACROSS_VIEWS.map((name) => [name, state[name]])), ...settings });
}

export function openView(view, settings) {
  go(viewAddress(view, settings), "pushState");
}

/** Changes the present view. Small steps, such as typing, replace the history's entry. */
export function adjust(changes, { remember = true } = {}) {
  go(addressOf({ ...currentState(), ...changes }), remember ? "pushState" : "replaceState");
}

/** Corrects the URL to say what is already shown. */
export function settle(changes) {
  const state = currentState();
  const differs = Object.entries(changes).some(([name, value]) => state[name] !== value);
  if (differs) history.replaceState(history.state, "", addressOf({ ...state, ...changes }));
}

export function toggled(list, item) {
  return list.includes(item) ? list.filter((each) => each !== item) : [...list, item];
}

export function onStateChange(listener) {
  listeners.push(listener);
  addEventListener("popstate", listener);
}

function go(address, method) {
  if (address === addressOf(currentState())) return;
  history[method](null, "", address);
  listeners.forEach((listener) => listener());
}
