// The first screen: back to a game, into someone else's, or a new one.

import { call, peek, poll } from "../client.js";
import { h } from "../dom.js";
import { MyGames } from "../my-games.js";
import { attempt, dismissNotice, notify } from "../notice.js";
import { loadCatalogue } from "../options.js";
import { inFormWords, Plan } from "../plan.js";
import { gameLink } from "../route.js";
import { remember, saveGame } from "../saved.js";
import { Refused } from "../sdk/index.js";
import { deadEnd } from "../views/dead-end.js";
import { joinPanel } from "../views/join-panel.js";
import { setupForm } from "../views/setup.js";
import { myGamesPanel, welcome } from "../views/welcome.js";

const LOBBIES_SHOWN = 8;
const REFRESH_MS = 4000;

export function homeScreen(signal) {
  const mine = new MyGames();
  let lobbies = [];
  let plan;
  let refusal;
  let busy = false;

  function load() {
    refusal = null;
    const makePlan = async () => {
      await loadCatalogue(signal);
      plan = new Plan();
    };
    attempt(makePlan, (error) => (refusal = error));
  }

  async function listLobbies(round) {
    if (round && document.hidden) return false;
    const { games, error } = await peek("listOpenGames", { pageSize: LOBBIES_SHOWN }, { signal });
    lobbies = games ?? [];
    return error instanceof Refused;
  }

  async function listMyGames(round) {
    // Older games seldom change, so they are asked about only once.
    if (!round || !document.hidden) await mine.refresh(round ? 3 : 15, signal);
  }

  async function start(name, request) {
    if (busy) return;
    busy = true;
    dismissNotice();
    remember("name", plan.name);
    remember("preset", plan.preset.name);
    const sitDown = async () => {
      const {
        game,
        hostToken,
        inviteCode,
        credentials,
        credential = credentials[0],
      } = await call(name, request, { signal });
      saveGame(game.gameId, { hostToken, inviteCode, credential, preset: game.preset });
      location.assign(gameLink(game.gameId));
    };
    await attempt(sitDown, (error) => {
      busy = false;
      notify(inFormWords(error));
    });
  }

  load();
  for (const look of [listLobbies, listMyGames]) poll(look, () => REFRESH_MS, signal);

  return () => {
    if (refusal) return { content: deadEnd(refusal, { onRetry: load }) };
    if (!plan) return {};
    const form = setupForm(plan, {
      busy,
      playNow: () => start("quickJoin", plan.quickRequest),
      create: () => start("createGame", plan.request),
    });
    const aside = h("div.ways-in", {}, myGamesPanel(mine.list), joinPanel(lobbies, plan, signal));
    const { preset, rules, targetPoints } = plan;
    const settings = { preset: preset.name, rules, targetPoints, placePoints: [], allowHints: true };
    return { settings, content: h("main.home", {}, welcome(), aside, form) };
  };
}
