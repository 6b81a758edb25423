// The two sides of the Compare view, each a branch, a tag or any revision that is typed.

import { element, fill } from "./dom.js";
import { adjust } from "./state.js";

const TRUNKS = ["main", "master"];
const TYPED = " "; // no revision is called so

/** By default, from the trunk to the branch in view; with no other branch, from its last commit. */
export function comparison(state, { branch, branches, revisions }) {
  const others = [...TRUNKS, ...branches].filter((name) => branches.includes(name) && name !== (state.head ?? branch));
  const base = state.base ?? others[0] ?? revisions.Commits?.[0];
  const head = state.head ?? [branch, ...branches].find((name) => name !== base) ?? branch;
  return { base, head };
}

export function revisionChoice(label, name, state, workspace) {
  const current = comparison(state, workspace)[name];
  const groups = { Branches: workspace.branches, ...workspace.revisions };
  const isListed = Object.values(groups).some((names) => names.includes(current));
  const option = (value) => element("option", { value, selected: value === current }, value);
  const choose = (value) => adjust({ ...comparison(state, workspace), open: [], sel: undefined, limit: undefined, [name]: value });
  const onchange = ({ target }) => {
    if (target.value !== TYPED) choose(target.value);
    else fill(holder, label, field).lastChild.focus();
  };
  const onkeydown = ({ key, target }) => {
    if (key !== "Enter" || !target.value.trim()) return;
    const typed = target.value.trim();
    target.blur();
    choose(typed);
  };
  const onblur = () => {
    select.value = current;
    setTimeout(() => fill(holder, label, select));
  };
  const field = element("input", { "aria-label": label, placeholder: "HEAD~3, or a commit", spellcheck: false, onkeydown, onblur });
  const select = element("select.revision", { "aria-label": label, onchange },
    current && !isListed && option(current),
    Object.entries(groups).map(([title, names]) => names.length && element("optgroup", { label: title }, names.map(option))),
    workspace.revisions.Commits && element("option", { value: TYPED }, "Another revision…"));
  const holder = element("label", {}, label, select);
  return holder;
}
