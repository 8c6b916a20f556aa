// The table itself: the players round it, clockwise from the viewer, and the cards in the middle.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { isOver } from "../watch.js";
import { centre } from "./centre.js";
import { seat } from "./seat.js";
import { standings } from "./standings.js";

/** The player numbers on each side of the table. */
function sides({ seating, you }) {
  const first = Math.max(0, seating.indexOf(you?.player));
  const [viewer, ...others] = [...seating.slice(first), ...seating.slice(0, first)];
  const flank = Math.max(1, Math.floor(others.length / 3));
  return {
    near: [viewer],
    left: others.slice(0, flank),
    far: others.slice(flank, -flank),
    right: others.slice(-flank),
  };
}

export function felt(session) {
  const { game } = session;
  if (isOver(game)) return h("section.felt.over", {}, standings(game));
  const seated = Object.entries(sides(game));
  const sideOf = (number) => seated.find(([, numbers]) => numbers.includes(number))[0];
  return h(
    "section.felt",
    { class: { crowded: game.players.length > 6, reversed: game.reversed }, "aria-label": t("table.label") },
    seated.map(([side, numbers]) =>
      h(
        `div.side.${side}`,
        {},
        numbers.map((number) => seat(game, number)),
      ),
    ),
    centre(session, sideOf),
  );
}
