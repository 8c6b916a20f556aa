// Tells the user what went wrong: a refusal until the next attempt, a lost connection until it is back.

import { outage } from "./client.js";
import { h, redraw } from "./dom.js";
import { known, language, t } from "./i18n.js";
import { PresidentError } from "./sdk/index.js";

let shown = null;

/** Takes an error from the SDK, or the page's own `{ reason, values }`. */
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
    if (error instanceof PresidentError) onRefusal(error);
    else if (error.name !== "AbortError") throw error;
  } finally {
    redraw();
  }
}

export function explanation({ reason, code, message = "", values }) {
  const ours = known(`error.${reason}`) ? `error.${reason}` : "error.OTHER";
  // The server's message names the exact field or cards, but only in English.
  const isVague = ours === "error.OTHER" || reason === "MALFORMED_REQUEST";
  const adds = isVague || (code === "FAILED_PRECONDITION" && language === "en");
  const theirs = message.charAt(0).toUpperCase() + message.slice(1);
  return [h("strong", {}, t(ours, values?.())), adds && h("span", { lang: "en" }, theirs)];
}

export function notices() {
  const trouble = outage()?.reason;
  const isBusy = trouble === "RATE_LIMITED" || trouble === "OVERLOADED";
  const dismiss = h("button.quiet", { onclick: dismissNotice }, t("common.ok"));
  return h(
    "div.notices",
    { role: "alert" },
    trouble && h("p.notice.lost", {}, isBusy ? t("connection.busy") : t("connection.lost")),
    shown && h("div.notice.refused", {}, h("p.explanation", {}, explanation(shown)), dismiss),
  );
}
