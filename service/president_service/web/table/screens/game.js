// One game's screen: the invitation, the lobby or the table, as the game and this browser's keys have it.

import { h, redraw } from "../dom.js";
import { t } from "../i18n.js";
import { recall } from "../saved.js";
import { Sitting } from "../sitting.js";
import { deadEnd } from "../views/dead-end.js";
import { dock } from "../views/dock.js";
import { felt } from "../views/felt.js";
import { invitation } from "../views/invitation.js";
import { lobby } from "../views/lobby.js";
import { announcer, log } from "../views/log.js";
import { scores } from "../views/scores.js";
import { tableMenu } from "../views/table-menu.js";

export function gameScreen({ gameId, inviteCode }, signal) {
  const sitting = new Sitting(gameId, signal);
  const form = { name: recall("name") ?? "", bot: "BOT_LEVEL_HEURISTIC", inviteCode };
  const clock = setInterval(() => sitting.game?.turn?.deadline && redraw(), 500);
  signal.addEventListener("abort", () => clearInterval(clock));

  return () => {
    const { game, refusal, keys } = sitting;
    if (keys.credential) form.inviteCode = "";
    // A game that allows no spectators is hidden from a guest until they have joined it.
    const hidden = refusal?.reason === "NOT_ALLOWED";
    if (hidden ? form.inviteCode || sitting.isHost : form.inviteCode && game && !refusal) {
      return { game, content: invitation(sitting, form) };
    }
    if (refusal) return { content: deadEnd(refusal, refusal.reason === "BAD_CREDENTIAL" && (() => sitting.watch())) };
    if (!game) return {};
    if (game.status === "GAME_STATUS_WAITING") return { game, content: lobby(sitting, form) };
    return { game, title: sitting.isMyTurn && t("prompt.yourTurn"), content: table(sitting) };
  };
}

function table(sitting) {
  const { game } = sitting;
  return h(
    "main.table",
    { "data-sequence": game.sequence, "data-phase": game.phase },
    h("div.play-area", {}, felt(sitting), dock(sitting)),
    h("aside.panels", {}, scores(sitting), log(sitting), tableMenu(sitting)),
    announcer(sitting),
  );
}
