// The bar on top of every screen.

import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { notify } from "../notice.js";
import { presetTitle } from "../options.js";
import { HOME } from "../route.js";
import { icon } from "./card.js";
import { languageSelect } from "./fields.js";

/** `settings` are those that the help describes. A table has a `menu` of its own. */
export function header({ game, settings = game, menu }, isLoading) {
  const loadHelp = async () => (await import("./help.js")).help.bind(null, settings);
  const loadMenu = async () => menu ?? (await import("./profile.js")).profileMenu;
  const button = (name, label, load) => {
    const onclick = () =>
      load().then(
        (view) => openDialog(view, name),
        () => notify({ reason: "NOT_LOADED" }),
      );
    return h("button.quiet", { key: name, onclick, "aria-label": label }, icon(name), h("span", {}, label));
  };
  return h(
    "header.bar",
    {},
    h("a.brand", { href: HOME, "aria-label": t("common.home") }, icon("crown")),
    game && h("h1", {}, presetTitle(game.preset), game.dealNumber > 0 && h("small", {}, progress(game))),
    h(
      "div.tools",
      {},
      !game && languageSelect(),
      settings && button("help", t("help.title"), loadHelp),
      !isLoading && button("menu", t("menu.title"), loadMenu),
    ),
  );
}

export const progress = ({ dealNumber: number, dealCount: total, targetPoints: count }) =>
  count ? t("table.dealToTarget", { number, count }) : t("table.deal", { number, total });
