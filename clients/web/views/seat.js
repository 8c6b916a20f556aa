// One player at the table.

import { h } from "../dom.js";
import { ordinal, say, t } from "../i18n.js";
import { isSilenced, personIn } from "../people.js";
import { cardBack, icon } from "./card.js";
import { openPerson } from "./person.js";
import { avatar, isOffline, named, nameOf, shownName, titleOf } from "./player.js";

const MOST_BACKS = 7;
const HURRY_SECONDS = 5;

export function seat(session, number) {
  const { game, watch, playback } = session;
  const player = game.players[number - 1];
  const onTurn = playback.scene.onTurn === number;
  const offline = isOffline(session, player);
  // A seat has room for one line below the name.
  const absence = (offline && t("seat.offline")) || (player.away && t("seat.away"));
  const coming = player.newcomer && say("seat.promised", { name: named(player.newcomer.name) });
  const forfeit = player.forfeited && t("seat.forfeited");
  const won = player.wonCount > 0 && t("seat.won", { count: player.wonCount });
  return h(
    "div.seat",
    {
      key: number,
      role: "group",
      "data-player": number,
      "aria-label": shownName(game, number),
      "aria-current": onTurn,
      class: { "on-turn": onTurn, out: player.place > 0, offline },
      onclick: () => openPerson(session, player),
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
      h("small", { class: { coming } }, coming || forfeit || absence || won || titleOf(game, player)),
    ),
    remark(game, player, playback.scene),
    emoteBubble(session, player),
  );
}

export function emoteBubble({ game, watch }, player) {
  const emote = !isSilenced(personIn(game, player)) && watch.emotes.get(player.number);
  return h("span", { role: "status" }, emote && h("span.emote", {}, t(`emote.${emote.text}`)));
}

const badge = (selector, content, label) => h(selector, { role: "img", "aria-label": label, title: label }, content);

function heldCards(count) {
  const backs = Array.from({ length: Math.min(count, MOST_BACKS) }, (_, index) =>
    h("span", { vars: { lean: index - (Math.min(count, MOST_BACKS) - 1) / 2 } }, cardBack()),
  );
  return badge("span.held", [backs, h("b", {}, count)], t("common.cards", { count }));
}

function remark(game, { number, place, passed, points }, { notes, skipped }) {
  if (notes.some(({ event }) => event.dealEnded))
    return h("span.remark.place", {}, t("seat.points", { count: points }));
  if (place) return h("span.remark.place", {}, ordinal(place));
  if (skipped.includes(number)) return h("span.remark.skipped", {}, t("seat.skipped"));
  if (passed) return h("span.remark.passed", {}, t("seat.passed"));
  return game.contenders.includes(number) && h("span.remark.contender", {}, t("seat.contender"));
}

export function clock({ turn, players, turnTimeout, awayTurnTimeout, allowAutoplay }, now) {
  if (!turn?.deadline) return null;
  const isShort = players[turn.player - 1].away && !allowAutoplay;
  const allowed = parseFloat((isShort && awayTurnTimeout) || turnTimeout);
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
