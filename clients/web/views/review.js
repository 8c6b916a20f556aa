// Steps through a finished deal, with every hand open.

import { dialogHead, openDialog } from "../dialog.js";
import { h, joined } from "../dom.js";
import { ordinal, t } from "../i18n.js";
import { stepsOf } from "../replay.js";
import { cardChips } from "./card.js";
import { centre, signs } from "./centre.js";
import { selectField } from "./fields.js";
import { named } from "./player.js";
import { sentence } from "./sentences.js";

export function reviewButton(session) {
  const { game, keys } = session;
  // Only the host may export a scripted game, since its deals may be used again.
  if (!game.results.length || (game.scripted && !keys.hostToken)) return null;
  const open = async () => {
    const { record } = await session.call("exportGame", {}, keys.hostToken && { token: keys.hostToken });
    const review = new Review(game, session.playback.moments, record);
    openDialog(() => view(review), "review");
  };
  return h("button.review-button", { onclick: () => session.act(open) }, t("review.open"));
}

class Review {
  constructor(game, moments, record) {
    Object.assign(this, { game, moments, record });
    this.openDeal(game.results.length);
  }

  openDeal(number) {
    this.dealNumber = number;
    this.steps = stepsOf(this.game, this.moments, number, this.record.deals[number - 1]);
    this.index = 0;
  }

  goTo(index) {
    this.index = Math.max(0, Math.min(this.steps.length - 1, index));
  }
}

function view(review) {
  const { game, hands, moments } = review.steps[review.index];
  const { names, scene } = moments.at(-1);
  const then = { ...game, players: game.players.map((player, index) => ({ ...player, name: names[index] })) };
  const numbers = review.game.results.map(({ dealNumber }) => dealNumber);
  const describe = (number) => t("scores.deal", { number });
  const deals = selectField("deal", t("review.deal"), numbers, describe, review.dealNumber, (number) =>
    review.openDeal(number),
  );
  const told = moments.map(sentence).filter(Boolean);
  return [
    dialogHead(t("review.title"), deals),
    h("div.baize", { class: { reversed: game.reversed } }, signs(then), centre(then, { ...scene, notes: [] })),
    h(
      "ul.open-hands",
      { tabindex: 0, "aria-label": t("review.hands") },
      hands.map((hand) => openHand(then, hand, scene.onTurn)),
    ),
    h("p.told", { role: "status", tabindex: 0 }, joined(told, " · ")),
    stepper(review),
  ];
}

function openHand(game, { player, hand, wonCards }, onTurn) {
  const { name, place } = game.players[player - 1];
  return h(
    "li",
    { "aria-current": player === onTurn },
    named(name),
    h(
      "span",
      {},
      h("span.in-hand", {}, cardChips(hand)),
      place > 0 && h("b", {}, " ", ordinal(place)),
      wonCards.length > 0 && h("small", {}, " ", t("dock.won"), " ", cardChips(wonCards)),
    ),
  );
}

function stepper(review) {
  const { index, steps } = review;
  const last = steps.length - 1;
  const button = (label, text, to) =>
    h("button", { "aria-label": label, "aria-disabled": to < 0 || to > last, onclick: () => review.goTo(to) }, text);
  const oninput = ({ target }) => review.goTo(target.valueAsNumber);
  const onkeydown = (event) => {
    const by = event.target.matches("button") && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by) review.goTo(index + by);
  };
  return h(
    "div.stepper",
    { onkeydown },
    button(t("review.back"), "‹", index - 1),
    h("input", { type: "range", "aria-label": t("review.move"), min: 0, max: last, value: String(index), oninput }),
    h("small", {}, `${index}/${last}`),
    button(t("review.forward"), "›", index + 1),
  );
}
