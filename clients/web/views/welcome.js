// The first screen's heading, its "Play now", and the links to unfinished games.

import { askFirst } from "../dialog.js";
import { h } from "../dom.js";
import { language, t } from "../i18n.js";
import { catalogue, chosenPreset, presetAbout, presetTitle } from "../options.js";
import { gameLink, SETUP } from "../route.js";
import { remember } from "../saved.js";
import { cardFace } from "./card.js";
import { form, nameField, selectField } from "./fields.js";
import { progress } from "./header.js";
import { isOver, isWaiting, leaveQuestion, namesOf, seated } from "./player.js";

const ROWS_SHOWN = 3;

export const welcome = () =>
  h(
    "div.welcome",
    {},
    h("div.show-hand", {}, ["JK", "JC", "QH", "KS", "2D"].map(cardFace)),
    h("div", {}, h("h1", {}, "President"), h("p", {}, t("home.tagline"))),
  );

/** The server's `queues` take the place of the presets, if it has any. */
export function playNow(queues, queue, start, busy) {
  const match = { queue: queue?.name, preset: chosenPreset().name };
  return form(
    "form.sheet.play-now",
    ({ submitter }) => start({ ...match, partySize: submitter?.name === "party" ? 2 : 0 }),
    nameField(),
    queue
      ? h(
          "fieldset.queues",
          {},
          h("legend", {}, t("home.game")),
          queues.map((each) => queueCard(each, queue)),
        )
      : presetChoice(),
    h("button.primary.large", { name: "now", "aria-disabled": busy }, t("home.playNow")),
    h("small", {}, t("home.playNow.about")),
    h(
      "div.other-ways",
      {},
      (queue?.maxParty ?? 2) > 1 && h("button", { name: "party", "aria-disabled": busy }, t("home.withFriend")),
      h("a.button", { href: SETUP }, t("home.setUp")),
    ),
  );
}

function presetChoice() {
  const [names, preset] = [catalogue.presets.map(({ name }) => name), chosenPreset()];
  const select = selectField("preset", t("home.game"), names, presetTitle, preset.name, (name) =>
    remember("preset", name),
  );
  return h("div.game-choice", {}, select, h("small", {}, presetAbout(preset)));
}

function queueCard({ name, title, players, waiting, game }, chosen) {
  const onchange = () => remember("queue", name);
  const facts = [presetTitle(chosenPreset(game.preset).name), t("home.players", { count: players })];
  return h(
    "label.preset.queue",
    { key: name },
    h("input", { type: "radio", name: "queue", value: name, checked: name === chosen.name, onchange }),
    h("strong", {}, title),
    h("span.waiting", {}, t("home.queueWaiting", { count: waiting })),
    h("span.facts", {}, [...facts, game.forfeitAfter > 0 && t("home.forfeits")].filter(Boolean).join(" · ")),
  );
}

/** `list` has `dismiss`, and whether it `isOpen` beyond its first rows. */
export function myGamesPanel(rows, list) {
  const shown = list.isOpen ? rows : rows.slice(0, ROWS_SHOWN);
  const more = h("button.quiet", { onclick: () => (list.isOpen = true) }, t("home.showAll", { count: rows.length }));
  return (
    rows.length > 0 &&
    h(
      "nav.sheet.resume",
      { "aria-label": t("home.resume") },
      h("h2", {}, t("home.resume")),
      shown.map((row) => myRow(row, () => list.dismiss(row))),
      shown.length < rows.length && more,
    )
  );
}

/** A link to a game, with a `status` beside its name and `details` below. */
export const gameRow = (href, preset, status, details) =>
  h("a.game-row", { href, key: href }, h("strong", {}, presetTitle(preset)), status, h("small", {}, details));

function myRow({ gameId, preset, game, cause }, dismiss) {
  const isOn = game && !isOver(game);
  const label = t(isOn ? "menu.leave" : game ? "end.decline" : "home.dismiss");
  const onclick = isOn ? () => askFirst(leaveQuestion(game), label, dismiss) : dismiss;
  return h(
    "div.my-game",
    { key: gameId },
    gameRow(gameLink(gameId), preset, game && status(game), game ? details(game) : t(`error.${cause}`)),
    h("button.quiet.remove", { onclick, "aria-label": `${label}: ${presetTitle(preset)}`, title: label }, "×"),
  );
}

function details(game) {
  const format = { weekday: "short", hour: "numeric", minute: "2-digit" };
  const others = seated(game).filter((number) => number !== game.you?.player);
  return [
    new Date(game.createTime).toLocaleString(language, format),
    others.length > 0 && [" · ", namesOf(game, others)],
  ];
}

function status(game) {
  if (isOver(game)) return h("span.status.urgent", {}, t("end.rematch"));
  if (game.you?.choices.length) return h("span.status.urgent", {}, t("prompt.yourTurn"));
  return h("span.status", {}, isWaiting(game) ? t("home.waiting") : progress(game));
}
