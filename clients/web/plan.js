// The settings of a new game, as chosen in the form.

import { listOf, t } from "./i18n.js";
import { catalogue, chosenPreset, optionLabel, whyNotStarted } from "./options.js";
import { myName } from "./saved.js";

const HAND_FOR_TWO = 17;

/** Setting `handSize` allows two players, but a game with `collectPhase` cannot set it. */
export const fewestAllowed = (preset, rules = preset.rules) => (rules.collectPhase ? preset.minPlayers : 2);

export class Plan {
  preset = chosenPreset();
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
      players: [{ name: myName() }, ...Array(friends).fill({}), ...Array(bots).fill({ bot })],
      ...(targetPoints ? { targetPoints } : { dealCount: this.dealCount }),
      turnTimeout: turnSeconds ? `${turnSeconds}s` : undefined,
      botDelay,
      fillWith: bot,
      allowSpectators,
      allowLateJoin,
      listed: this.listed && friends > 0,
      rematch: "REMATCH_BY_CONSENT",
    };
  }
}

/** Puts the server's refusal of a plan in the form's own words. Its message names the options at fault. */
export function inFormWords(refusal) {
  const words = refusal.message.split(/\W+/);
  const named = catalogue.options.filter(({ name }) => words.includes(name));
  if (refusal.reason !== "INVALID_RULES" || !named.length) return whyNotStarted(refusal);
  const labels = () => named.map(({ jsonName }) => t("common.quoted", { text: optionLabel(jsonName) }));
  const headCount = () => (words.includes("players") ? [t("setup.headCount")] : []);
  return { reason: "RULES_CLASH", values: () => ({ rules: listOf([...labels(), ...headCount()]) }) };
}
