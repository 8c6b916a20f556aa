// The seats of a game that has not started, and the host's controls for filling them.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { botLevel, fewestPlayers } from "../options.js";
import { botField } from "./fields.js";
import { joinForm } from "./invitation.js";
import { codeForm } from "./join-panel.js";
import { avatar, isOffline, named, nameOf, openSeats, seated, youTag } from "./player.js";
import { endButton, inviteFields, leaveButton, removeButton } from "./table-menu.js";

export function lobby(session, guest) {
  const { game, keys, isHost, me } = session;
  const count = openSeats(game).length;
  return h(
    "main.sheet.narrow.lobby",
    {},
    h("h2", { "aria-live": "polite" }, game.seatsReserved ? t("lobby.rematch") : t("lobby.waiting", { count })),
    game.startTime && h("p", { role: "timer" }, startsIn(session, game)),
    !game.seatsReserved && inviteFields(session),
    h(
      "ol.lobby-seats",
      {},
      game.players.map((player) => seat(session, player, guest)),
    ),
    !me && !game.seatsReserved && (isHost || game.listed ? joinForm(session, guest, game, keys.inviteCode) : wayIn()),
    isHost ? hostControls(session, guest) : !game.startTime && h("p", {}, t("lobby.patience")),
    h("div.buttons", {}, leaveButton(session), endButton(session)),
  );
}

export function startsIn({ watch }, { startTime }) {
  return t("lobby.startsIn", { count: Math.max(0, Math.ceil((Date.parse(startTime) - watch.serverTime()) / 1000)) });
}

const wayIn = () => [h("p", {}, t("lobby.needsCode")), codeForm()];

function seat(session, player, guest) {
  const { game, keys, isHost } = session;
  const { number, kind } = player;
  const isOpen = kind === "PLAYER_KIND_OPEN";
  const awaited = isOpen && game.seatsReserved && keys.invited?.[number - 1];
  // Seat 0 means the first open seat. Sending this seat's number would remove a person who had just taken it.
  const seatBot = () => session.manage("seatBot", { player: 0, bot: guest.bot });
  const mayFill = isHost && !game.seatsReserved && player === openSeats(game)[0];
  return h(
    "li",
    { key: number, class: { vacant: isOpen } },
    avatar(player),
    isOpen ? named(awaited || t("lobby.open")) : nameOf(game, number),
    youTag(game, number),
    h("small", {}, remark(session, player)),
    mayFill && h("button.quiet", { onclick: seatBot }, t("lobby.seatBot")),
    removeButton(session, player, guest.bot),
  );
}

function remark(session, player) {
  if (player.kind === "PLAYER_KIND_BOT") return botLevel(player.bot);
  if (session.game.seatsReserved)
    return player.kind === "PLAYER_KIND_OPEN" ? t("lobby.undecided") : t("lobby.accepted");
  return isOffline(session, player) && t("seat.offline");
}

function hostControls(session, guest) {
  const { game } = session;
  const areEnough = !game.seatsReserved && seated(game).length >= fewestPlayers(game);
  return h(
    "div.host-controls",
    {},
    botField(guest),
    h("button.primary", { onclick: () => session.manage("startGame", { bot: guest.bot }) }, t("lobby.startWithBots")),
    areEnough && h("button", { onclick: () => session.manage("startGame") }, t("lobby.startWithout")),
  );
}
