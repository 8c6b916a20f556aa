// The one line that says what is expected, and of whom.

import { closeDialog } from "../dialog.js";
import { h } from "../dom.js";
import { ordinal, say, t } from "../i18n.js";
import { cardChips } from "./card.js";
import { nameOf } from "./player.js";
import { clock } from "./seat.js";

export function prompt(session) {
  const { game, me, turn, playback } = session;
  const { onTurn, skipped } = playback.scene;
  if (game.paused) return t("prompt.paused");
  if (me?.away && game.allowAutoplay) return t("prompt.away");
  if (turn.isMine) return ownTurn(session);
  if (turn.jump) return say("prompt.jump", { cards: cardChips(turn.jump.cards) });
  if (turn.isSending) return t("prompt.sending");
  const waiting = onTurn > 0 && onTurn !== me?.number && say("prompt.waiting", { name: nameOf(game, onTurn) });
  if (session.promised) return say("prompt.promised", { name: nameOf(game, session.promised) });
  if (me && skipped.includes(me.number)) return [t("prompt.skipped"), " ", waiting];
  if (!me) return [t("prompt.watching"), " ", waiting];
  return me.place ? [t("prompt.out", { place: ordinal(me.place) }), " ", waiting] : waiting;
}

/** Shown over a dialog, which hides the prompt and the clock. */
export function reminder({ game, turn, watch }) {
  if (!turn.isMine && !turn.jump) return null;
  return h(
    "div.notice.reminder",
    {},
    h("strong", { role: "status" }, t(turn.isMine ? "prompt.yourTurn" : "prompt.mayJump")),
    turn.isMine && clock(game, watch.serverTime()),
    h("button.quiet", { onclick: closeDialog }, t("common.toTable")),
  );
}

function ownTurn({ game, me, turn: { selection, hint } }) {
  const choices = selection.cardChoices;
  const isOwnTrick = game.table.at(-1)?.player === me.number;
  const trade = { name: nameOf(game, game.turn.otherPlayer), count: game.turn.count };
  if (selection.draw) return hint ? t("prompt.hintDraw") : say("prompt.draw", trade);
  if (!choices.length) return isOwnTrick ? t("prompt.takeTrick") : t("prompt.mustPass");
  if (hint) return hint.cards.length ? say("prompt.hint", { cards: cardChips(hint.cards) }) : t("prompt.hintPass");
  if (choices[0].action === "MOVE_ACTION_DISCARD") return say("prompt.discard", trade);
  if (choices[0].action === "MOVE_ACTION_GIVE") return say(gift(selection), trade);
  if (game.phase === "PHASE_COLLECT") return t("prompt.collect");
  if (game.phase === "PHASE_CONTEST") return t("prompt.contest");
  if (selection.mayPass) return isOwnTrick ? t("prompt.topOwn") : t("prompt.follow");
  const inEvery = choices[0].required.filter((card) => choices.every(({ required }) => required.includes(card)));
  const isBound = inEvery.length > 0 && selection.hand.length > inEvery.length;
  return isBound ? say("prompt.leadWith", { cards: cardChips(inEvery) }) : t("prompt.lead");
}

/** The hand is sorted weakest first, so its strongest card tells which are asked for. */
function gift({ hand, cardChoices: [{ required, pool }] }) {
  if (!required.length && pool.length === hand.length) return "prompt.giveAny";
  return (required.length ? required : pool).includes(hand.at(-1).card) ? "prompt.giveBest" : "prompt.giveWorst";
}
