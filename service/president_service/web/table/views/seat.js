// One player at the table.

import { serverNow } from "../api.js";
import { h } from "../dom.js";
import { ordinal, t } from "../i18n.js";
import { cardBack, icon } from "./card.js";
import { avatar, nameOf, titleOf } from "./player.js";

const MOST_BACKS = 7;
const HURRY_SECONDS = 5;

export function seat(game, number) {
  const player = game.players[number - 1];
  const onTurn = game.turn?.player === number;
  const title = titleOf(game, player);
  return h(
    "div.seat",
    {
      key: number,
      role: "group",
      "aria-label": player.name,
      "aria-current": onTurn,
      class: { "on-turn": onTurn, out: player.place > 0 },
    },
    h(
      "div.portrait",
      {},
      avatar(player),
      player.title === "TITLE_PRESIDENT" && h("span.crown", {}, icon("crown")),
      game.dealer === number && badge("span.dealer", t("seat.dealerInitial"), t("seat.dealer")),
      onTurn && clock(game),
      player.cardCount > 0 && heldCards(player.cardCount),
      remark(game, player),
    ),
    h(
      "div.plate",
      { title: player.name },
      nameOf(game, number),
      title && h("small.title", {}, title),
      player.wonCount > 0 && h("small.won", {}, t("seat.won", { count: player.wonCount })),
      player.away && h("small", {}, t("seat.away")),
    ),
  );
}

const badge = (selector, content, label) => h(selector, { role: "img", "aria-label": label, title: label }, content);

function heldCards(count) {
  const backs = Array.from({ length: Math.min(count, MOST_BACKS) }, (_, index) =>
    h("span", { vars: { lean: index - (Math.min(count, MOST_BACKS) - 1) / 2 } }, cardBack()),
  );
  return badge("span.held", [backs, h("b", {}, count)], t("common.cards", { count }));
}

function remark(game, { number, place, passed }) {
  if (place) return h("span.remark.place", {}, ordinal(place));
  if (passed) return h("span.remark.passed", {}, t("seat.passed"));
  return game.contenders.includes(number) && h("span.remark.contender", {}, t("seat.contender"));
}

function clock({ turn, turnTimeout }) {
  if (!turn.deadline) return null;
  const allowed = parseFloat(turnTimeout);
  // During the pause before a deal the clock has not started, so it shows the full time.
  const left = Math.min(allowed, Math.max(0, (Date.parse(turn.deadline) - serverNow()) / 1000));
  const count = Math.ceil(left);
  const props = { role: "timer", "aria-label": t("seat.timeLeft", { count }), vars: { left: left / allowed } };
  return h("span.clock", { ...props, class: { hurry: left <= HURRY_SECONDS } }, h("b", {}, shortTime(count)));
}

function shortTime(seconds) {
  if (seconds < 100) return seconds;
  return seconds < 6000 ? `${Math.ceil(seconds / 60)}m` : `${Math.ceil(seconds / 3600)}h`;
}
