// The seats of a game that has not started, and the host's controls for filling them.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { botLevel, fewestPlayers } from "../options.js";
import { HOME } from "../route.js";
import { invited } from "../session.js";
import { takeSeatButton } from "./dead-end.js";
import { botField } from "./fields.js";
import { isBarred, joinForm } from "./invitation.js";
import { codeForm } from "./join-panel.js";
import { personButton, removeButton } from "./person.js";
import { avatar, hostTag, isOffline, named, nameOf, openSeats, people, seated, youTag } from "./player.js";
import { endButton, inviteFields, leaveButton } from "./table-menu.js";

/** `code` is the invite code, if the viewer has one to pass on. */
export function lobby(session, visit, code) {
  const { game, isHost, me } = session;
  visit.bot ??= game.fillWith === "BOT_LEVEL_UNSPECIFIED" ? "BOT_LEVEL_HEURISTIC" : game.fillWith;
  const isOpenToViewer = !me && !isBarred(session) && !game.seatsReserved && openSeats(game).length > 0;
  return h(
    "main.sheet.narrow.lobby",
    {},
    h("h2", { "aria-live": "polite" }, heading(game)),
    game.startTime && h("p", { role: "timer" }, startsIn(session, game)),
    game.partySize > 0 && h("p", {}, t("lobby.party.about")),
    game.forfeitAfter > 0 && h("p.warning", {}, t("lobby.forfeits", { count: game.forfeitAfter })),
    inviteFields(game, code, t(game.partySize ? "lobby.inviteFriend" : "lobby.invite")),
    h(
      "ol.lobby-seats",
      {},
      game.players.map((player) => seat(session, player, visit)),
    ),
    takeSeatButton(session.wayBack),
    isOpenToViewer && (isHost || game.listed ? joinForm(session, visit, game, session.inviteCode) : wayIn()),
    isHost && hostControls(session, visit),
    !isHost && !game.startTime && !game.partySize && h("p", {}, t(game.hold ? "lobby.held" : "lobby.patience")),
    h(
      "div.buttons",
      {},
      leaveButton(session) || h("a.button", { href: HOME }, t("common.newGame")),
      endButton(session),
    ),
  );
}

function heading(game) {
  if (game.seatsReserved) return t("lobby.rematch");
  if (game.partySize) return t("lobby.party", { count: game.partySize - people(game).length });
  const count = openSeats(game).length;
  return count ? t("lobby.waiting", { count }) : t("lobby.full");
}

export function startsIn({ watch }, game) {
  const count = Math.max(0, Math.ceil((Date.parse(game.startTime) - watch.serverTime()) / 1000));
  return t(openSeats(game).length ? "lobby.startsIn" : "lobby.startsFullIn", { count });
}

const wayIn = () => [h("p", {}, t("lobby.needsCode")), codeForm()];

function seat(session, player, visit) {
  const { game, isHost } = session;
  const { number, kind } = player;
  const isOpen = kind === "PLAYER_KIND_OPEN";
  const awaited = game.seatsReserved && (session.before?.players ?? invited.get(game.gameId))?.[number - 1].name;
  // Seat 0 means the first open seat. Sending this seat's number would remove a person who had just taken it.
  const seatBot = () => session.manage("seatBot", { player: 0, bot: visit.bot });
  const mayFill = isHost && !game.seatsReserved && player === openSeats(game)[0];
  return h(
    "li",
    { key: number, class: { vacant: isOpen } },
    avatar(player),
    isOpen ? named(awaited || t("lobby.open")) : nameOf(game, number),
    youTag(game, number),
    hostTag(game, number),
    h("small", {}, remark(session, player)),
    mayFill && h("button.quiet", { onclick: seatBot }, t("lobby.seatBot")),
    personButton(session, player),
    removeButton(session, player, visit.bot),
  );
}

function remark(session, player) {
  if (player.kind === "PLAYER_KIND_BOT") return botLevel(player.bot);
  if (session.game.seatsReserved)
    return player.kind === "PLAYER_KIND_OPEN" ? t("lobby.undecided") : t("lobby.accepted");
  return isOffline(session, player) && t("seat.offline");
}

function hostControls(session, visit) {
  const { game } = session;
  const start = (selector, label, bot) => h(selector, { onclick: () => session.manage("startGame", { bot }) }, label);
  if (!openSeats(game).length) return start("button.primary", t("lobby.start"));
  const areEnough = !game.seatsReserved && seated(game).length >= fewestPlayers(game);
  return h(
    "div.host-controls",
    {},
    botField(visit),
    start("button.primary", t("lobby.startWithBots"), visit.bot),
    areEnough && start("button", t("lobby.startWithout")),
  );
}
