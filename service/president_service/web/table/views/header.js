// The bar on top of every screen.

import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { language, LOCALES, setLanguage, t } from "../i18n.js";
import { presetTitle } from "../options.js";
import { HOME } from "../route.js";
import { icon } from "./card.js";
import { help } from "./help.js";

export function header(game) {
  const onchange = ({ target }) => setLanguage(target.value);
  const languages = Object.entries(LOCALES).map(([code, texts]) =>
    h("option", { value: code, lang: code }, texts["language.name"]),
  );
  return h(
    "header.bar",
    {},
    h("a.brand", { href: HOME, "aria-label": t("common.home") }, icon("crown")),
    game && h("h1", {}, presetTitle(game.preset), game.dealNumber > 0 && h("small", {}, progress(game))),
    h(
      "button.quiet.help",
      { onclick: () => openDialog(() => help(game)), "aria-label": t("help.title") },
      h("span", {}, t("help.title")),
    ),
    h("select", { "aria-label": t("language.label"), value: language, onchange }, languages),
  );
}

const progress = (game) => t("table.deal", { number: game.dealNumber, total: game.dealCount });
