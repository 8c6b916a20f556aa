// Says why there is no game to show, and offers a next step.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { explanation } from "../notice.js";
import { HOME } from "../route.js";
import { cardBack } from "./card.js";

export function deadEnd(refusal, onWatch) {
  const reason = refusal.reason === "NOT_ALLOWED" ? "NO_SPECTATORS" : refusal.reason;
  return h(
    "main.sheet.narrow.dead-end",
    {},
    h("div.show-hand", {}, cardBack(), cardBack(), cardBack()),
    h("p.explanation", { role: "alert" }, explanation({ reason, status: refusal.status, message: refusal.message })),
    waysOn(onWatch),
  );
}

export function waysOn(onWatch) {
  return h(
    "div.buttons",
    {},
    onWatch && h("button", { type: "button", onclick: onWatch }, t("join.watch")),
    h("a.button", { href: HOME }, t("common.newGame")),
  );
}
