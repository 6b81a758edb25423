// The History view: the last commits, played over a map or a symbol's neighbourhood.

import { choice, symbolChoice } from "./controls.js";
import { element } from "./dom.js";
import { pairOf, Reel } from "./reel.js";
import { shortId, Slider } from "./slider.js";
import { adjust } from "./state.js";
import { bundled, filtersOf } from "./visible.js";

const COUNTS = [10, 25, 50, 100, 200, 500];
const USUAL_COUNT = 50;
const GROUPINGS = { system: "System", projects: "Projects", communities: "Communities" };
const SIGNS = { added: "+", removed: "−", changed: "Δ" };
const REELS_KEPT = 4;
const PREPARING = {
  title: "Preparing the commits",
  empty: "Each is indexed once, from the one after it. The other views answer meanwhile.",
  cards: [], links: [], roots: [], flow: [],
};

const reels = new Map();
let slider;
let playing; // the reel of the view on screen

const VIEW = { name: "History", needsServer: true, scene: sceneOfAllCommits, controls };
const OVER_SYMBOL = { ...VIEW, limit: 24 };
const OVER_MAP = { ...VIEW, limit: 30, weighted: true };

export const historyView = { ...VIEW, looks: ({ id }) => (id ? OVER_SYMBOL : OVER_MAP) };

function controls(context) {
  const { state, scene } = context;
  const over = (by) => adjust({ by, id: undefined, sel: undefined, site: undefined, limit: undefined });
  const buttons = Object.entries(GROUPINGS).map(([by, text]) =>
    element("button", { "aria-pressed": String(!state.id && by === scene?.reel?.grouping), onclick: () => over(by) }, text));
  return [
    element("div.segments", { role: "group", "aria-label": "Play over" }, buttons),
    symbolChoice("Symbol", "id", context),
    choice("Commits", "count", state.count ?? USUAL_COUNT, COUNTS),
  ];
}

/** `render` is called again once the frames are there. */
async function sceneOfAllCommits({ state, ask, data, render }) {
  const count = state.count ?? USUAL_COUNT;
  const present = await (state.id ? ask("neighbours", { symbol: state.id }) : ask("map", { by: state.by }));
  if (present.unresolved || present.empty) return present;
  const subject = state.id ? { symbol: present.roots[0] } : { by: present.grouping };
  const { commits } = await ask("timeline", { count });
  const run = { tip: commits.at(-1).id, count };
  const key = JSON.stringify([state.repo, run, subject]);
  const where = { repo: state.repo, branch: state.asOf ?? state.branch };
  const reel = reels.get(key) ?? new Reel((question, parameters) => data.ask(question, { ...where, ...parameters }), run, subject);
  reels.delete(key);
  reels.set(key, Object.assign(reel, { grouping: present.grouping, total: commits.length }));
  if (reels.size > REELS_KEPT) reels.delete(reels.keys().next().value);
  if (reel.scene && !reel.frames.length) {
    reels.delete(key); // so that the next visit tries again
    throw new Error(`The commits could not be prepared: ${reel.failure}`);
  }
  return Object.assign(reel.scene ?? { ...PREPARING }, { reel, render });
}

/** Has the drawn scene show the URL's commit. Returns what the side panel is to go by instead; in other views, nothing. */
export function showCommit({ scene, state, ask }, canvas) {
  const reel = scene?.reel;
  playing = reel;
  if (!reel || (scene === reel.scene && scene.empty)) {
    slider?.hide();
    return {};
  }
  slider ??= new Slider();
  if (scene !== reel.scene) {
    prepare(reel, scene.render);
    return { scene: undefined };
  }
  const { frames } = reel;
  const named = frames.findIndex(({ commit }) => state.commit && commit.id.startsWith(state.commit));
  const position = named < 0 ? frames.length - 1 : named;
  const frame = frames[position];
  const filters = filtersOf(state);
  slider.show(frames.map(({ commit }) => commit), position, frames.map(isEventful));
  canvas.recast({
    cardFor: (slot) => frame.cards.get(slot),
    badgeFor: (card) => badge(frame.tallies[card.id]),
    lineFor: (drawn) => lineOf(drawn, frame.links.get(pairOf(drawn))?.filter(filters.allowsLink)),
  });
  canvas.markSelected(frame.slotOf.get(state.sel), state.site);
  const notes = [
    state.commit && named < 0 && `The commit \`${state.commit}\` is not among these ${frames.length}, so the last is shown.`,
    reel.failure && `Only ${frames.length} of ${reel.total} commits are played: ${reel.failure}.`,
  ];
  // A map's line is of groups as this view has them, and not as the commit's own graph would.
  const sitesAsked = ({ source, target }) => {
    const isGone = frame.links.get(pairOf({ source, target }))?.every(({ mark }) => mark === "removed");
    return ask("frame-sites", { commit: frame.commit.id, source, target, before: isGone });
  };
  return {
    scene: summaryOf(frame, notes.filter(Boolean)),
    ask: (question, parameters) => (question === "sites" ? sitesAsked(parameters) : ask(question, parameters)),
  };
}

async function prepare(reel, render) {
  slider.showProgress(reel.frames.length, reel.total);
  await reel.load((done, total) => {
    if (playing === reel) slider.showProgress(done, total);
    return playing === reel;
  });
  if (playing === reel && reel.scene) render();
}

const isEventful = ({ scene }) => scene.cards.some(({ mark }) => mark) || scene.links.some(({ mark }) => mark);

/** A line stands for several links, and has changed if only some of them came or went. */
function lineOf({ look }, links = []) {
  const marks = new Set(links.map(({ mark }) => mark));
  const [line] = bundled(links);
  return line && { ...line, look, mark: marks.size > 1 ? "changed" : line.mark };
}

function badge(tally) {
  const parts = Object.entries(SIGNS).filter(([mark]) => tally?.[mark]).map(([mark, sign]) => element(`span.${mark}`, {}, `${sign}${tally[mark]}`));
  return parts.length ? element("span.tally", { title: "Symbols added, removed and edited" }, parts) : undefined;
}

function summaryOf({ commit, scene }, notes) {
  const listed = (scene.lists ?? []).flatMap(({ entries }) => entries.map(({ card }) => card));
  const drawn = new Set(scene.cards.map(({ id }) => id));
  const isQuiet = Object.values(scene.figures ?? { none: 1 }).every((figure) => !figure);
  return {
    ...scene,
    title: commit.subject,
    // The picture's leads and loose ends would push the commit's changes out of sight.
    leads: [],
    certain: undefined,
    unattributed: [],
    cards: [...scene.cards.map((card) => ({ ...card, unfollowed: 0 })), ...listed.filter(({ id }) => !drawn.has(id))],
    remarks: [
      `${commit.date.slice(0, 10)} · ${shortId(commit)} · ${commit.author}`,
      ...(scene.remarks ?? []),
      ...(isQuiet ? ["It changed no symbol."] : []),
    ],
    notes: [...notes, ...(scene.notes ?? [])],
    details: undefined,
  };
}
