// Form controls, each with its label.

import { h } from "../dom.js";
import { language, LANGUAGES, setLanguage, t } from "../i18n.js";
import { BOT_LEVELS, botLevel } from "../options.js";
import { recall, remember } from "../saved.js";

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

export function selectField(name, label, values, describe, chosen, onChoose) {
  const onchange = ({ target }) => onChoose(values[target.selectedIndex]);
  const options = values.map((value) => h("option", { value: String(value) }, describe(value)));
  return field(label, h("select", { name, value: String(chosen), onchange }, options));
}

export function checkField(name, label, checked, onToggle) {
  const onchange = ({ target }) => onToggle(target.checked);
  return h("label.check", {}, h("input", { type: "checkbox", name, checked, onchange }), label);
}

export function nameField() {
  const limits = { required: true, maxlength: 64, pattern: ".*\\S.*" };
  const oninput = ({ target }) => remember("name", target.value);
  const input = h("input", { name: "name", autocomplete: "nickname", value: recall("name") ?? "", oninput, ...limits });
  return field(t("setup.name"), input);
}

export const botField = (form) =>
  selectField("bot", t("setup.botLevel"), BOT_LEVELS, botLevel, form.bot, (level) => (form.bot = level));

export function languageSelect() {
  const onchange = ({ target }) => setLanguage(target.value);
  const option = ([code, name]) => h("option", { value: code, lang: code }, name);
  const props = { "aria-label": t("language.label"), value: language, onchange };
  return h("select.language", props, Object.entries(LANGUAGES).map(option));
}

export function form(selector, onSubmit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit(event);
  };
  return h(selector, { onsubmit }, children);
}

let copied = null;

/** A link to pass on, with a button that copies it. */
export function linkField(label, link) {
  function copy({ currentTarget }) {
    currentTarget.parentNode.querySelector("input").select();
    // navigator.clipboard is missing from pages served over plain HTTP, as on a home network.
    if (document.execCommand("copy")) copied = link;
  }
  return h(
    "div.one-field",
    {},
    field(label, h("input", { readonly: true, value: link, onfocus: ({ target }) => target.select() })),
    h("button", { type: "button", onclick: copy }, t(copied === link ? "common.copied" : "common.copy")),
  );
}
