// Setting up a table of one's own.

import { call } from "../client.js";
import { h } from "../dom.js";
import { attempt, dismissNotice, notify } from "../notice.js";
import { loadCatalogue } from "../options.js";
import { inFormWords, Plan } from "../plan.js";
import { gameLink } from "../route.js";
import { remember } from "../saved.js";
import { deadEnd } from "../views/dead-end.js";
import { setupForm } from "../views/setup.js";

export function setupScreen(_, signal) {
  let plan;
  let refusal;
  let busy = false;

  function load() {
    refusal = null;
    const makePlan = async () => {
      await loadCatalogue(signal);
      plan = new Plan();
      import("./game.js").catch(() => {});
    };
    attempt(makePlan, (error) => (refusal = error));
  }

  async function create() {
    if (busy) return;
    busy = true;
    dismissNotice();
    remember("preset", plan.preset.name);
    const open = async () =>
      location.replace(gameLink((await call("createGame", plan.request, { signal })).game.gameId));
    await attempt(open, (error) => {
      busy = false;
      notify(inFormWords(error));
    });
  }

  load();

  return () => {
    if (refusal) return { content: deadEnd(refusal, { onRetry: load }) };
    if (!plan) return {};
    const { preset, rules, targetPoints } = plan;
    const settings = { preset: preset.name, rules, targetPoints, placePoints: [], allowHints: true };
    return { settings, content: h("main", {}, setupForm(plan, create, busy)) };
  };
}
