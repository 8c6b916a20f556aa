// Who is in a game, and their names, faces and titles wherever they appear.

import { h, joined } from "../dom.js";
import { known, t } from "../i18n.js";
import { icon } from "./card.js";

export const openSeats = (game) => game.players.filter(({ kind }) => kind === "PLAYER_KIND_OPEN");
export const seated = (game) =>
  game.players.filter(({ kind }) => kind !== "PLAYER_KIND_OPEN").map(({ number }) => number);
export const byPoints = (game) => game.players.toSorted((one, other) => other.points - one.points);

export const isOffline = ({ watch: { connected }, me }, player) =>
  player.kind === "PLAYER_KIND_PERSON" && player !== me && connected?.includes(player.number) === false;

/** A name, isolated so that right-to-left text cannot rearrange the words around it. */
export const named = (name = "") => h("bdi.name", {}, name);

export const nameOf = (game, number) => named(game.players[number - 1]?.name);

export const namesOf = (game, numbers) => joined(numbers.map((number) => nameOf(game, number)));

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
