// The settings of a new game, as chosen on the first screen.

import { listOf, t } from "./i18n.js";
import { catalogue, optionLabel, presetNamed } from "./options.js";
import { recall } from "./saved.js";

const HAND_FOR_TWO = 17;

/** Setting `handSize` allows two players, but a game with `collectPhase` cannot set it. */
export const fewestAllowed = (preset, rules = preset.rules) => (rules.collectPhase ? preset.minPlayers : 2);

export class Plan {
  name = recall("name") ?? "";
  preset = presetNamed(recall("preset")) ?? catalogue.presets[0];
  /** The options that the user has set. They stay when another preset is chosen. */
  houseRules = {};
  friends = 0;
  bots = 3;
  bot = "BOT_LEVEL_HEURISTIC";
  dealCount = 3;
  targetPoints = 0;
  turnSeconds = 0;
  botDelay = "1s";
  allowSpectators = true;
  allowLateJoin = true;
  listed = false;

  constructor() {
    this.change({});
  }

  get rules() {
    return { ...this.preset.rules, ...this.#overrides };
  }

  get fewestPlayers() {
    return fewestAllowed(this.preset, this.rules);
  }

  get #overrides() {
    const needsHandSize = this.friends + this.bots === 1 && !(this.houseRules.handSize ?? this.preset.rules.handSize);
    return { ...this.houseRules, ...(needsHandSize && { handSize: HAND_FOR_TWO }) };
  }

  /** Sets fields, and brings the head count within its limits, by changing the bots first. */
  change(fields) {
    Object.assign(this, fields);
    const mostOthers = this.preset.maxPlayers - 1;
    this.friends = Math.min(this.friends, mostOthers);
    this.bots = Math.max(this.fewestPlayers - 1 - this.friends, Math.min(this.bots, mostOthers - this.friends));
  }

  setRule(name, value) {
    const { [name]: _, ...others } = this.houseRules;
    this.change({ houseRules: value === this.preset.rules[name] ? others : { ...others, [name]: value } });
  }

  get request() {
    const { friends, bots, bot, targetPoints, turnSeconds, botDelay, allowSpectators, allowLateJoin } = this;
    return {
      preset: this.preset.name,
      rules: this.#overrides,
      // Friends get open seats, not names: whoever names a player is handed that player's token.
      players: [{ name: this.name.trim() }, ...Array(friends).fill({}), ...Array(bots).fill({ bot })],
      ...(targetPoints ? { targetPoints } : { dealCount: this.dealCount }),
      turnTimeout: turnSeconds ? `${turnSeconds}s` : undefined,
      botDelay,
      allowSpectators,
      allowLateJoin,
      listed: this.listed && friends > 0,
      rematch: "REMATCH_BY_CONSENT",
    };
  }

  /** A quick match sends no options, since players are matched only if their settings are equal. */
  get quickRequest() {
    return { name: this.name.trim(), pool: "web table", game: { preset: this.preset.name, botDelay: "1s" } };
  }
}

/** Puts the server's refusal of a plan in the form's own words. Its message names the options at fault. */
export function inFormWords(refusal) {
  if (refusal.code === "UNAUTHENTICATED" || refusal.code === "PERMISSION_DENIED") return { reason: "KEY_WANTED" };
  const words = refusal.message.split(/\W+/);
  const named = catalogue.options.filter(({ name }) => words.includes(name));
  if (refusal.reason !== "INVALID_RULES" || !named.length) return refusal;
  const labels = () => named.map(({ jsonName }) => t("common.quoted", { text: optionLabel(jsonName) }));
  const headCount = () => (words.includes("players") ? [t("setup.headCount")] : []);
  return { reason: "RULES_CLASH", values: () => ({ rules: listOf([...labels(), ...headCount()]) }) };
}
