// Translates the page's text into the chosen language.

import { redraw } from "./dom.js";
import { recall, remember } from "./saved.js";

/** Each has its texts in `locales/`. */
export const LANGUAGES = { en: "English", sv: "Svenska", fi: "Suomi" };

const wanted = [recall("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
export let language = wanted.find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";
let texts = {};

export const textsLoaded = loadLanguage(language);

async function loadLanguage(code) {
  texts = (await import(`./locales/${code}.js`)).default;
  language = code;
  redraw();
}

export function setLanguage(code) {
  remember("language", code);
  // A browser does not fetch a module again once it has failed.
  loadLanguage(code).catch(() => location.reload());
}

/** The text of a key, or undefined: the server may know presets, options and reasons that this page does not. */
export const known = (key) => texts[key];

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
