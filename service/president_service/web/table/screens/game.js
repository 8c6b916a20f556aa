// One game's screen: the invitation, the lobby or the table, depending on the game and this browser's credentials.

import { h, redraw } from "../dom.js";
import { t } from "../i18n.js";
import { recall } from "../saved.js";
import { Session } from "../session.js";
import { deadEnd } from "../views/dead-end.js";
import { dock } from "../views/dock.js";
import { felt } from "../views/felt.js";
import { invitation } from "../views/invitation.js";
import { lobby } from "../views/lobby.js";
import { announcer, log } from "../views/log.js";
import { scores } from "../views/scores.js";
import { tableMenu } from "../views/table-menu.js";

export function gameScreen({ gameId, inviteCode }, signal) {
  const session = new Session(gameId, signal);
  const form = { name: recall("name") ?? "", bot: "BOT_LEVEL_HEURISTIC", inviteCode };
  const clock = setInterval(() => session.game?.turn?.deadline && redraw(), 500);
  signal.addEventListener("abort", () => clearInterval(clock));

  return () => {
    const { game, refusal, keys } = session;
    if (keys.credential) form.inviteCode = "";
    // A game that allows no spectators is hidden from a guest until they have joined it.
    const hidden = refusal?.reason === "NOT_ALLOWED";
    if (hidden ? form.inviteCode || session.isHost : form.inviteCode && game && !refusal) {
      return { game, content: invitation(session, form) };
    }
    if (refusal) return { content: deadEnd(refusal, refusal.reason === "BAD_CREDENTIAL" && (() => session.watch())) };
    if (!game) return {};
    if (game.status === "GAME_STATUS_WAITING") return { game, content: lobby(session, form) };
    return { game, title: session.isMyTurn && t("prompt.yourTurn"), content: table(session) };
  };
}

function table(session) {
  const { game } = session;
  return h(
    "main.table",
    { "data-sequence": game.sequence, "data-phase": game.phase },
    h("div.play-area", {}, felt(session), dock(session)),
    h("aside.panels", {}, scores(session), log(session), tableMenu(session)),
    announcer(session),
  );
}
