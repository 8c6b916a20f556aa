// One game's screen: the invitation, the lobby or the table, depending on the link and the game.

import { NOBODY, peek } from "../client.js";
import { h, redraw } from "../dom.js";
import { t } from "../i18n.js";
import { attempt } from "../notice.js";
import { loadCatalogue } from "../options.js";
import { gameLink, showAddress } from "../route.js";
import { Session } from "../session.js";
import { deadEnd } from "../views/dead-end.js";
import { dock } from "../views/dock.js";
import { ending } from "../views/ending.js";
import { felt } from "../views/felt.js";
import { arrival, invitation } from "../views/invitation.js";
import { lobby } from "../views/lobby.js";
import { announcer, log } from "../views/log.js";
import { isOver, isWaiting } from "../views/player.js";
import { reminder } from "../views/prompt.js";
import { scores } from "../views/scores.js";
import { tableMenu } from "../views/table-menu.js";

export function gameScreen({ gameId, ...link }, signal) {
  const session = new Session(gameId, signal);
  /** The state of the visit: its link, the choices in its forms, and any refusal. */
  const visit = { ...link, partyCode: link.inviteCode, refusal: null };
  const countdown = setInterval(() => hasCountdown(session) && redraw(), 500);
  signal.addEventListener("abort", () => clearInterval(countdown));
  attempt(
    () => loadCatalogue(signal),
    () => {},
  );

  /** The server's answer about the link's invite code, which shows a game that allows no spectators too. */
  let invite;
  let asked;
  function checkInvite() {
    if (!visit.inviteCode || session.game?.listed) return {};
    asked ??= peek("getInvite", { inviteCode: visit.inviteCode }, { ...NOBODY, signal }).then((answer) => {
      const isRevoked = answer.game ? answer.game.gameId !== gameId : answer.error.reason === "GAME_NOT_FOUND";
      invite = { preview: answer.game, isRevoked };
      redraw();
    });
    return invite;
  }

  return () => {
    const { refusal, isHost, lost, wayBack } = session;
    const game = refusal ? null : session.game;
    if (game && (game.you || session.promised)) Object.assign(visit, { inviteCode: undefined, seatToken: "" });
    const code =
      game && isWaiting(game) && !game.seatsReserved && (game.partySize ? visit.partyCode : session.inviteCode);
    // The address bar holds the invitation while seats are open, since that is what people copy.
    if (game && !visit.seatToken) showAddress(gameLink(gameId, { invite: code || visit.inviteCode }));

    if (refusal && refusal.reason !== "NOT_ALLOWED")
      return { content: deadEnd(refusal, { onRetry: () => session.restart() }) };
    if (!game && !refusal) return {};
    if (visit.seatToken) return { game, content: arrival(session, visit) };
    if (game && isOver(game) && !game.dealNumber)
      return { game, content: deadEnd({ reason: "NEVER_STARTED", detail: `end.${game.endReason}` }) };
    if (visit.inviteCode !== undefined && !(isHost && game && isWaiting(game))) {
      const { preview, isRevoked } = checkInvite() ?? { isRevoked: null };
      const seen = game ?? preview;
      return isRevoked === null ? {} : { game: seen, content: invitation(session, visit, seen, isRevoked) };
    }
    if (refusal) return { content: deadEnd({ reason: lost?.cause ?? "NO_SPECTATORS" }, { onTakeSeat: wayBack }) };
    if (isWaiting(game)) return { game, content: lobby(session, visit, code) };
    const title = session.turn.isMine && t("prompt.yourTurn");
    const menu = () => tableMenu(session);
    return {
      game,
      menu,
      title,
      content: table(session),
      reminder: !isOver(game) && session.me && (() => reminder(session)),
    };
  };
}

const hasCountdown = ({ game, next }) => game && (game.turn?.deadline || isWaiting(next?.game ?? game));

function table(session) {
  const { game } = session;
  return h(
    "main.table",
    { "data-sequence": game.sequence, "data-phase": game.phase },
    h("div.play-area", {}, isOver(game) ? ending(session) : [felt(session), dock(session)]),
    h("div.panels", {}, scores(session), log(session)),
    announcer(session),
  );
}
