// The end of a game: who won, and the rematch.

import { h } from "../dom.js";
import { known, ordinal, say, t } from "../i18n.js";
import { mayJoin } from "../rematch.js";
import { gameLink, HOME } from "../route.js";
import { isWaiting } from "../watch.js";
import { icon } from "./card.js";
import { startsIn } from "./lobby.js";
import { avatar, byPoints, nameOf, namesOf, titleOf, youTag } from "./player.js";
import { reviewButton } from "./review.js";

export const ending = (session) => [h("section.felt.over", {}, standings(session.game)), afterwards(session)];

function standings(game) {
  const ranked = byPoints(game);
  const rank = (player) => ranked.findIndex(({ points }) => points === player.points) + 1;
  const winners = ranked.filter((player) => rank(player) === 1).map(({ number }) => number);
  const row = (player) =>
    h(
      "li",
      { class: { winner: rank(player) === 1 } },
      h("span.rank", {}, ordinal(rank(player))),
      avatar(player),
      h(
        "span.who",
        {},
        nameOf(game, player.number),
        youTag(game, player.number),
        h("small", {}, titleOf(game, player)),
      ),
      h("b", {}, t("common.points", { count: player.points })),
    );
  const played = game.results.length > 0;
  const onTarget =
    game.endReason === "END_REASON_COMPLETED" && game.targetPoints > 0 && ranked[0].points >= game.targetPoints;
  const verdict = say("end.winners", { names: namesOf(game, winners), count: winners.length });
  return h(
    "div.standings",
    { tabindex: 0, role: "group", "aria-label": t("end.title") },
    h("h2", {}, played ? [icon("crown"), " ", verdict] : t("end.title")),
    h("p", {}, onTarget ? t("end.target", { count: game.targetPoints }) : known(`end.${game.endReason}`)),
    played && h("ol", { class: { long: ranked.length > 4 } }, ranked.map(row)),
  );
}

function afterwards(session) {
  const { game, me, next } = session;
  const mayAsk = game.dealNumber > 0 && game.rematch !== "REMATCH_OFF";
  const mayRematch = me && (next ? mayJoin(game, next) : mayAsk);
  return h(
    "section.afterwards",
    {},
    h(
      "p.prompt",
      {},
      h("span", { role: "status" }, news(session)),
      next && isWaiting(next) && [" ", startsIn(session, next)],
    ),
    h(
      "div.buttons",
      {},
      h("a.button", { href: HOME }, t("common.newGame")),
      reviewButton(session),
      mayRematch && h("button.primary", { onclick: () => session.rematch() }, t(next ? "end.join" : "end.rematch")),
      !mayRematch && next?.status && h("a.button", { href: gameLink(next.gameId) }, t("end.watch")),
    ),
  );
}

function news({ game, me, next }) {
  if (!next) return t("end.title");
  if (!next.status) return t("end.rematchAsked");
  if (!isWaiting(next)) return me && !mayJoin(game, next) ? t("end.rematchMissed") : t("end.rematchBegun");
  const accepted = next.players.filter(({ kind }) => kind === "PLAYER_KIND_PERSON").map(({ number }) => number);
  return accepted.length ? say("end.accepted", { names: namesOf(next, accepted) }) : t("end.rematchAsked");
}
