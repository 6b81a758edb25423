// The data source that asks `edgehop serve`. `snapshot.js` is its counterpart in a standalone file.

import { currentState } from "./state.js";

export const server = {
  isLive: true,

  async ask(question, parameters = {}) {
    const state = currentState();
    const [repo, branch] = [state.repo, question === "workspace" ? state.branch : (state.asOf ?? state.branch)];
    const given = Object.entries({ repo, branch, ...parameters }).filter(([, value]) => value !== undefined);
    const response = await fetch(`api/viewer/${question}?${new URLSearchParams(given)}`).catch(() => {
      throw new Error("The server does not answer. Is `edgehop serve` still running?");
    });
    const body = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
    if (body.error) throw new Error(body.error);
    return body;
  },
};
