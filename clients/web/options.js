// The presets and options that the server offers, and what each is called. Only the server knows what they mean.

import { call, NOBODY } from "./client.js";
import { known, t } from "./i18n.js";
import { recall } from "./saved.js";
import { cardName } from "./views/card.js";

/** The server's `presets` and `options`. Both are empty until `loadCatalogue` has finished. */
export const catalogue = { presets: [], options: [] };

export async function loadCatalogue(signal) {
  if (!catalogue.presets.length) Object.assign(catalogue, await call("listPresets", {}, { ...NOBODY, signal }));
}

export const presetNamed = (name) => catalogue.presets.find((preset) => preset.name === name);
export const presetTitle = (name) => known(`preset.${name}`) ?? presetNamed(name)?.title ?? name;

export const presetAbout = ({ name, description }) => known(`preset.${name}.about`) ?? description;

/** By default, the one that this browser chose last. */
export const chosenPreset = (name = recall("preset")) => presetNamed(name) ?? catalogue.presets[0];

/** Puts the refusal of a new game in the table's own words. */
export function whyNotStarted(refusal) {
  if (refusal.reason !== "NOT_ALLOWED") return refusal;
  return { reason: refusal.message.includes("ListQueues") ? "QUEUES_ONLY" : "KEY_WANTED" };
}

/** With a hand size, every preset takes two players. */
export const fewestPlayers = ({ preset, rules }) => (rules.handSize ? 2 : (presetNamed(preset)?.minPlayers ?? 3));

export function valuesOf({ kind, min, max, values }) {
  return kind === "OPTION_KIND_NUMBER"
    ? [0, ...Array.from({ length: max - min + 1 }, (_, step) => min + step)]
    : values;
}

export const optionLabel = (name) => known(`option.${name}`) ?? name;

export function optionValue(name, value) {
  if (name === "leadCard" && value) return cardName(value);
  return known(`option.${name}.${value}`) ?? String(value);
}

export const BOT_LEVELS = ["BOT_LEVEL_RANDOM", "BOT_LEVEL_HEURISTIC", "BOT_LEVEL_SEARCH"];
export const botLevel = (level) => t(`bot.${level}`);
