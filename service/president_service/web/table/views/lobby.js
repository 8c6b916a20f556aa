// The seats of a game that has not started, and the host's controls for filling them.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { botLevel } from "../options.js";
import { gameLink } from "../route.js";
import { botField, linkField } from "./fields.js";
import { joinForm, openSeats } from "./invitation.js";
import { avatar, nameOf, youTag } from "./player.js";
import { endButton, leaveButton, removeButton } from "./table-menu.js";

export function lobby(session, form) {
  const { game, keys, isHost, me } = session;
  const count = openSeats(game).length;
  return h(
    "main.sheet.narrow.lobby",
    {},
    h("h2", { "aria-live": "polite" }, t("lobby.waiting", { count })),
    isHost && linkField(t("lobby.invite"), gameLink(game.gameId, keys.inviteCode)),
    h(
      "ol.lobby-seats",
      {},
      game.players.map((player) => seat(session, player, form)),
    ),
    isHost && !me && joinForm(session, form),
    isHost ? hostControls(session, form) : h("p", {}, t("lobby.patience")),
    h("div.buttons", {}, leaveButton(session), endButton(session)),
  );
}

function seat(session, player, form) {
  const { game, isHost } = session;
  const { number, kind } = player;
  // Seat 0 means the first open seat. Sending this seat's number would remove a person who had just taken it.
  const seatBot = () => session.seatBot(0, form.bot);
  return h(
    "li",
    { key: number },
    avatar(player),
    kind === "PLAYER_KIND_OPEN" ? h("span.name.vacant", {}, t("lobby.open")) : nameOf(game, number),
    youTag(game, number),
    kind === "PLAYER_KIND_BOT" && h("small", {}, botLevel(player.bot)),
    isHost && player === openSeats(game)[0] && h("button.quiet", { onclick: seatBot }, t("lobby.seatBot")),
    removeButton(session, player, form.bot),
  );
}

function hostControls(session, form) {
  return h(
    "div.host-controls",
    {},
    botField(form),
    h("button.primary", { onclick: () => session.start(form.bot) }, t("lobby.startWithBots")),
    h("button", { onclick: () => session.start() }, t("lobby.startWithout")),
  );
}
