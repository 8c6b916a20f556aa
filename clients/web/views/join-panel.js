// Ways into other people's games: by an invite code, or from the list of open lobbies.

import { call, NOBODY } from "../client.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { attempt, dismissNotice, notify } from "../notice.js";
import { code, gameLink, routeOf } from "../route.js";
import { field, form } from "./fields.js";
import { namesOf, openSeats, seated } from "./player.js";
import { gameRow } from "./welcome.js";

export function joinPanel(lobbies, signal) {
  const row = (game) => {
    const status = h("span.status", {}, t("home.openSeats", { count: openSeats(game).length }));
    const link = gameLink(game.gameId, { invite: "" });
    return gameRow(link, game.preset, status, namesOf(game, seated(game)));
  };
  return h(
    "section.sheet.join-panel",
    { "aria-label": t("home.join") },
    h("h2", {}, t("home.join")),
    codeForm(signal),
    lobbies.length ? lobbies.map(row) : h("small", {}, t("home.noLobbies")),
  );
}

/** The form for an invite code. It also accepts a whole invite link. */
export function codeForm(signal) {
  async function find(typed) {
    dismissNotice();
    const inviteCode = routeOf(typed).inviteCode ?? code(typed);
    const { game } = await call("getInvite", { inviteCode: inviteCode || "0" }, { ...NOBODY, signal });
    location.assign(gameLink(game.gameId, { invite: inviteCode }));
  }
  const onRefusal = (error) => notify(error.reason === "GAME_NOT_FOUND" ? { reason: "NO_SUCH_CODE" } : error);
  const typing = { autocomplete: "off", autocapitalize: "characters", spellcheck: "false", maxlength: 500 };
  return form(
    "form.one-field",
    ({ target }) => attempt(() => find(target.elements.code.value), onRefusal),
    field(t("join.code"), h("input", { name: "code", required: true, ...typing })),
    h("button", {}, t("home.find")),
  );
}
