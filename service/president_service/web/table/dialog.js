// The one modal dialog.

import { h } from "./dom.js";
import { t } from "./i18n.js";

let content = null;

/** Shows `view()`. Any of its buttons closes it. */
export function openDialog(view) {
  content = view;
}

export function closeDialog() {
  content = null;
}

/** Asks before something that cannot be undone. */
export function askFirst(question, label, action) {
  openDialog(() => [
    h("h2", { id: "dialog-title" }, question),
    h("div.buttons", {}, h("button", {}, t("common.cancel")), h("button.danger", { onclick: action }, label)),
  ]);
}

export function dialog() {
  const props = { "aria-labelledby": "dialog-title", mounted: (node) => node.showModal(), onclose: closeDialog };
  return content && h("dialog.sheet", props, h("form", { method: "dialog" }, content()));
}
