// What a player or the host can do besides playing cards.

import { askFirst, closing, dialogHead, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { gameLink } from "../route.js";
import { EMOTES } from "../watch.js";
import { icon } from "./card.js";
import { checkField, languageSelect, linkField } from "./fields.js";
import { botsToReplace } from "./invitation.js";
import { log } from "./log.js";
import { isOver, leaveQuestion } from "./player.js";
import { profileButtons } from "./profile.js";
import { scores } from "./scores.js";

/** The scores and the log are shown here only on a screen that has no room for them beside the table. */
export function tableMenu(session) {
  const { game } = session;
  const isOn = game && !isOver(game);
  return [
    dialogHead(t("menu.title"), languageSelect()),
    isOn && actions(session),
    game && h("div.panels", {}, scores(session), log(session)),
    isOn && botsToReplace(game).length > 0 && inviteFields(game, session.inviteCode, t("menu.inviteLate")),
    isOn && game.allowSpectators && linkField(t("menu.watchLink"), gameLink(game.gameId)),
    game?.scripted && h("small", {}, t("table.scripted")),
    h("div.actions", { key: "profile" }, profileButtons(Boolean(session.old.token))),
  ];
}

function actions(session) {
  const { game, me, isHost } = session;
  const setPaused = closing(() => session.manage("setPaused", { paused: !game.paused }));
  return h(
    "div.actions",
    {},
    isHost && h("button.quiet", { onclick: setPaused }, game.paused ? t("menu.resume") : t("menu.pause")),
    leaveButton(session),
    endButton(session),
    me && game.allowAutoplay && checkField("autoplay", t("menu.autoplay"), me.away, (on) => session.setAutoplay(on)),
  );
}

export const inviteFields = ({ gameId }, code, label) =>
  code && [
    linkField(label, gameLink(gameId, { invite: code })),
    h("p.invite-code", {}, t("lobby.code"), " ", h("b", {}, code.replace(/.{5}\B/, "$&-"))),
  ];

export function leaveButton(session) {
  const { game, me, promised } = session;
  const onclick = () => askFirst(leaveQuestion(game), t("menu.leave"), () => session.leave(game));
  return (me || promised > 0) && h("button.quiet", { key: "leave", onclick }, t("menu.leave"));
}

export function endButton(session) {
  const onclick = () => askFirst(t("menu.endGame"), t("menu.end"), () => session.manage("endGame"));
  return session.isHost && h("button.quiet", { key: "end", onclick }, t("menu.end"));
}

export function emoteButton(session) {
  const choice = (emote) => h("button", { onclick: closing(() => session.emote(emote)) }, t(`emote.${emote}`));
  const onclick = () => openDialog(() => [dialogHead(t("emote.title")), h("div.emotes", {}, EMOTES.map(choice))]);
  return session.game.allowSignals && h("button.say", { onclick, "aria-label": t("emote.title") }, icon("speech"));
}
