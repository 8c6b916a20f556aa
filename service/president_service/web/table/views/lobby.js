// The seats of a game that has not started, and the host's means of filling them.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { botLevel } from "../options.js";
import { gameLink } from "../route.js";
import { botField, linkField } from "./fields.js";
import { joinForm, openSeats } from "./invitation.js";
import { avatar, nameOf, youTag } from "./player.js";
import { endButton, leaveButton, removeButton } from "./table-menu.js";

export function lobby(sitting, form) {
  const { game, keys, isHost, me } = sitting;
  const count = openSeats(game).length;
  return h(
    "main.sheet.narrow.lobby",
    {},
    h("h2", { "aria-live": "polite" }, t("lobby.waiting", { count })),
    isHost && linkField(t("lobby.invite"), gameLink(game.gameId, keys.inviteCode)),
    h(
      "ol.lobby-seats",
      {},
      game.players.map((player) => seat(sitting, player, form)),
    ),
    isHost && !me && joinForm(sitting, form),
    isHost ? hostControls(sitting, form) : h("p", {}, t("lobby.patience")),
    h("div.buttons", {}, leaveButton(sitting), endButton(sitting)),
  );
}

function seat(sitting, player, form) {
  const { game, isHost } = sitting;
  const { number, kind } = player;
  // Seat 0 is the first open one. Naming this seat would throw out a friend who had just taken it.
  const seatBot = () => sitting.seatBot(0, form.bot);
  return h(
    "li",
    { key: number },
    avatar(player),
    kind === "PLAYER_KIND_OPEN" ? h("span.name.vacant", {}, t("lobby.open")) : nameOf(game, number),
    youTag(game, number),
    kind === "PLAYER_KIND_BOT" && h("small", {}, botLevel(player.bot)),
    isHost && player === openSeats(game)[0] && h("button.quiet", { onclick: seatBot }, t("lobby.seatBot")),
    removeButton(sitting, player, form.bot),
  );
}

function hostControls(sitting, form) {
  return h(
    "div.host-controls",
    {},
    botField(form),
    h("button.primary", { onclick: () => sitting.start(form.bot) }, t("lobby.startWithBots")),
    h("button", { onclick: () => sitting.start() }, t("lobby.startWithout")),
  );
}
