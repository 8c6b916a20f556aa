// What a guest sees on following an invite link.

import { h } from "../dom.js";
import { say, t } from "../i18n.js";
import { gameLink } from "../route.js";
import { isOver } from "../watch.js";
import { deadEnd, waysOn } from "./dead-end.js";
import { form, nameField } from "./fields.js";
import { namesOf } from "./player.js";

export const openSeats = (game) => game.players.filter(({ kind }) => kind === "PLAYER_KIND_OPEN");

export function invitation(session, guest) {
  const { game } = session;
  const onWatch = game && (() => location.assign(gameLink(game.gameId)));
  if (game && isOver(game)) return deadEnd({ reason: "GAME_OVER" }, onWatch);
  // While a join request is pending, the seat that filled the game may be this guest's own.
  if (game && !openSeats(game).length && !session.busy) return deadEnd({ reason: "GAME_FULL" }, onWatch);
  const seated = game?.players.filter(({ name }) => name).map(({ number }) => number) ?? [];
  return h(
    "main.sheet.narrow.invitation",
    {},
    h("h2", {}, t("join.title")),
    seated.length > 0 && h("p", {}, say("join.seated", { names: namesOf(game, seated) })),
    joinForm(session, guest),
    waysOn(onWatch),
  );
}

export function joinForm(session, guest) {
  return form(
    "form.join",
    () => session.join(guest.name.trim(), guest.inviteCode),
    nameField(guest),
    h("button.primary", { "aria-disabled": session.busy }, t("join.sit")),
  );
}
