// The one modal dialog.

import { h, redraw } from "./dom.js";
import { t } from "./i18n.js";

let shown = null;
let count = 0;

/** Shows `view()`, in place of any dialog that is open. Its heading must have the id "dialog-title". */
export function openDialog(view, kind = "plain", onkeydown = undefined) {
  closeDialog();
  shown = { view, kind, onkeydown, key: ++count };
  redraw();
}

export const isDialogOpen = () => Boolean(shown);

export function closeDialog() {
  // Closing it, rather than removing it, gives the focus back to what had it.
  document.querySelector("dialog")?.close();
  shown = null;
}

/** A click handler that closes the dialog, and then acts. */
export const closing = (action) => () => {
  closeDialog();
  action();
};

export const dialogHead = (title, ...more) =>
  h(
    "div.dialog-head",
    {},
    h("h2", { id: "dialog-title", tabindex: -1, autofocus: true }, title),
    more,
    h("button.quiet", { onclick: closeDialog }, t("common.close")),
  );

/** Asks before something that cannot be undone. */
export function askFirst(question, label, action, detail) {
  openDialog(() => [
    h("h2", { id: "dialog-title" }, question),
    detail && h("p", {}, detail),
    h(
      "div.buttons",
      {},
      h("button", { onclick: closeDialog }, t("common.cancel")),
      h("button.danger", { onclick: closing(action) }, label),
    ),
  ]);
}

/** With `leavesRoom`, room is kept for the `notices`, so that the dialog never moves under a finger. */
export function dialog(notices, leavesRoom) {
  if (!shown) return null;
  const { view, kind, onkeydown, key } = shown;
  const onclose = () => shown?.key === key && closeDialog();
  const props = { key, "aria-labelledby": "dialog-title", mounted: (node) => node.showModal(), onclose, onkeydown };
  return h(`dialog.sheet.${kind}`, { ...props, class: { "leaves-room": leavesRoom } }, view(), notices);
}
