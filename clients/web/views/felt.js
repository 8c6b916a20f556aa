// The table itself: the players round it, clockwise from the viewer, and the cards in the middle.

import { h, redraw } from "../dom.js";
import { t } from "../i18n.js";
import { centre, signs } from "./centre.js";
import { seat } from "./seat.js";

const MOST_OPPOSITE = 3;
const shortScreen = matchMedia("(max-height: 500px)");
shortScreen.onchange = redraw;

/** The player numbers on each side of the table. */
function sides({ seating, you }) {
  const first = Math.max(0, seating.indexOf(you?.player));
  const [viewer, ...others] = [...seating.slice(first), ...seating.slice(0, first)];
  const flank = others.length < 2 ? 0 : Math.max(1, Math.ceil((others.length - MOST_OPPOSITE) / 2));
  const end = others.length - flank;
  return { near: [viewer], left: others.slice(0, flank), far: others.slice(flank, end), right: others.slice(end) };
}

/** A click on the felt skips the events that are waiting to be shown. */
export function felt(session) {
  const { game, playback } = session;
  const flags = { compact: game.players.length > 6 || shortScreen.matches, reversed: game.reversed };
  const side = ([name, numbers]) =>
    h(
      `div.side.${name}`,
      {},
      numbers.map((number) => seat(session, number)),
    );
  return h(
    "section.felt",
    { class: flags, "aria-label": t("table.label"), onclick: () => playback.catchUp() },
    Object.entries(sides(game)).map(side),
    signs(game, playback.scene),
    centre(game, playback.scene),
  );
}
