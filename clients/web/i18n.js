// Translates the page's text into the chosen language.

import en from "./locales/en.js";
import fi from "./locales/fi.js";
import sv from "./locales/sv.js";
import { recall, remember } from "./saved.js";

export const LOCALES = { en, sv, fi };

const wanted = [recall("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
export let language = wanted.find((code) => Object.hasOwn(LOCALES, code)) ?? "en";

export function setLanguage(code) {
  language = code;
  remember("language", code);
}

/** The text of a key, or undefined: the server may know presets, options and reasons that this page does not. */
export const known = (key) => LOCALES[language][key];

/** A text as a list of parts, so that its `{values}` can be elements. `count` picks between plural forms. */
export function say(key, values = {}) {
  const text = known(key) ?? key;
  const form = typeof text === "string" ? text : text[values.count === 1 ? "one" : "other"];
  return form.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? values[part] : part));
}

export const t = (key, values) => say(key, values).join("");

export const ordinal = (number) =>
  t(`ordinal.${new Intl.PluralRules(language, { type: "ordinal" }).select(number)}`, { number });

export const listOf = (texts) => new Intl.ListFormat(language).format(texts);
