// Each moment of a game in words, with the names that the players had at the time.

import { h, joined } from "../dom.js";
import { known, ordinal, say, t } from "../i18n.js";
import { cardChips, suitChips } from "./card.js";
import { distinctName, named } from "./player.js";

const cardsOrCount = (cards, count) => (cards.length ? cardChips(cards) : t("log.cards", { count }));
/** A reason that this page does not know falls back on the plain sentence. */
const variant = (key, reason) => (known(`${key}.${reason}`) ? `${key}.${reason}` : key);

/** Each takes the event's payload, a function from a number to a name, and the moment. Other events get no text. */
const SENTENCES = {
  dealStarted: ({ dealNumber, dealer }, who) => say("log.dealt", { number: dealNumber, name: who(dealer) }),
  cardsPlayed: ({ play: { player, cards, jokerAs, fromStock } }, who, { isJump }) => [
    say(fromStock ? "log.turnedUp" : isJump ? "log.jumped" : "log.played", {
      name: who(player),
      cards: cardChips(cards),
    }),
    jokerAs.length > 0 && [" (", say("table.jokerAs", { cards: cardChips(jokerAs) }), ")"],
  ],
  passed: ({ player }, who) => say("log.passed", { name: who(player) }),
  turnSkipped: ({ player }, who) => say("log.skipped", { name: who(player) }),
  trickEnded: ({ winner, reason }, who) => say(variant("log.trick", reason), { name: who(winner) }),
  stockCardDrawn: ({ player, card }, who) => card && say("log.drew", { name: who(player), cards: cardChips([card]) }),
  contestStarted: ({ contenders }, who) => say("log.contest", { names: joined(contenders.map(who)) }),
  pileWon: ({ shares }, who) =>
    joined(shares.map(({ player, cards }) => say("log.won", { name: who(player), count: cards.length }))),
  handsMerged: () => t("log.merged"),
  cardsMoved: ({ action, giver, receiver, count, cards }, who) =>
    say(action === "MOVE_ACTION_DRAW" ? "log.drewBlind" : "log.gave", {
      giver: who(giver),
      receiver: who(receiver),
      cards: cardsOrCount(cards, count),
    }),
  cardsDiscarded: ({ player, cards }, who) => say("log.discarded", { name: who(player), cards: cardChips(cards) }),
  rankOrderReversed: ({ reversed }) => (reversed ? t("log.reversed") : t("log.restored")),
  suitsLocked: ({ suits }) => say("table.locked", { suits: suitChips(suits) }),
  playerFinished: ({ player, place, reason }, who) =>
    say(variant("log.finished", reason), { name: who(player), place: ordinal(place) }),
  dealEnded: ({ result }, who) => say("table.dealWon", { name: who(result.finishOrder[0]), number: result.dealNumber }),
  seatChanged({ change, player, kind, forfeited, newcomer }, who, { formerNames, newHost }) {
    const former = named(distinctName(formerNames, player));
    const key = variant(`log.${change}`, forfeited ? "forfeit" : kind);
    const what = known(key) && say(key, { name: who(player), former, newcomer: named(newcomer?.name) });
    const isUntold = newHost > 0 && change !== "SEAT_CHANGE_BECAME_HOST";
    return isUntold ? [what, " · ", say("log.SEAT_CHANGE_BECAME_HOST", { name: who(newHost) })] : what;
  },
  pauseChanged: ({ paused }) => (paused ? t("log.paused") : t("log.resumed")),
  gameEnded: () => t("end.title"),
};

export const kindOf = (event) => Object.keys(SENTENCES).find((kind) => event[kind]);

export function sentence(moment) {
  const kind = kindOf(moment.event);
  const payload = moment.event[kind];
  const words = kind && SENTENCES[kind](payload, (number) => named(distinctName(moment.names, number)), moment);
  return words && [words, payload.automatic && h("small", {}, " ", t("log.automatic"))];
}
