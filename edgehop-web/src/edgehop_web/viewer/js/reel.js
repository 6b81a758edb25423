// The frames of a run of commits, and the one scene that holds them all.
//
// That scene is laid out once, and a step only changes what its cards and lines say, so nothing moves. Each card has a
// slot there: the id that it has in the newest frame that holds it.

import { groupBy } from "./dom.js";

const POLL_PAUSE = 500;

export const pairOf = ({ source, target }) => JSON.stringify([source, target]);

export class Reel {
  frames = []; // the oldest first
  scene; // once all that can be loaded is
  failure;
  #ask;
  #run;
  #subject;
  #slots = new Map();
  #isLoading = false;

  /** `ask(question, parameters)` asks the server afresh. `run` is `{ tip, count }`, and `subject` is `{ by }` or `{ symbol }`. */
  constructor(ask, run, subject) {
    this.#ask = ask;
    this.#subject = subject;
    this.#run = run;
  }

  /** Takes each frame as soon as its commit is prepared, the newest first, for as long as `onProgress` returns true. */
  async load(onProgress) {
    if (this.#isLoading || this.scene) return;
    this.#isLoading = true;
    try {
      for (let isComplete = false; !isComplete; ) {
        const { commits, prepared, failure } = await this.#ask("timeline", this.#run);
        while (this.frames.length < prepared) {
          if (!onProgress(this.frames.length, commits.length)) return;
          await this.#loadFrame(commits.at(-1 - this.frames.length));
        }
        this.failure = failure;
        isComplete = Boolean(failure) || this.frames.length >= commits.length;
        if (!onProgress(this.frames.length, commits.length)) return;
        if (!isComplete) await new Promise((resolve) => { setTimeout(resolve, POLL_PAUSE); });
      }
      this.scene = union(this.frames);
    } catch (error) {
      this.failure = error.message;
      this.scene = union(this.frames);
    } finally {
      this.#isLoading = false;
    }
  }

  async #loadFrame(commit) {
    const { scene, tallies, formerly } = await this.#ask("frame", { commit: commit.id, ...this.#subject });
    const slotOf = (id) => this.#slots.get(id) ?? id;
    const links = scene.links.map((link) => ({ ...link, source: slotOf(link.source), target: slotOf(link.target) }));
    const cards = new Map(scene.cards.map((card) => [slotOf(card.id), card]));
    const slots = new Map(scene.cards.map(({ id }) => [id, slotOf(id)]));
    this.frames.unshift({ commit, scene, tallies, cards, slotOf: slots, links: groupBy(links, pairOf), roots: scene.roots.map(slotOf) });
    for (const [id, former] of Object.entries(formerly)) this.#slots.set(former, slotOf(id));
    const { symbol } = this.#subject;
    if (Object.hasOwn(formerly, symbol)) this.#subject = { symbol: formerly[symbol] };
  }
}

/** What some commit changed comes first, so that it is not what a crowded picture leaves out. */
function union(frames) {
  const newest = frames.findLast((frame) => frame.cards.size);
  if (!newest) return { title: "Nothing to play", cards: [], links: [], roots: [], flow: [], empty: "None of these commits has it." };
  const [cards, links] = [new Map(), new Map()];
  const [marked, rewired] = [new Set(), new Set()];
  for (const frame of frames.toReversed()) {
    for (const [slot, card] of frame.cards) {
      const isCurrent = frame === frames.at(-1) && card.mark !== "removed"; // then other views show it on the branch
      if (!cards.has(slot)) cards.set(slot, { ...card, id: slot, mark: undefined, branch: isCurrent ? undefined : card.branch });
      if (card.mark) marked.add(slot);
    }
    for (const [pair, parallel] of frame.links) {
      for (const link of parallel) {
        const key = `${pair} ${link.type} ${link.trust}`;
        if (!links.has(key)) links.set(key, { ...link, mark: undefined });
      }
      if (parallel.every(({ mark }) => mark === "added") || parallel.every(({ mark }) => mark === "removed")) rewired.add(pair);
    }
  }
  for (const link of links.values()) link.isEssential = rewired.has(pairOf(link));
  const isEventful = (link) => link.isEssential || [link.source, link.target].some((end) => marked.has(end) && !newest.roots.includes(end));
  return {
    ...newest.scene,
    cards: [...cards.values()].map((card) => ({ ...card, isEventful: marked.has(card.id) })).sort((a, b) => b.isEventful - a.isEventful),
    links: [...links.values()].sort((a, b) => isEventful(b) - isEventful(a)),
    roots: newest.roots,
    leading: newest.scene.leading && new Set([...marked, ...[...newest.cards.keys()].slice(0, newest.scene.leading)]).size,
  };
}
