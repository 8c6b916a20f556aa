// The first screen: into a game with strangers, back to one's own, or into a friend's.

import { call, NOBODY, peek, poll } from "../client.js";
import { h } from "../dom.js";
import { MyGames } from "../my-games.js";
import { attempt, dismissNotice, notify } from "../notice.js";
import { catalogue, chosenPreset, loadCatalogue, whyNotStarted } from "../options.js";
import { blockedIds, findMatch } from "../quick-match.js";
import { recall } from "../saved.js";
import { Refused } from "../sdk/index.js";
import { deadEnd } from "../views/dead-end.js";
import { joinPanel } from "../views/join-panel.js";
import { myGamesPanel, playNow, welcome } from "../views/welcome.js";

const LOBBIES_SHOWN = 8;
const REFRESH_MS = 4000;

export function homeScreen(_, signal) {
  const mine = new MyGames();
  const list = { isOpen: false, dismiss: (row) => attempt(() => mine.dismiss(row, signal)) };
  let lobbies = [];
  let queues;
  let refusal;
  let busy = false;

  function load() {
    refusal = null;
    const ask = async () => {
      [{ queues }] = await Promise.all([call("listQueues", {}, { ...NOBODY, signal }), loadCatalogue(signal)]);
      // Fetched while the player types their name. A failure is told when the screen is opened.
      import("./game.js").catch(() => {});
    };
    attempt(ask, (error) => (refusal = error));
  }

  async function listLobbies() {
    const { games = [], error } = await peek("listOpenGames", { pageSize: LOBBIES_SHOWN }, { ...NOBODY, signal });
    lobbies = games.filter(({ players }) => !players.some(({ personId }) => blockedIds().includes(personId)));
    return error instanceof Refused;
  }

  async function countWaiting() {
    if (queues?.length) queues = (await peek("listQueues", {}, { ...NOBODY, signal })).queues ?? queues;
  }

  async function start(match) {
    if (busy) return;
    busy = true;
    dismissNotice();
    const onRefusal = (error) => {
      busy = false;
      notify(whyNotStarted(error));
    };
    await attempt(() => findMatch(match, signal), onRefusal);
  }

  load();
  for (const look of [listLobbies, countWaiting, () => mine.refresh(signal)]) poll(look, REFRESH_MS, signal);

  return () => {
    if (refusal) return { content: deadEnd(refusal, { onRetry: load }) };
    if (!queues || !catalogue.presets.length) return {};
    const queue = queues.find(({ name }) => name === recall("queue")) ?? queues[0];
    const aside = h("div.ways-in", {}, myGamesPanel(mine.rows, list), joinPanel(lobbies, signal));
    const content = h("main.home", {}, welcome(), playNow(queues, queue, start, busy), aside);
    return { settings: settingsOf(queue), content };
  };
}

/** For the help. */
function settingsOf(queue) {
  const preset = chosenPreset(queue && queue.game.preset);
  return {
    placePoints: [],
    allowHints: true,
    ...queue?.game,
    preset: preset.name,
    rules: { ...preset.rules, ...queue?.game.rules },
  };
}
