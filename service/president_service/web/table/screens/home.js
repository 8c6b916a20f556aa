// The first screen: sets up a new game, and links to unfinished ones.

import { call, newRequestId } from "../api.js";
import { h } from "../dom.js";
import { attempt, dismissNotice, notify } from "../notice.js";
import { gameLink } from "../route.js";
import { recall, remember, saveGame } from "../saved.js";
import { deadEnd } from "../views/dead-end.js";
import { fitSeats, setupForm } from "../views/setup.js";
import { welcome } from "../views/welcome.js";

export function homeScreen(signal) {
  const setup = {
    name: recall("name") ?? "",
    preset: null,
    rules: {},
    friends: 0,
    bots: 3,
    bot: "BOT_LEVEL_HEURISTIC",
    dealCount: 3,
    turnSeconds: 0,
    botDelay: "1s",
    allowSpectators: true,
    busy: false,
  };
  let presets;
  let refusal;

  attempt(
    async () => {
      ({ presets } = await call("presets", { signal }));
      setup.preset = presets.find(({ name }) => name === recall("preset")) ?? presets[0];
      fitSeats(setup);
    },
    (reason) => (refusal = reason),
  );

  async function create() {
    if (setup.busy) return;
    setup.busy = true;
    dismissNotice();
    remember("name", setup.name);
    remember("preset", setup.preset.name);
    await attempt(
      async () => {
        const { game, hostToken, inviteCode, credentials } = await call("games", { body: request(setup), signal });
        saveGame(game.gameId, { hostToken, inviteCode, credential: credentials[0], preset: game.preset });
        location.assign(gameLink(game.gameId));
      },
      (refused) => {
        setup.busy = false;
        const wantsKey = refused.status === "UNAUTHENTICATED" || refused.status === "PERMISSION_DENIED";
        notify(wantsKey ? { reason: "KEY_WANTED" } : refused);
      },
    );
  }

  return () => {
    if (refusal) return { content: deadEnd(refusal) };
    return { content: presets && h("main.home", {}, welcome(), setupForm(presets, setup, create)) };
  };
}

function request({ name, preset, rules, friends, bots, bot, dealCount, turnSeconds, botDelay, allowSpectators }) {
  return {
    preset: preset.name,
    rules,
    // Friends get open seats, not names: whoever names a player is handed that player's token.
    players: [{ name: name.trim() }, ...Array(friends).fill({}), ...Array(bots).fill({ bot })],
    dealCount,
    turnTimeout: turnSeconds ? `${turnSeconds}s` : undefined,
    botDelay,
    allowSpectators,
    requestId: newRequestId(),
  };
}
