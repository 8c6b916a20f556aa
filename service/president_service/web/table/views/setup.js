// The form that describes a new game.

import { h } from "../dom.js";
import { known, t } from "../i18n.js";
import { OPTION_VALUES, optionLabel, optionValue, presetTitle } from "../options.js";
import { botField, checkField, form, nameField, selectField } from "./fields.js";

const DEAL_COUNTS = [1, 2, 3, 5, 7, 10, 20];
const TURN_SECONDS = [0, 15, 30, 60, 120];
const PACES = { "2s": "slow", "1s": "steady", "0.4s": "quick", "0s": "instant" };

/** Brings the head count within the preset's limits, by changing the bots first. */
export function fitSeats(setup) {
  const { minPlayers, maxPlayers } = setup.preset;
  setup.friends = Math.min(setup.friends, maxPlayers - 1);
  setup.bots = Math.max(minPlayers - 1 - setup.friends, Math.min(setup.bots, maxPlayers - 1 - setup.friends));
}

export function setupForm(presets, setup, create) {
  const select = (name, values, describe = String) =>
    selectField(name, t(`setup.${name}`), values, describe, setup[name], (value) => {
      setup[name] = value;
      fitSeats(setup);
    });
  const { minPlayers, maxPlayers } = setup.preset;
  const counts = [...Array(maxPlayers).keys()];
  const fits = (bots) => minPlayers <= 1 + setup.friends + bots && 1 + setup.friends + bots <= maxPlayers;
  return form(
    "form.sheet.setup",
    create,
    h(
      "fieldset.presets",
      {},
      h("legend", {}, t("setup.game")),
      presets.map((preset) => presetCard(preset, setup)),
    ),
    h(
      "div.fields",
      {},
      nameField(setup),
      select("friends", counts),
      select("bots", counts.filter(fits)),
      botField(setup),
      select("dealCount", DEAL_COUNTS),
      select("turnSeconds", TURN_SECONDS, (count) => t(count ? "common.seconds" : "setup.noClock", { count })),
      select("botDelay", Object.keys(PACES), (delay) => t(`pace.${PACES[delay]}`)),
      checkField("allowSpectators", t("setup.spectators"), setup.allowSpectators, (on) => (setup.allowSpectators = on)),
    ),
    houseRules(setup),
    h("button.primary.large", { "aria-disabled": setup.busy }, t(setup.friends ? "setup.open" : "setup.deal")),
  );
}

function presetCard(preset, setup) {
  const onchange = () => fitSeats(Object.assign(setup, { preset, rules: {} }));
  return h(
    "label.preset",
    {},
    h("input", { type: "radio", name: "preset", value: preset.name, checked: preset === setup.preset, onchange }),
    h("strong", {}, presetTitle(preset.name, preset.title)),
    h("span.about", {}, known(`preset.${preset.name}.about`) ?? preset.description),
    h("small", {}, t("setup.players", { min: preset.minPlayers, max: preset.maxPlayers })),
  );
}

function houseRules(setup) {
  const rules = Object.entries({ ...setup.preset.rules, ...setup.rules });
  const count = rules.filter(([name, value]) => value !== setup.preset.rules[name]).length;
  const set = (name) => (value) => (setup.rules[name] = value);
  const select = ([name, value]) => {
    const values = [...new Set([...(OPTION_VALUES[name] ?? []), value])];
    return selectField(name, optionLabel(name), values, (each) => optionValue(name, each), value, set(name));
  };
  const check = ([name, value]) => checkField(name, optionLabel(name), value, set(name));
  return h(
    "details.house-rules",
    {},
    h("summary", {}, t("setup.houseRules"), count > 0 && h("small", {}, t("setup.changed", { count }))),
    h("div.fields", {}, rules.filter(([, value]) => typeof value !== "boolean").map(select)),
    h("div.checks", {}, rules.filter(([, value]) => typeof value === "boolean").map(check)),
    count > 0 && h("button.quiet", { type: "button", onclick: () => (setup.rules = {}) }, t("setup.reset")),
  );
}
