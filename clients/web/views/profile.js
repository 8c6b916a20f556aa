// The part of the menu that is about the guest, and not about a game.

import { call, guestToken } from "../client.js";
import { askFirst, dialogHead, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { attempt } from "../notice.js";
import { setListed } from "../people.js";
import { linkTo } from "../route.js";
import { forgetAll, recallList } from "../saved.js";
import { languageSelect, linkField } from "./fields.js";
import { named } from "./player.js";

export const profileMenu = () => [
  dialogHead(t("menu.title"), languageSelect()),
  h("div.actions", {}, profileButtons()),
];

/** `isOldSeat` is set at a seat that is not the guest's, and so would not follow them to another device. */
export function profileButtons(isOldSeat) {
  const button = (label, onclick) => h("button.quiet", { key: label, onclick }, label);
  const hasListed = recallList("blocked").length + recallList("muted").length > 0;
  return [
    guestToken() && !isOldSeat && button(t("device.add"), () => openDialog(otherDevice)),
    hasListed && button(t("people.title"), () => openDialog(listedPeople)),
    button(t("forget.title"), () => askFirst(t("forget.question"), t("forget.title"), forgetMe, t("forget.about"))),
  ];
}

const otherDevice = () => [
  dialogHead(t("device.add")),
  h("p", {}, t("device.about")),
  h("p.warning", {}, t("device.warning")),
  linkField(t("device.link"), linkTo({ guest: guestToken() })),
];

function listedPeople() {
  const row = (list) => (person) =>
    h(
      "li",
      { key: `${list}/${person.id}` },
      named(person.name),
      h("button.quiet", { onclick: () => setListed(list, person, false) }, t(`people.undo.${list}`)),
    );
  const rows = ["blocked", "muted"].flatMap((list) => recallList(list).map(row(list)));
  return [dialogHead(t("people.title")), rows.length ? h("ul.lobby-seats", {}, rows) : h("p", {}, t("people.none"))];
}

const forgetMe = () =>
  attempt(async () => {
    // A damaged token names nobody, so there is nothing on the server to erase.
    const unlessDamaged = (error) => error.reason === "BAD_CREDENTIAL" || Promise.reject(error);
    if (guestToken()) await call("forgetMe", {}, { timeoutMs: 60_000 }).catch(unlessDamaged);
    forgetAll();
    history.replaceState(null, "", linkTo({}));
    location.reload();
  });
