// The form that describes a new game.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { catalogue, optionLabel, optionValue, presetAbout, presetTitle, valuesOf } from "../options.js";
import { fewestAllowed } from "../plan.js";
import { botField, checkField, form, nameField, selectField } from "./fields.js";

const DEAL_COUNTS = [1, 2, 3, 5, 7, 10, 20];
const TARGETS = [0, 3, 5, 10, 15, 20, 30, 50];
const TURN_SECONDS = [0, 15, 30, 60, 120];
const PACES = { "2s": "slow", "1s": "steady", "0.4s": "quick", "0s": "instant" };

export function setupForm(plan, create, busy) {
  return form(
    "form.sheet.setup",
    create,
    h("h1", {}, t("home.setUp")),
    nameField(),
    h(
      "fieldset.presets",
      {},
      h("legend", {}, t("setup.game")),
      catalogue.presets.map((preset) => presetCard(preset, plan)),
    ),
    h("p.chosen-preset", {}, presetAbout(plan.preset)),
    settings(plan),
    houseRules(plan),
    h("button.primary.large", { name: "create", "aria-disabled": busy }, t(plan.friends ? "setup.open" : "setup.deal")),
  );
}

function presetCard(preset, plan) {
  const onchange = () => plan.change({ preset });
  return h(
    "label.preset",
    {},
    h("input", { type: "radio", name: "preset", value: preset.name, checked: preset === plan.preset, onchange }),
    h("strong", {}, presetTitle(preset.name)),
    h("span.about", {}, presetAbout(preset)),
    h("small", {}, t("setup.players", { min: fewestAllowed(preset), max: preset.maxPlayers })),
  );
}

function settings(plan) {
  const set = (name) => (value) => plan.change({ [name]: value });
  const select = (name, values, describe = String) =>
    selectField(name, t(`setup.${name}`), values, describe, plan[name], set(name));
  const check = (name) => checkField(name, t(`setup.${name}`), plan[name], set(name));
  const counts = [...Array(plan.preset.maxPlayers).keys()];
  const fits = (bots) => plan.fewestPlayers <= 1 + plan.friends + bots && plan.friends + bots < counts.length;
  return [
    h(
      "div.fields",
      {},
      select("friends", counts),
      select("bots", counts.filter(fits)),
      botField(plan),
      select("botDelay", Object.keys(PACES), (delay) => t(`pace.${PACES[delay]}`)),
      select("targetPoints", TARGETS, (count) => t(count ? "common.points" : "setup.noTarget", { count })),
      !plan.targetPoints && select("dealCount", DEAL_COUNTS),
      select("turnSeconds", TURN_SECONDS, (count) => t(count ? "common.seconds" : "setup.noClock", { count })),
    ),
    plan.friends + plan.bots === 1 && h("small", {}, t("help.handSize", { count: plan.rules.handSize })),
    h("div.checks", {}, check("allowSpectators"), check("allowLateJoin"), plan.friends > 0 && check("listed")),
  ];
}

function houseRules(plan) {
  const { rules, preset } = plan;
  const count = Object.entries(plan.houseRules).filter(([name, value]) => value !== preset.rules[name]).length;
  const set = (name) => (value) => plan.setRule(name, value);
  const select = ({ jsonName: name, ...option }) =>
    selectField(name, optionLabel(name), valuesOf(option), (each) => optionValue(name, each), rules[name], set(name));
  const check = ({ jsonName: name }) => checkField(name, optionLabel(name), rules[name], set(name));
  const isSwitch = ({ kind }) => kind === "OPTION_KIND_SWITCH";
  const reset = () => plan.change({ houseRules: {} });
  return h(
    "details.house-rules",
    {},
    h("summary", {}, t("setup.houseRules"), count > 0 && h("small", {}, t("setup.changed", { count }))),
    h("div.fields", {}, catalogue.options.filter((option) => !isSwitch(option)).map(select)),
    h("div.checks", {}, catalogue.options.filter(isSwitch).map(check)),
    count > 0 && h("button.quiet", { type: "button", onclick: reset }, t("setup.reset")),
  );
}
