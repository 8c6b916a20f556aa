// The bar on top of every screen.

import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { presetTitle } from "../options.js";
import { HOME } from "../route.js";
import { icon } from "./card.js";
import { languageSelect } from "./fields.js";
import { help } from "./help.js";
import { tableMenu } from "./table-menu.js";

/** `settings` are those that the help describes. With a `session`, the bar is over a table and has its menu. */
export function header({ game, settings = game, session }) {
  const button = (name, label, view) =>
    h("button.quiet", { onclick: () => openDialog(view, name), "aria-label": label }, icon(name), h("span", {}, label));
  return h(
    "header.bar",
    {},
    h("a.brand", { href: HOME, "aria-label": t("common.home") }, icon("crown")),
    game && h("h1", {}, presetTitle(game.preset), game.dealNumber > 0 && h("small", {}, progress(game))),
    h(
      "div.tools",
      {},
      settings && button("help", t("help.title"), () => help(settings)),
      session ? button("menu", t("menu.title"), () => tableMenu(session)) : languageSelect(),
    ),
  );
}

export const progress = ({ dealNumber: number, dealCount: total, targetPoints: count }) =>
  count ? t("table.dealToTarget", { number, count }) : t("table.deal", { number, total });
