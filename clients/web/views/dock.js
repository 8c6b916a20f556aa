// The viewer's edge of the table: what is asked of them, their cards, and their buttons.

import { newCards } from "../chronicle.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { withIds } from "../selection.js";
import { cardBack, cardChips, cardFace, cardName } from "./card.js";
import { takeSeatButton } from "./dead-end.js";
import { fan, keepFocus } from "./fan.js";
import { shownName } from "./player.js";
import { prompt } from "./prompt.js";
import { emoteButton } from "./table-menu.js";

export function dock(session) {
  const { game, me, turn } = session;
  const { selection } = turn;
  const isAsked = turn.isMine || turn.jump;
  queueMicrotask(keepFocus);
  return h(
    "section.dock",
    {
      "aria-label": t("dock.label"),
      class: { "my-turn": turn.isMine, asked: isAsked },
      onkeydown: (event) => shortcut(event, turn),
    },
    h("div.question", {}, h("p.prompt", { role: "status" }, prompt(session)), jokerChoice(selection)),
    me &&
      h(
        "div.holding",
        {},
        selection.draw && blindDraw(game, selection),
        hand(session, selection),
        game.rules.collectPhase && wonCards(game),
      ),
    h("div.controls", {}, buttons(session, selection)),
  );
}

function hand({ playback, me, turn: { isMine } }, selection) {
  const freshIds = withIds(newCards(playback.moments, me.number)).map(({ id }) => id);
  const slots = selection.hand.map(({ id, card }) => {
    const playable = selection.allows([card]);
    const flags = { playable, unplayable: isMine && !playable && !selection.draw, fresh: freshIds.includes(id) };
    const notes = [flags.fresh && t("dock.fresh"), flags.unplayable && t("dock.unplayable")].filter(Boolean);
    return {
      key: id,
      label: [cardName(card), ...notes].join(", "),
      picture: cardFace(card),
      chosen: selection.ids.has(id),
      flags,
      onclick: () => selection.draw || selection.toggleCard({ id, card }),
    };
  });
  return fan("hand", t("dock.hand"), slots);
}

function blindDraw(game, selection) {
  const { donor, positionCount } = selection.draw;
  const slots = Array.from({ length: positionCount }, (_, position) => ({
    key: position,
    label: t("dock.hidden", { number: position + 1 }),
    picture: cardBack(),
    chosen: selection.positions.has(position),
    onclick: () => selection.togglePosition(position),
  }));
  return fan("blind", t("dock.donor", { name: shownName(game, donor) }), slots, { takesFocus: true });
}

const wonCards = ({ you }) =>
  you.wonCards.length > 0 && h("p.won-cards", { tabindex: 0 }, t("dock.won"), " ", cardChips(you.wonCards));

/** Shown in place of the prompt, so that the layout does not shift. */
function jokerChoice(selection) {
  const { readings, jokerAs } = selection;
  const option = (reading) => {
    const checked = reading.join() === jokerAs.join();
    const onchange = () => (selection.jokerAs = reading);
    const input = h("input", { type: "radio", name: "jokerAs", value: reading.join(), checked, onchange });
    return h("label", {}, input, reading.length ? cardChips(reading) : t("dock.asSet"));
  };
  const props = { role: "radiogroup", "aria-label": t("dock.jokerAs") };
  return readings.length > 1 && h("div.joker-choice", props, h("span", {}, t("dock.jokerAs")), readings.map(option));
}

// The buttons are never `disabled`, which would drop the keyboard's focus each time that the turn moves on.
function buttons(session, selection) {
  const { game, turn, me, isHost } = session;
  const button = (name, label, enabled, primary, onclick) =>
    h(`button.${name}`, { "aria-disabled": !enabled, class: { primary: enabled && primary }, onclick }, label);
  if (game.paused && isHost) {
    return button("resume", t("menu.resume"), true, true, () => session.manage("setPaused", { paused: false }));
  }
  if (!me) return takeSeatButton(session.wayBack);
  if (me.away && game.allowAutoplay) {
    return [
      emoteButton(session),
      button("come-back", t("dock.comeBack"), true, true, () => session.setAutoplay(false)),
    ];
  }
  const action = turn.jump ? "jump" : ((selection.draw ?? selection.cardChoices[0])?.action ?? "MOVE_ACTION_PLAY");
  const isArmed = !turn.hasJustChanged;
  const onSend = () => isArmed && send(turn);
  // The second click of a double click would answer the next turn.
  const pass = ({ detail }) => detail > 1 || turn.pass();
  return [
    emoteButton(session),
    game.allowHints && button("hint", t("dock.hint"), turn.isMine, false, () => turn.askForHint()),
    button("pass", t("dock.pass"), selection.mayPass, isPassDue(turn), pass),
    button(
      "send",
      t(`dock.${action}`),
      isArmed && (turn.jump ?? selection.move),
      turn.jump ?? selection.isLegal,
      onSend,
    ),
  ];
}

const isPassDue = ({ selection, hint }) => !selection.cardChoices.length || hint?.action === "MOVE_ACTION_PASS";
const send = (turn) => turn.send(turn.jump && !turn.selection.isLegal ? turn.jump : turn.selection.move);

function shortcut(event, turn) {
  const mayEnter = event.target.matches(".slot, input") || (event.target.matches(".hint") && turn.hint);
  const { ids, move } = turn.selection;
  const action = {
    enter: mayEnter && (ids.size || move || turn.hint) && (() => turn.send(move ?? turn.hint)),
    p: () => turn.pass(),
    h: () => turn.askForHint(),
    j: () => turn.send(turn.jump),
    escape: () => turn.selection.clear(),
  }[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) action();
}
