// Overlapping cards to choose from. The fan is one tab stop, and the arrow keys move within it.

import { h } from "../dom.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -Infinity, End: Infinity };
/** The most cards in a row, on a phone held upright and on one held sideways. */
const MOST_IN_A_ROW = { narrow: 13, short: 22 };
const focusedIndex = {};

let keyboardInUse = false;
addEventListener("keydown", () => (keyboardInUse = true));
addEventListener("pointerdown", () => (keyboardInUse = false));

const focusOn = (node) => keyboardInUse && node.querySelector('.slot[tabindex="0"]')?.focus({ preventScroll: true });

/** Playing a card removes the focused element, so this moves the focus to its neighbour. */
export const keepFocus = () => document.activeElement === document.body && focusOn(document);

/** `slots` have a `key`, a `label`, a `picture`, `chosen`, `flags` and `onclick`. */
export function fan(name, label, slots, { takesFocus } = {}) {
  const within = (index) => Math.max(0, Math.min(slots.length - 1, index));
  const tabStop = within(focusedIndex[name] ?? 0);

  function onkeydown(event) {
    if (!(event.key in STEPS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.currentTarget.children[within(tabStop + STEPS[event.key])].focus();
  }

  const button = ({ key, label, picture, chosen, flags, onclick }, index) =>
    h(
      "button.slot",
      {
        key,
        class: flags,
        tabindex: index === tabStop ? 0 : -1,
        "aria-pressed": chosen,
        "data-slot": key,
        onclick,
        onfocus: () => (focusedIndex[name] = index),
      },
      h("span", { role: "img", "aria-label": label }, picture),
    );
  const columns = (most) => Math.ceil(slots.length / Math.ceil(slots.length / most));
  const vars = { count: slots.length, narrow: columns(MOST_IN_A_ROW.narrow), short: columns(MOST_IN_A_ROW.short) };
  const flags = { "one-row": slots.length <= MOST_IN_A_ROW.short };
  const props = { role: "toolbar", "aria-label": label, class: flags, vars, onkeydown, mounted: takesFocus && focusOn };
  return slots.length > 0 && h(`div.fan.${name}`, props, slots.map(button));
}
