// Tells the user what went wrong: a refusal until the next attempt, a lost connection until it is back.

import { outage } from "./client.js";
import { h, redraw } from "./dom.js";
import { known, language, t } from "./i18n.js";
import { gameLink } from "./route.js";
import { PresidentError } from "./sdk/index.js";

let shown = null;

/** Takes an error from the SDK, or the page's own `{ reason, values, isNews }`. */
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

/** `detail` is the key of a second sentence. */
export function explanation({ reason, code, message = "", values, detail }) {
  const name = reason === "BAD_CREDENTIAL" && message.includes("damaged") ? "DAMAGED_GUEST" : reason;
  const ours = known(`error.${name}`) ? `error.${name}` : "error.OTHER";
  // The server's message names the exact field or cards, but only in English.
  const isVague = ours === "error.OTHER" || reason === "MALFORMED_REQUEST";
  const adds = isVague || (code === "FAILED_PRECONDITION" && language === "en" && reason !== "ALREADY_PLAYING");
  const theirs = message.charAt(0).toUpperCase() + message.slice(1);
  return [
    h("strong", {}, t(ours, values?.())),
    detail && h("span", {}, known(detail)),
    adds && h("span", { lang: "en" }, theirs),
  ];
}

/** `reminder` is shown above the notices. */
export function notices(reminder) {
  const trouble = outage()?.reason;
  const isBusy = trouble === "RATE_LIMITED" || trouble === "OVERLOADED";
  const gameId = shown?.metadata?.game_id;
  const refusal = shown && [
    h("p.explanation", {}, explanation(shown)),
    gameId && h("a.button.quiet", { href: gameLink(gameId) }, t("common.toTable")),
    h("button.quiet", { onclick: dismissNotice }, t("common.ok")),
  ];
  return h(
    "div.notices",
    {},
    reminder,
    h(
      "div",
      { role: "alert" },
      trouble && h("p.notice.lost", {}, isBusy ? t("connection.busy") : t("connection.lost")),
      shown && h("div.notice.refused", { class: { news: shown.isNews } }, refusal),
    ),
  );
}
