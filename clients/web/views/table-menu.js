// What a player or the host can do besides playing cards.

import { askFirst, closing, dialogHead, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { say, t } from "../i18n.js";
import { gameLink } from "../route.js";
import { EMOTES, isOver } from "../watch.js";
import { icon } from "./card.js";
import { checkField, languageSelect, linkField } from "./fields.js";
import { botsToReplace } from "./invitation.js";
import { log } from "./log.js";
import { named } from "./player.js";
import { scores } from "./scores.js";

/** The scores and the log are shown here only on a screen that has no room for them beside the table. */
export function tableMenu(session) {
  const { game } = session;
  const isOn = game && !isOver(game);
  return [
    dialogHead(t("menu.title"), languageSelect()),
    isOn && actions(session),
    game && h("div.panels", {}, scores(session), log(session)),
    isOn && botsToReplace(game).length > 0 && inviteFields(session, t("menu.inviteLate")),
    isOn && game.allowSpectators && linkField(t("menu.watchLink"), gameLink(game.gameId)),
    game?.scripted && h("small", {}, t("table.scripted")),
  ];
}

function actions(session) {
  const { game, me, isHost } = session;
  const setPaused = closing(() => session.manage("setPaused", { paused: !game.paused }));
  return h(
    "div.actions",
    {},
    isHost && h("button.quiet", { onclick: setPaused }, game.paused ? t("menu.resume") : t("menu.pause")),
    me && h("button.quiet", { onclick: () => openDialog(() => otherDevice(session)) }, t("device.move")),
    leaveButton(session),
    endButton(session),
    me && game.allowAutoplay && checkField("autoplay", t("menu.autoplay"), me.away, (on) => session.setAutoplay(on)),
  );
}

export function inviteFields({ gameId, keys: { hostToken, inviteCode } }, label = t("lobby.invite")) {
  if (!hostToken || !inviteCode) return null;
  return [
    linkField(label, gameLink(gameId, { invite: inviteCode })),
    h("p.invite-code", {}, t("lobby.code"), " ", h("b", {}, inviteCode.replace(/.{5}\B/, "$&-"))),
  ];
}

const otherDevice = ({ gameId, keys: { credential, hostToken } }) => [
  dialogHead(t("device.move")),
  credential
    ? [
        h("p", {}, t("device.about")),
        linkField(t("device.link"), gameLink(gameId, { seat: credential.token, host: hostToken })),
      ]
    : h("p", {}, t("device.moved")),
];

export function leaveButton(session) {
  const question = session.game.dealNumber ? "menu.leaveGame" : "menu.leaveLobby";
  const onclick = () => askFirst(t(question), t("menu.leave"), () => session.leave());
  return session.me && h("button.quiet", { key: "leave", onclick }, t("menu.leave"));
}

export function endButton(session) {
  const onclick = () => askFirst(t("menu.endGame"), t("menu.end"), () => session.manage("endGame"));
  return session.isHost && h("button.quiet", { key: "end", onclick }, t("menu.end"));
}

/** Lets the host put a bot in another person's place. */
export function removeButton(session, player, bot) {
  const { game, isHost, me } = session;
  const { number, name, kind } = player;
  if (!isHost || player === me || kind !== "PLAYER_KIND_PERSON" || isOver(game)) return null;
  const remove = () => session.manage("seatBot", { player: number, expectedName: name, bot });
  const onclick = () => askFirst(say("menu.removePlayer", { name: named(name) }), t("menu.remove"), remove);
  const label = t("menu.removeName", { name });
  return h("button.quiet.remove", { onclick, "aria-label": label, title: label }, "×");
}

export function emoteButton(session) {
  const choice = (emote) => h("button", { onclick: closing(() => session.emote(emote)) }, t(`emote.${emote}`));
  const onclick = () => openDialog(() => [dialogHead(t("emote.title")), h("div.emotes", {}, EMOTES.map(choice))]);
  return session.game.allowSignals && h("button.say", { onclick, "aria-label": t("emote.title") }, icon("speech"));
}
