// Tells the user what went wrong: a refusal until the next attempt, a lost connection until it is back.

import { Refusal } from "./api.js";
import { isLost, retryNow } from "./connection.js";
import { h, redraw } from "./dom.js";
import { known, language, t } from "./i18n.js";

let shown = null;

export function notify(refusal) {
  shown = refusal;
  redraw();
}

export const dismissNotice = () => notify(null);

/** Runs something that the user asked for, and hands a refusal to `onRefusal`. Leaving the screen ends it quietly. */
export async function attempt(action, onRefusal = notify) {
  try {
    await action();
  } catch (error) {
    if (error instanceof Refusal) onRefusal(error);
    else if (error.name !== "AbortError") throw error;
  } finally {
    redraw();
  }
}

export function explanation({ reason, status, message = "" }) {
  const ours = known(`error.${reason}`);
  // The server's message names the exact field or cards, but only in English.
  const adds = status === "INVALID_ARGUMENT" || (status === "FAILED_PRECONDITION" && language === "en");
  const theirs = message.charAt(0).toUpperCase() + message.slice(1);
  return [ours && h("strong", {}, ours), (adds || !ours) && h("span", { lang: "en" }, theirs)];
}

export function notices() {
  const notice = (selector, text, label, onclick) =>
    h(selector, {}, h("p.explanation", {}, text), h("button.quiet", { onclick }, label));
  return h(
    "div.notices",
    { role: "alert" },
    isLost() && notice("div.notice.lost", t("connection.lost"), t("connection.retry"), retryNow),
    shown && notice("div.notice.refused", explanation(shown), t("common.ok"), dismissNotice),
  );
}
