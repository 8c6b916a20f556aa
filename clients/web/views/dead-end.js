// Says why there is no game to show, and offers a next step.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { explanation } from "../notice.js";
import { HOME } from "../route.js";
import { cardBack } from "./card.js";

export function deadEnd(refusal, { onRetry, ...ways } = {}) {
  return h(
    "main.sheet.narrow.dead-end",
    {},
    h("div.show-hand", {}, cardBack(), cardBack(), cardBack()),
    h("p.explanation", { role: "alert" }, explanation(refusal)),
    waysOn({ ...ways, onRetry: refusal.reason !== "GAME_NOT_FOUND" && onRetry }),
  );
}

export const takeSeatButton = (onclick) => onclick && h("button.primary.come-back", { onclick }, t("join.back"));

export function waysOn({ onWatch, onRetry, onTakeSeat }) {
  return h(
    "div.buttons",
    {},
    onRetry && h("button.primary", { onclick: onRetry }, t("common.retry")),
    takeSeatButton(onTakeSeat),
    onWatch && h("button", { onclick: onWatch }, t("join.watch")),
    h("a.button", { href: HOME }, t("common.newGame")),
  );
}
