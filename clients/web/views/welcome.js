// The top of the first screen, and links to unfinished games.

import { h } from "../dom.js";
import { language, t } from "../i18n.js";
import { presetTitle } from "../options.js";
import { gameLink } from "../route.js";
import { isWaiting } from "../watch.js";
import { cardFace } from "./card.js";
import { progress } from "./header.js";
import { namesOf, seated } from "./player.js";

export const welcome = () =>
  h(
    "div.welcome",
    {},
    h("div.show-hand", {}, ["JK", "JC", "QH", "KS", "2D"].map(cardFace)),
    h("div", {}, h("h1", {}, "President"), h("p", {}, t("home.tagline"))),
  );

export const myGamesPanel = (games) =>
  games.length > 0 &&
  h("nav.sheet.resume", { "aria-label": t("home.resume") }, h("h2", {}, t("home.resume")), games.map(resumeLink));

/** A link to a game, with a `status` beside its name and `details` below. */
export const gameRow = (href, preset, status, details, props) =>
  h("a.game-row", { href, key: href, ...props }, h("strong", {}, presetTitle(preset)), status, h("small", {}, details));

function resumeLink({ keys: { gameId, preset, time }, game, rematch }) {
  const begun = new Date(time).toLocaleString(language, { weekday: "short", hour: "numeric", minute: "2-digit" });
  const others = game ? seated(game).filter((number) => number !== game.you?.player) : [];
  const details = [begun, others.length > 0 && [" · ", namesOf(game, others)]];
  return gameRow(gameLink(rematch?.gameId ?? gameId), preset, game && status(game, rematch), details);
}

function status(game, rematch) {
  if (rematch) return h("span.status.urgent", {}, t("end.rematch"));
  if (game.you?.choices.length) return h("span.status.urgent", {}, t("prompt.yourTurn"));
  return h("span.status", {}, isWaiting(game) ? t("home.waiting") : progress(game));
}
