// The one line that says what is expected, and of whom.

import { ordinal, say, t } from "../i18n.js";
import { cardChips } from "./card.js";
import { nameOf } from "./player.js";

export function prompt(session) {
  const { game, me, turn, playback } = session;
  const { onTurn } = playback.scene;
  if (game.paused) return t("prompt.paused");
  if (me?.away && game.allowAutoplay) return t("prompt.away");
  if (turn.isMine) return ownTurn(session);
  if (turn.jump) return say("prompt.jump", { cards: cardChips(turn.jump.cards) });
  if (turn.isSending) return t("prompt.sending");
  const waiting = onTurn > 0 && onTurn !== me?.number && say("prompt.waiting", { name: nameOf(game, onTurn) });
  if (!me) return [t("prompt.watching"), " ", waiting];
  return me.place ? [t("prompt.out", { place: ordinal(me.place) }), " ", waiting] : waiting;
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

/** The hand is sorted weakest first, so its ends tell which cards are asked for. */
function gift(selection) {
  const allowed = selection.hand.map(({ card }) => selection.allows([card]));
  if (allowed.every(Boolean)) return "prompt.giveAny";
  return allowed[0] ? "prompt.giveWorst" : "prompt.giveBest";
}
