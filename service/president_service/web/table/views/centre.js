// The middle of the table: the trick, the stock, and cards that change hands.

import { h } from "../dom.js";
import { lastTrick, recentTransfers } from "../history.js";
import { known, say, t } from "../i18n.js";
import { cardBack, cardChips, icon, spread, suitChips } from "./card.js";
import { nameOf, namesOf } from "./player.js";

const PLAYS_SHOWN = 3;
const ROUNDS_SHOWN = 3;

export function centre({ game, events }, sideOf) {
  return h(
    "div.centre",
    {},
    h("div.signs", {}, signs(game)),
    h("div.middle", {}, game.stockCount > 0 && stock(game.stockCount), scene(game, events, sideOf)),
  );
}

function signs(game) {
  return [
    h("span.phase", {}, known(`phase.${game.phase}`)),
    game.reversed && h("span.sign", { key: "reversed" }, t("table.reversed")),
    game.lockedSuits.length > 0 && h("span.sign", {}, say("table.locked", { suits: suitChips(game.lockedSuits) })),
  ];
}

function stock(count) {
  const props = { role: "img", "aria-label": t("table.stock", { count }), vars: { depth: Math.ceil(count / 10) } };
  return h("div.stock", props, cardBack(), h("b", {}, count));
}

function scene(game, events, sideOf) {
  if (game.table.length) return trick(game, game.table, game.phase === "PHASE_SHED", sideOf);
  const { plays, end } = lastTrick(events);
  const { turn } = game;
  const coming = turn?.otherPlayer ? [transferUnderWay(game)] : [];
  const transfers = [...recentTransfers(events).slice(-1), ...coming];
  const justDealt = end?.dealStarted && game.results.length > 0;
  if (transfers.length) {
    return h("div.scene", {}, justDealt && lastResult(game), h("div.transfers", {}, transfers.map(transfer(game))));
  }
  if (justDealt) return h("div.scene", {}, lastResult(game));
  if (!end || !plays.length) return null;
  const takers = end.pileWon?.shares.map(({ player }) => player) ?? [end.trickEnded.winner];
  const outcome = say(takers.length > 1 ? "table.split" : "table.taken", { name: namesOf(game, takers) });
  return trick(game, plays, Boolean(end.trickEnded), sideOf, outcome);
}

/** A trick under way or, with its `outcome`, one that has just been taken. */
function trick(game, plays, shedding, sideOf, outcome) {
  const thrown = (play, ...children) =>
    h(`div.play.from-${sideOf(play.player)}`, { key: `${play.player}/${play.cards}` }, spread(play.cards), children);
  const top = plays.at(-1);
  const jokerAs = top.jokerAs.length > 0 && [" · ", say("table.jokerAs", { cards: cardChips(top.jokerAs) })];
  return h(
    "div.scene.trick",
    { class: { taken: outcome } },
    shedding
      ? h(
          "div.pile",
          {},
          plays.slice(-PLAYS_SHOWN).map((play) => thrown(play)),
        )
      : rounds(game, plays, thrown),
    h("p.caption", {}, outcome ?? (shedding && [nameOf(game, top.player), jokerAs])),
  );
}

/** A collecting trick: a row of cards, and another for each round of its contest. */
function rounds(game, plays, thrown) {
  const numbers = [...new Set(plays.map(({ contestRound }) => contestRound))].slice(-ROUNDS_SHOWN);
  const row = (round) => {
    const played = plays.filter(({ contestRound }) => contestRound === round);
    const label = played[0].fromStock ? t("table.fromStock") : t("table.round", { number: round });
    return h(
      "div.round",
      { key: round },
      round > 0 && h("small", {}, label),
      h(
        "div.row",
        {},
        played.map((play) => thrown(play, nameOf(game, play.player))),
      ),
    );
  };
  return h("div.rounds", { class: { several: numbers.length > 1 } }, numbers.map(row));
}

function transferUnderWay({ phase, turn: { player, otherPlayer, count } }) {
  const [giver, receiver] = phase === "PHASE_DRAW" ? [otherPlayer, player] : [player, otherPlayer];
  return { giver, receiver, count, cards: [], underWay: true };
}

const transfer =
  (game) =>
  ({ giver, receiver, count, cards, underWay }) =>
    h(
      "div.transfer",
      { key: `${giver}/${receiver}`, class: { "under-way": underWay } },
      spread(cards, count),
      h("p.caption", {}, nameOf(game, giver), " → ", nameOf(game, receiver)),
    );

function lastResult(game) {
  const { dealNumber, finishOrder } = game.results.at(-1);
  const text = say("table.dealWon", { name: nameOf(game, finishOrder[0]), number: dealNumber });
  return h("p.last-result", {}, icon("crown"), h("span", {}, text));
}
