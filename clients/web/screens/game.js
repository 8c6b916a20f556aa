// One game's screen: the invitation, the lobby or the table, depending on the link, the game and the saved keys.

import { peek } from "../client.js";
import { h, redraw } from "../dom.js";
import { t } from "../i18n.js";
import { attempt } from "../notice.js";
import { loadCatalogue } from "../options.js";
import { gameLink, showAddress } from "../route.js";
import { recall } from "../saved.js";
import { Session } from "../session.js";
import { deadEnd } from "../views/dead-end.js";
import { dock } from "../views/dock.js";
import { ending } from "../views/ending.js";
import { felt } from "../views/felt.js";
import { arrival, invitation } from "../views/invitation.js";
import { lobby } from "../views/lobby.js";
import { announcer, log } from "../views/log.js";
import { scores } from "../views/scores.js";
import { isOver, isWaiting } from "../watch.js";

export function gameScreen({ gameId, ...link }, signal) {
  const session = new Session(gameId, signal);
  /** The state of a visitor who has no seat: their link, what they have typed, and any refusal. */
  const guest = { ...link, name: recall("name") ?? "", bot: "BOT_LEVEL_HEURISTIC", refusal: null };
  const countdown = setInterval(() => hasCountdown(session) && redraw(), 500);
  signal.addEventListener("abort", () => clearInterval(countdown));
  attempt(
    () => loadCatalogue(signal),
    () => {},
  );

  if (!session.keys.gameId && !link.inviteCode) session.claimRematchSeat();

  /** What an invitation shows of a game that allows no spectators: undefined until the server has answered. */
  let preview;
  let asked;
  function askForPreview() {
    if (!guest.inviteCode) return null;
    asked ??= peek("getInvite", { inviteCode: guest.inviteCode }, { signal }).then(({ game = null }) => {
      preview = game;
      redraw();
    });
    return preview;
  }

  return () => {
    const { game, refusal, keys, isHost } = session;
    if (keys.credential && game) Object.assign(guest, { inviteCode: undefined, seatToken: "" });
    // A host's address bar holds the invitation while seats are open, since that is what people copy.
    const invite = isHost && game && isWaiting(game) && !game.seatsReserved ? keys.inviteCode : guest.inviteCode;
    if (game && !guest.seatToken) showAddress(gameLink(gameId, { invite }));

    const isHidden = refusal?.reason === "NOT_ALLOWED" || refusal?.reason === "BAD_CREDENTIAL";
    if (refusal && !isHidden) return { content: deadEnd(refusal, { onRetry: () => session.restart() }) };
    if (!game && !refusal) return {};
    if (guest.seatToken) return { game, content: arrival(session, guest) };
    if (guest.inviteCode !== undefined && !(isHost && game && isWaiting(game))) {
      const seen = game ?? askForPreview();
      return seen === undefined ? {} : { game: seen, content: invitation(session, guest, seen) };
    }
    if (refusal) return { content: deadEnd(refusal.reason === "NOT_ALLOWED" ? { reason: "NO_SPECTATORS" } : refusal) };
    if (isWaiting(game)) return { game, content: lobby(session, guest) };
    return { game, session, title: session.turn.isMine && t("prompt.yourTurn"), content: table(session) };
  };
}

const hasCountdown = ({ game, next }) => game && (game.turn?.deadline || isWaiting(next ?? game));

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
