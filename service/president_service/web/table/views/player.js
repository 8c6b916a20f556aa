// A player's name, face and title, wherever they appear.

import { h } from "../dom.js";
import { known, t } from "../i18n.js";
import { icon } from "./card.js";

/** A name, isolated so that right-to-left text cannot rearrange the words around it. */
export const nameOf = (game, number) => h("bdi.name", {}, game.players[number - 1]?.name ?? "");

export const namesOf = (game, numbers) => numbers.map((number, index) => [index > 0 && ", ", nameOf(game, number)]);

export function titleOf(game, { title }) {
  return known(`title.${title}.${game.preset}`) ?? known(`title.${title}`);
}

export function avatar({ kind, name, number }) {
  const [initial] = new Intl.Segmenter().segment(name.toUpperCase());
  return h(
    "span.avatar",
    // Stepping by the golden angle keeps neighbours' colours apart.
    { vars: { hue: 75 + number * 137.5 }, class: { open: kind === "PLAYER_KIND_OPEN" }, "aria-hidden": true },
    kind === "PLAYER_KIND_BOT" ? icon("bot") : initial?.segment,
  );
}

export const youTag = (game, number) => game.you?.player === number && h("span.you-tag", {}, t("common.you"));
