// Overlapping cards to choose from. The fan is one tab stop, and the arrow keys move within it.

import { h } from "../dom.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -Infinity, End: Infinity };
const MOST_IN_A_NARROW_ROW = 13;
const focusedIndex = {};

/** `slots` have a `key`, a `label`, a `picture`, `chosen`, `flags` and `onclick`. */
export function fan(name, label, slots) {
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
        "aria-label": label,
        "aria-pressed": chosen,
        "data-slot": key,
        onclick,
        onfocus: () => (focusedIndex[name] = index),
      },
      picture,
    );
  const narrowRows = Math.ceil(slots.length / MOST_IN_A_NARROW_ROW);
  const vars = { count: slots.length, "narrow-columns": Math.ceil(slots.length / narrowRows) };
  const props = { role: "toolbar", "aria-label": label, vars, onkeydown };
  return slots.length > 0 && h(`div.fan.${name}`, props, slots.map(button));
}
