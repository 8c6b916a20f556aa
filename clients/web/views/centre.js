// The middle of the table: the trick, the stock, and cards that change hands.

import { h } from "../dom.js";
import { known, say, t } from "../i18n.js";
import { throwIn } from "../motion.js";
import { cardBack, cardChips, spread, suitChips } from "./card.js";
import { nameOf } from "./player.js";
import { sentence } from "./sentences.js";

const PLAYS_SHOWN = 3;
const ROUNDS_SHOWN = 2;
const RANKS = "2 3 4 5 6 7 8 9 10 J Q K A".split(" ");

export function signs(game, { notes }) {
  const { phase, stockCount, reversed, lockedSuits } = game;
  const outcomes = notes.some(({ event }) => event.dealEnded) ? afterDeal(game) : [];
  const stock = { role: "img", "aria-label": t("table.stock", { count: stockCount }) };
  return h(
    "div.signs",
    {},
    stockCount > 0 && h("div.stock", stock, cardBack(), h("b", {}, stockCount)),
    phase !== "PHASE_SHED" && h("span.phase", {}, known(`phase.${phase}`)),
    reversed && h("span.sign", { key: "reversed" }, t("table.reversed")),
    lockedSuits.length > 0 && h("span.sign", {}, say("table.locked", { suits: suitChips(lockedSuits) })),
    outcomes.map((text) => text && h("span.sign", { key: text }, text)),
  );
}

/** What would otherwise look like a fault: no titles, or a game that goes on past its target. */
function afterDeal({ players, rules, targetPoints }) {
  const most = Math.max(...players.map(({ points }) => points));
  const isTied = targetPoints > 0 && most >= targetPoints && players.filter(({ points }) => points === most).length > 1;
  const areReset = rules.titleResetStreak > 0 && !players.some(({ title }) => title === "TITLE_PRESIDENT");
  return [
    areReset && t("table.titlesReset", { count: rules.titleResetStreak }),
    isTied && t("table.tied", { count: most }),
  ];
}

export function centre(game, scene) {
  const { plays, end, notes } = scene;
  const isCollecting = end ? end.pileWon : scene.phase !== "PHASE_SHED";
  const cards = !plays.length ? transfers(game, scene) : isCollecting ? rounds(game, plays) : pile(game, plays);
  const top = !isCollecting && plays.at(-1);
  const jokerAs = top?.jokerAs?.length > 0 && [" · ", say("table.jokerAs", { cards: cardChips(top.jokerAs) })];
  const outcome = notes.map((note) => h("p", { class: { verdict: note.event.dealEnded } }, sentence(note)));
  return h(
    "div.centre",
    { class: { taken: end?.trickEnded } },
    cards,
    h("div.caption", {}, notes.length ? outcome : top && h("p", {}, nameOf(game, top.player), jokerAs)),
  );
}

function thrown(game, play, ...children) {
  const props = { key: `${play.player}/${play.cards}`, mounted: (node) => throwIn(node, play) };
  return h("div.play", props, spread(inOrder(play, game.rules)), children);
}

/** The cards of a play, with each joker in the place of the card that it stands for. */
function inOrder({ cards, jokerAs }, { rankOrder }) {
  if (!jokerAs.length) return cards;
  const ranks = rankOrder === "RANK_ORDER_ACE_HIGH" ? RANKS : [...RANKS.slice(1), "2"];
  const naturals = cards.filter((card) => card !== "JK");
  const height = (card) => ranks.indexOf(card.slice(0, -1));
  const places = [...naturals.map((card) => [card, height(card)]), ...jokerAs.map((card) => ["JK", height(card)])];
  return places.sort(([, one], [, other]) => one - other).map(([card]) => card);
}

const pile = (game, plays) =>
  h(
    "div.pile",
    {},
    plays.slice(-PLAYS_SHOWN).map((play) => thrown(game, play)),
  );

/** A collecting trick: a row of cards, and another for each round of its contest. */
function rounds(game, plays) {
  const numbers = [...new Set(plays.map(({ contestRound }) => contestRound))].slice(-ROUNDS_SHOWN);
  const rows = numbers.map((round) => plays.filter(({ contestRound }) => contestRound === round));
  const row = (played) => {
    const [{ contestRound: number, fromStock }] = played;
    const label = fromStock ? t("table.fromStock") : t("table.round", { number });
    const cards = played.map((play) => thrown(game, play, nameOf(game, play.player)));
    return h("div.round", { key: number }, number > 0 && h("small", {}, label), h("div.row", {}, cards));
  };
  const vars = {
    rows: rows.length,
    columns: game.players.length,
    cards: Math.max(game.players.length, rows.flat().length),
  };
  return h("div.rounds", { vars }, rows.map(row));
}

/** The last gift or blind draw, and the one that is due. */
function transfers(game, { transfer, onTurn, phase }) {
  const { otherPlayer, count } = game.turn ?? {};
  const [giver, receiver] = phase === "PHASE_DRAW" ? [otherPlayer, onTurn] : [onTurn, otherPlayer];
  const due = onTurn > 0 && otherPlayer > 0 && { giver, receiver, count, cards: [], isDue: true };
  const show = ({ giver, receiver, count, cards, isDue }) =>
    h(
      "div.transfer",
      { key: `${giver}/${receiver}`, class: { due: isDue } },
      spread(cards, count),
      h("p", {}, nameOf(game, giver), " → ", nameOf(game, receiver)),
    );
  return h("div.transfers", {}, [transfer, due].filter(Boolean).map(show));
}
