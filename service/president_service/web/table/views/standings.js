// The end of a game: who won.

import { h } from "../dom.js";
import { known, ordinal, say, t } from "../i18n.js";
import { icon } from "./card.js";
import { avatar, nameOf, namesOf, youTag } from "./player.js";

export const byPoints = (game) => game.players.toSorted((one, other) => other.points - one.points);

export function standings(game) {
  const ranked = byPoints(game);
  const rank = (player) => ranked.findIndex(({ points }) => points === player.points) + 1;
  const winners = ranked.filter((player) => rank(player) === 1).map(({ number }) => number);
  const row = (player) =>
    h(
      "li",
      { class: { winner: rank(player) === 1 } },
      h("span.rank", {}, ordinal(rank(player))),
      avatar(player),
      nameOf(game, player.number),
      youTag(game, player.number),
      h("b", {}, t("common.points", { count: player.points })),
    );
  const played = game.results.length > 0;
  return h(
    "div.standings",
    {},
    played && icon("crown"),
    h("h2", {}, played ? say("end.winners", { names: namesOf(game, winners), count: winners.length }) : t("end.title")),
    h("p", {}, known(`end.${game.endReason}`)),
    played && h("ol", { class: { long: ranked.length > 7 } }, ranked.map(row)),
  );
}
