// Points so far, with those of the latest deals.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { personButton, removeButton } from "./person.js";
import { byStanding, hostTag, isOver, nameOf, youTag } from "./player.js";
import { reviewButton } from "./review.js";

const DEALS_SHOWN = 3;

export function scores(session) {
  const { game } = session;
  const results = game.results.slice(-DEALS_SHOWN);
  const heading = (text, label) => h("th", { scope: "col", "aria-label": label }, text);
  const row = (player) =>
    h(
      "tr",
      { key: player.number },
      h(
        "th",
        { scope: "row" },
        h(
          "div",
          {},
          nameOf(game, player.number),
          youTag(game, player.number) || hostTag(game, player.number),
          personButton(session, player),
          removeButton(session, player),
        ),
      ),
      results.map(({ finishOrder, points }) => h("td", {}, points[finishOrder.indexOf(player.number)])),
      h("td.total", {}, player.points),
    );
  const columns = [
    heading(t("scores.title")),
    results.map(({ dealNumber }) => heading(`#${dealNumber}`, t("scores.deal", { number: dealNumber }))),
    heading(t("scores.total")),
  ];
  return h(
    "section.panel.scores",
    { "aria-label": t("scores.title") },
    h("table", {}, h("thead", {}, h("tr", {}, columns)), h("tbody", {}, byStanding(game).map(row))),
    !isOver(game) && reviewButton(session),
  );
}
