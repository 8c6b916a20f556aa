// What someone sees on following an invite link, or a link that moves their seat to this device.

import { h } from "../dom.js";
import { say, t } from "../i18n.js";
import { notify } from "../notice.js";
import { deadEnd, waysOn } from "./dead-end.js";
import { form, nameField, selectField } from "./fields.js";
import { isOver, isWaiting, namesOf, openSeats, seated, shownName } from "./player.js";

/** The refusals of a join that are final, each with the reason that the page shows for it. */
const FINAL = {
  GAME_FULL: "GAME_FULL",
  GAME_ALREADY_STARTED: "GAME_FULL",
  BAD_CREDENTIAL: "BAD_INVITE",
  NOT_ALLOWED: "JOIN_REFUSED",
  BANNED: "BANNED",
};
const FOR_GOOD = ["SEAT_LOSS_REMOVED", "SEAT_LOSS_BANNED", "SEAT_LOSS_MISSED_TURNS"];

export const isBarred = ({ lost }) => FOR_GOOD.includes(lost?.cause);

/** `game` is undefined if the visitor may see nothing of it before they have joined. */
export function invitation(session, visit, game, isRevoked) {
  const onWatch = !session.refusal && (() => (visit.inviteCode = undefined));
  const refusal = whyNot(session, visit, game, isRevoked);
  if (refusal) return deadEnd({ reason: refusal }, { onWatch, onTakeSeat: session.wayBack });
  return h(
    "main.sheet.narrow.invitation",
    {},
    h("h2", {}, t("join.title")),
    game && seated(game).length > 0 && h("p", {}, say("join.seated", { names: namesOf(game, seated(game)) })),
    game && !isWaiting(game) && h("p", {}, t("join.nextDeal")),
    joinForm(session, visit, game, visit.inviteCode),
    waysOn({ onWatch }),
  );
}

function whyNot({ lost, busy }, visit, game, isRevoked) {
  if (isBarred({ lost })) return lost.cause;
  if (game && isOver(game)) return "GAME_OVER";
  if (visit.refusal || isRevoked) return visit.refusal ?? "BAD_INVITE";
  // While a join request is pending, the seat that filled the game may be this visitor's own.
  return game && !hasRoom(game) && !busy && "GAME_FULL";
}

/** In play, a bot's seat is handed over at the next deal, so none is in the last. */
export function botsToReplace(game) {
  const mayReplace = game.allowLateJoin && game.dealNumber < game.dealCount;
  const isFree = ({ kind, newcomer, forfeited }) => kind === "PLAYER_KIND_BOT" && !newcomer && !forfeited;
  return mayReplace ? game.players.filter(isFree) : [];
}

const hasRoom = (game) => (openSeats(game).length > 0 && !game.seatsReserved) || botsToReplace(game).length > 0;

export function joinForm(session, visit, game, inviteCode) {
  const bots = game && !openSeats(game).length ? botsToReplace(game).map(({ number }) => number) : [];
  const player = bots.find((number) => number === (visit.botSeat ?? session.lost?.player)) ?? bots[0];
  const describe = (number) =>
    `${shownName(game, number)} · ${t("common.points", { count: game.players[number - 1].points })}`;
  const onRefusal = (error) => {
    const reason = FINAL[error.reason];
    if (reason && visit.inviteCode !== undefined && !session.isHost) visit.refusal = reason;
    else notify(reason ? { reason } : error);
  };
  return form(
    "form.one-field.join",
    () => session.join({ inviteCode, player }, onRefusal, game?.partySize > 0),
    player && selectField("seat", t("join.botSeat"), bots, describe, player, (number) => (visit.botSeat = number)),
    nameField(),
    h("button.primary", { "aria-disabled": session.busy }, t("join.sit")),
  );
}

/** Asks before moving the seat, so that a chat program's link preview cannot use up the link. */
export function arrival(session, visit) {
  if (visit.refusal) return deadEnd({ reason: visit.refusal });
  const onRefusal = (error) => (error.reason === "BAD_CREDENTIAL" ? (visit.refusal = "LINK_USED") : notify(error));
  const onclick = () => session.moveHere(visit, onRefusal);
  return h(
    "main.sheet.narrow",
    {},
    h("h2", {}, t("device.arrive")),
    h("p", {}, t("device.arrive.about")),
    h("button.primary", { onclick, "aria-disabled": session.busy }, t("device.playHere")),
  );
}
