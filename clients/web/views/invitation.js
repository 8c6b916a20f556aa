// What someone sees on following an invite link, or a link that moves their seat to this device.

import { h } from "../dom.js";
import { say, t } from "../i18n.js";
import { notify } from "../notice.js";
import { isOver, isWaiting } from "../watch.js";
import { deadEnd, waysOn } from "./dead-end.js";
import { form, nameField, selectField } from "./fields.js";
import { namesOf, openSeats, seated } from "./player.js";

/** The refusals of a join that are final, each with the reason that the page shows for it. */
const FINAL = { GAME_FULL: "GAME_FULL", GAME_ALREADY_STARTED: "GAME_FULL", BAD_CREDENTIAL: "BAD_INVITE" };

/** `game` is null if the guest may see nothing of it before they have joined. */
export function invitation(session, guest, game) {
  const onWatch = session.game && (() => (guest.inviteCode = undefined));
  if (guest.refusal) return deadEnd(guest.refusal, { onWatch });
  if (game && isOver(game)) return deadEnd({ reason: "GAME_OVER" }, { onWatch });
  // While a join request is pending, the seat that filled the game may be this guest's own.
  if (game && !hasRoom(game) && !session.busy) return deadEnd({ reason: "GAME_FULL" }, { onWatch });
  return h(
    "main.sheet.narrow.invitation",
    {},
    h("h2", {}, t("join.title")),
    game && seated(game).length > 0 && h("p", {}, say("join.seated", { names: namesOf(game, seated(game)) })),
    joinForm(session, guest, game, guest.inviteCode),
    waysOn({ onWatch }),
  );
}

/** Once a listed game is in play, only a user may take a bot's seat, and this page has no sign-in. */
export function botsToReplace(game) {
  const mayReplace = game.allowLateJoin && (isWaiting(game) || !game.listed);
  return game.players.filter(({ kind }) => mayReplace && kind === "PLAYER_KIND_BOT");
}

const hasRoom = (game) => (openSeats(game).length > 0 && !game.seatsReserved) || botsToReplace(game).length > 0;

export function joinForm(session, guest, game, inviteCode) {
  const bots = game && !openSeats(game).length ? botsToReplace(game) : [];
  const bot = bots.find(({ number }) => number === guest.botSeat) ?? bots[0];
  const describe = (number) => {
    const { name, points } = game.players[number - 1];
    return `${name} · ${t("common.points", { count: points })}`;
  };
  const onRefusal = (error) => {
    if (error.reason in FINAL) guest.refusal = { reason: FINAL[error.reason] };
    if (error.reason === "NOT_ALLOWED") notify({ reason: bot ? "SEAT_BARRED" : "BAD_INVITE" });
    else if (!guest.refusal || session.isHost) notify(error);
  };
  const numbers = bots.map(({ number }) => number);
  return form(
    "form.one-field.join",
    () => session.join(guest.name.trim(), inviteCode, bot?.number, onRefusal),
    bot && selectField("seat", t("join.botSeat"), numbers, describe, bot.number, (number) => (guest.botSeat = number)),
    nameField(guest),
    h("button.primary", { "aria-disabled": session.busy }, t("join.sit")),
  );
}

/** Asks before moving the seat, so that a chat program's link preview cannot use up the link. */
export function arrival(session, guest) {
  if (guest.refusal) return deadEnd(guest.refusal);
  const onRefusal = (error) =>
    error.reason === "BAD_CREDENTIAL" ? (guest.refusal = { reason: "LINK_USED" }) : notify(error);
  const onclick = () => session.moveHere(guest.seatToken, guest.hostToken, onRefusal);
  return h(
    "main.sheet.narrow",
    {},
    h("h2", {}, t("device.arrive")),
    h("p", {}, t("device.arrive.about")),
    h("button.primary", { onclick, "aria-disabled": session.busy }, t("device.playHere")),
  );
}
