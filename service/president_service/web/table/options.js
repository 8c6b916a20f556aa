// How each option of `Rules` is offered and described. Only the server knows what the options mean, and which can be
// combined.

import { known, t } from "./i18n.js";
import { cardName } from "./views/card.js";

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const named = (prefix, ...names) => names.map((name) => `${prefix}_${name}`);
const RANKS = [...range(2, 10), "J", "Q", "K", "A"];

/** The values of each option that is not simply on or off. */
export const OPTION_VALUES = {
  decks: [0, 1, 2],
  jokers: range(0, 2),
  rankOrder: named("RANK_ORDER", "TWO_HIGH", "ACE_HIGH"),
  blindDraw: named("BLIND_DRAW", "WON_NOTHING", "HOLDS_NOTHING"),
  leadCard: ["", ...[..."CDHS"].flatMap((suit) => RANKS.map((rank) => rank + suit))],
  laterLead: named("LATER_LEAD", "PRESIDENT", "LAST", "LEAD_CARD"),
  followCount: named("FOLLOW_COUNT", "EXACT", "AT_LEAST", "MORE_WINS"),
  followRank: named("FOLLOW_RANK", "HIGHER", "EQUAL_OR_HIGHER", "EQUAL_SKIPS"),
  setLimit: [0, ...range(2, 12)],
  revolution: named("REVOLUTION", "OFF", "TRICK", "DEAL"),
  exchangeCount: range(0, 3),
  viceExchangeCount: range(0, 2),
  titleResetStreak: [0, ...range(2, 100)],
  handSize: range(0, 54),
  completion: named("COMPLETION", "OFF", "IN_TURN", "ANY_TIME"),
  exchangeReturn: named("EXCHANGE_RETURN", "ANY", "WORST"),
  skipRank: ["", ...RANKS.map(String)],
};

export const optionLabel = (name) => known(`option.${name}`) ?? name;

export function optionValue(name, value) {
  if (name === "leadCard" && value) return cardName(value);
  return known(`option.${name}.${value}`) ?? String(value);
}

export const presetTitle = (name, fallback = name) => known(`preset.${name}`) ?? fallback;

export const BOT_LEVELS = named("BOT_LEVEL", "RANDOM", "HEURISTIC", "SEARCH");
export const botLevel = (level) => t(`bot.${level}`);
