// One player at the table.

import { h } from "../dom.js";
import { ordinal, t } from "../i18n.js";
import { cardBack, icon } from "./card.js";
import { avatar, isOffline, nameOf, titleOf } from "./player.js";

const MOST_BACKS = 7;
const HURRY_SECONDS = 5;

export function seat(session, number) {
  const { game, watch, playback } = session;
  const player = game.players[number - 1];
  const onTurn = playback.scene.onTurn === number;
  const offline = isOffline(session, player);
  const emote = watch.emotes.get(number);
  // A seat has room for one line below the name.
  const absence = (offline && t("seat.offline")) || (player.away && t("seat.away"));
  const won = player.wonCount > 0 && t("seat.won", { count: player.wonCount });
  return h(
    "div.seat",
    {
      key: number,
      role: "group",
      "data-player": number,
      "aria-label": player.name,
      "aria-current": onTurn,
      class: { "on-turn": onTurn, out: player.place > 0, offline },
    },
    h(
      "div.portrait",
      {},
      avatar(player),
      player.title === "TITLE_PRESIDENT" && h("span.crown", {}, icon("crown")),
      game.dealer === number && badge("span.dealer", t("seat.dealerInitial"), t("seat.dealer")),
      onTurn && clock(game, watch.serverTime()),
      player.cardCount > 0 && heldCards(player.cardCount),
    ),
    h(
      "div.plate",
      { title: player.name },
      nameOf(game, number),
      h("small", {}, absence || won || titleOf(game, player)),
    ),
    remark(game, player),
    h("span", { role: "status" }, emote && h("span.emote", {}, t(`emote.${emote.text}`))),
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

function clock({ turn, turnTimeout }, now) {
  if (!turn?.deadline) return null;
  const allowed = parseFloat(turnTimeout);
  // During the pause before a deal the clock has not started, so it shows the full time.
  const left = Math.min(allowed, Math.max(0, (Date.parse(turn.deadline) - now) / 1000));
  const count = Math.ceil(left);
  const props = { role: "timer", "aria-label": t("seat.timeLeft", { count }), vars: { left: left / allowed } };
  return h("span.clock", { ...props, class: { hurry: left <= HURRY_SECONDS } }, h("b", {}, shortTime(count)));
}

function shortTime(seconds) {
  if (seconds < 100) return seconds;
  return seconds < 6000 ? `${Math.ceil(seconds / 60)}m` : `${Math.ceil(seconds / 3600)}h`;
}
