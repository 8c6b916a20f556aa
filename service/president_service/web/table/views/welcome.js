// The top of the first screen, with links to unfinished games.

import { h } from "../dom.js";
import { language, t } from "../i18n.js";
import { presetTitle } from "../options.js";
import { gameLink } from "../route.js";
import { savedGames } from "../saved.js";
import { cardFace } from "./card.js";

export function welcome() {
  const unfinished = savedGames().filter(({ credential, hostToken, over }) => (credential || hostToken) && !over);
  return [
    h(
      "div.welcome",
      {},
      h("div.show-hand", {}, ["JK", "JC", "QH", "KS", "2D"].map(cardFace)),
      h("div", {}, h("h1", {}, "President"), h("p", {}, t("home.tagline"))),
    ),
    unfinished.length > 0 &&
      h("nav.resume", { "aria-label": t("home.resume") }, t("home.resume"), unfinished.slice(0, 4).map(resumeLink)),
  ];
}

function resumeLink({ gameId, preset, time }) {
  const begun = new Date(time).toLocaleString(language, { weekday: "short", hour: "numeric", minute: "2-digit" });
  return h("a.button", { href: gameLink(gameId) }, presetTitle(preset), h("small", {}, begun));
}
