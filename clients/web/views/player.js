// Who is in a game, and their names, faces and titles wherever they appear.

import { h, joined } from "../dom.js";
import { known, t } from "../i18n.js";
import { icon } from "./card.js";

export const isOver = (game) => game.status === "GAME_STATUS_FINISHED" || game.status === "GAME_STATUS_ABORTED";
export const isWaiting = (game) => game.status === "GAME_STATUS_WAITING";

export const people = (game) => game.players.filter(({ kind }) => kind === "PLAYER_KIND_PERSON");
export const openSeats = (game) => game.players.filter(({ kind }) => kind === "PLAYER_KIND_OPEN");
export const seated = (game) =>
  game.players.filter(({ kind }) => kind !== "PLAYER_KIND_OPEN").map(({ number }) => number);

/** Below 0 if `one` is ahead. Whoever has forfeited is last, and a person who outlasts all others beats the bots. */
export function compareStanding({ endReason }, one, other) {
  const outlasted = ({ kind }) => endReason === "END_REASON_FORFEIT" && kind === "PLAYER_KIND_PERSON";
  return (
    Boolean(one.forfeited) - Boolean(other.forfeited) || outlasted(other) - outlasted(one) || other.points - one.points
  );
}

export const byStanding = (game) => game.players.toSorted((one, other) => compareStanding(game, one, other));

export function leaveQuestion({ dealNumber, forfeitAfter, you }) {
  if (!dealNumber || !you) return t("menu.leaveLobby");
  return t(forfeitAfter ? "menu.leaveAndForfeit" : "menu.leaveGame");
}

export const isOffline = ({ watch: { connected }, me }, player) =>
  player.kind === "PLAYER_KIND_PERSON" && player !== me && connected?.includes(player.number) === false;

/** A name, isolated so that right-to-left text cannot rearrange the words around it. */
export const named = (name = "") => h("bdi.name", {}, name);

const looks = (name) =>
  name
    ?.normalize("NFKC")
    .replace(/[\s\p{Cf}]/gu, "")
    .toLowerCase();

/** A name that looks like another of the `names` gets its seat's number. */
export function distinctName(names, number) {
  const name = names[number - 1] ?? t("common.seat", { number });
  return name && names.filter((other) => looks(other) === looks(name)).length > 1 ? `${number}. ${name}` : name;
}

export const shownName = (game, number) =>
  distinctName(
    game.players.map(({ name }) => name),
    number,
  );

export const nameOf = (game, number) => named(shownName(game, number));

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

export const hostTag = (game, number) => game.host === number && h("span.host-tag", {}, t("common.host"));

export const youTag = (game, number) => game.you?.player === number && h("span.you-tag", {}, t("common.you"));
