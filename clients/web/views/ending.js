// The end of a game: who won, and the rematch.

import { h } from "../dom.js";
import { known, ordinal, say, t } from "../i18n.js";
import { gameLink, HOME } from "../route.js";
import { icon } from "./card.js";
import { startsIn } from "./lobby.js";
import { personButton } from "./person.js";
import {
  avatar,
  byStanding,
  compareStanding,
  isOver,
  isWaiting,
  named,
  nameOf,
  namesOf,
  people,
  youTag,
} from "./player.js";
import { reviewButton } from "./review.js";
import { emoteBubble } from "./seat.js";
import { emoteButton } from "./table-menu.js";

export const ending = (session) => [h("section.felt.over", {}, standings(session)), afterwards(session)];

function standings(session) {
  const { game, departed } = session;
  const ranked = byStanding(game);
  const rank = (player) => ranked.findIndex((other) => !compareStanding(game, other, player)) + 1;
  const isRanked = game.results.length > 0 || game.endReason === "END_REASON_FORFEIT";
  const winners = ranked.filter((player) => isRanked && rank(player) === 1).map(({ number }) => number);
  const row = (player) =>
    h(
      "li",
      { key: player.number, class: { winner: winners.includes(player.number) } },
      isRanked && h("span.rank", {}, player.forfeited ? "–" : ordinal(rank(player))),
      avatar(player),
      h(
        "span.who",
        {},
        player.forfeited && departed.has(player.number)
          ? named(departed.get(player.number).name)
          : nameOf(game, player.number),
        youTag(game, player.number),
        player.forfeited && h("small", {}, t("seat.forfeited")),
      ),
      h("span.score", {}, h("b", {}, t("common.points", { count: player.points })), emoteBubble(session, player)),
      personButton(session, player) ?? (people(game).length + departed.size > 1 && h("span.more")),
    );
  const verdict = say("end.winners", { names: namesOf(game, winners), count: winners.length });
  return h(
    "div.standings",
    { tabindex: 0, role: "group", "aria-label": t("end.title") },
    h("h2", {}, isRanked ? [icon("crown"), " ", verdict] : t("end.title")),
    h("p", {}, reason(game, ranked[0], winners)),
    h("ol", { class: { long: ranked.length > 4 } }, ranked.map(row)),
  );
}

function reason({ endReason, targetPoints: count }, first, winners) {
  if (endReason !== "END_REASON_COMPLETED" || !count || first.points < count) return known(`end.${endReason}`);
  return t(winners.length > 1 ? "end.tiedAtTarget" : "end.target", { count });
}

function afterwards(session) {
  const { game, me, next } = session;
  const isOffered = next?.game && isWaiting(next.game);
  const mayRematch = me && game.rematch !== "REMATCH_OFF" && !(next?.game && isOver(next.game));
  return h(
    "section.afterwards",
    {},
    h("p.prompt", {}, h("span", { role: "status" }, news(next)), isOffered && [" ", startsIn(session, next.game)]),
    h(
      "div.buttons",
      {},
      me && emoteButton(session),
      me && isOffered
        ? h("button", { key: "decline", onclick: () => session.leave() }, t("end.decline"))
        : h("a.button", { href: HOME }, t("common.newGame")),
      reviewButton(session),
      mayRematch && h("button.primary", { onclick: () => session.rematch() }, t(next ? "end.join" : "end.rematch")),
      !mayRematch && next?.game && h("a.button", { href: gameLink(next.gameId) }, t("end.watch")),
    ),
  );
}

function news(next) {
  if (!next) return null;
  if (next.isHidden || (next.game && !isWaiting(next.game))) return t("end.rematchBegun");
  const accepted = next.game ? people(next.game).map(({ number }) => number) : [];
  return accepted.length ? say("end.accepted", { names: namesOf(next.game, accepted) }) : t("end.rematchAsked");
}
