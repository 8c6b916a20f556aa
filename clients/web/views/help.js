// How to play, by the rules in force: the course of a deal, the finer options, and the keys.

import { dialogHead } from "../dialog.js";
import { h } from "../dom.js";
import { known, t } from "../i18n.js";
import { optionLabel, optionValue, presetNamed, presetTitle } from "../options.js";

const KEYS = { "← →": "move", " ": "choose", Enter: "play", P: "pass", H: "hint", J: "jump", Esc: "clear" };
/** The options that the help's paragraphs already cover, so they are left out of the list of rules. */
const IN_PROSE = "collectPhase blindDraw rankOrder followCount followRank loneJokers completion".split(" ");

export function help({ preset, rules, allowHints, ...scoring }) {
  const isOffered = { hint: allowHints, jump: rules.completion === "COMPLETION_ANY_TIME" };
  const keys = Object.entries(KEYS).filter(([, does]) => isOffered[does] ?? true);
  const key = ([name, does]) => h("li", {}, h("kbd", {}, name.trim() || t("key.space")), t(`key.${does}`));
  return [
    dialogHead([t("help.title"), ": ", presetTitle(preset)]),
    paragraphs(rules, scoring).map(
      (sentences) => sentences.some(Boolean) && h("p", {}, sentences.filter(Boolean).join(" ")),
    ),
    ruleLists(rules, presetNamed(preset)?.rules ?? rules),
    h("h3", {}, t("help.keys")),
    h("ul.keys", {}, keys.map(key)),
  ];
}

function paragraphs(rules, { placePoints, targetPoints }) {
  const about = (name) => known(`help.${rules[name]}`);
  const { handSize, collectPhase, jokers, loneJokers, exchangeCount } = rules;
  return [
    [
      t("help.aim"),
      placePoints.length ? t("help.placePoints", { points: placePoints.join(", ") }) : t("help.points"),
      targetPoints && t("help.target", { count: targetPoints }),
    ],
    [handSize && t("help.handSize", { count: handSize })],
    collectPhase ? [t("help.collect"), jokers && t("help.collectJokers"), about("blindDraw")] : [],
    [t("help.tricks"), about("followCount"), about("followRank"), about("rankOrder"), t("help.dimmed")],
    jokers ? [t("help.jokers"), loneJokers ? t("help.loneJokers") : t("help.noLoneJokers")] : [],
    [about("completion")],
    exchangeCount ? [t("help.exchange", { count: exchangeCount }), about("exchangeReturn")] : [],
  ];
}

/** The options that are on, and those that the preset has but this game has turned off. */
function ruleLists(rules, usual) {
  const isOn = (value) => Boolean(value) && !String(value).endsWith("_OFF");
  const isMoot = {
    exchangeReturn: !rules.exchangeCount && !rules.viceExchangeCount,
    mustPlayLeadCard: !rules.leadCard,
    laterLead: !rules.leadCard && rules.laterLead === "LATER_LEAD_LEAD_CARD",
  };
  const names = Object.keys(rules).filter((name) => !isMoot[name]);
  const line = (name) =>
    h(
      "li",
      {},
      optionLabel(name),
      typeof rules[name] !== "boolean" && [": ", h("strong", {}, optionValue(name, rules[name]))],
    );
  const list = (title, listed) => listed.length > 0 && [h("h3", {}, title), h("ul.rules", {}, listed.map(line))];
  return [
    list(
      t("help.rules"),
      names.filter((name) => isOn(rules[name]) && !IN_PROSE.includes(name)),
    ),
    list(
      t("help.rulesOff"),
      names.filter((name) => !isOn(rules[name]) && isOn(usual[name])),
    ),
  ];
}
