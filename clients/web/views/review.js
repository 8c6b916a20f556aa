// Steps through a finished deal, with every hand open.

import { dialogHead, openDialog } from "../dialog.js";
import { h, joined } from "../dom.js";
import { ordinal, t } from "../i18n.js";
import { attempt } from "../notice.js";
import { stepsOf } from "../replay.js";
import { cardChips } from "./card.js";
import { centre, signs } from "./centre.js";
import { selectField } from "./fields.js";
import { nameOf } from "./player.js";
import { sentence } from "./sentences.js";

const EVENTS_READ = 1000;

export function reviewButton(session) {
  const { game, isHost, old } = session;
  // Only the host may export a scripted game, since its deals may be used again.
  if (!game.results.length || (game.scripted && !isHost)) return null;
  const open = async () => {
    const { record } = await session.call("exportGame", {}, { token: old.hostToken ?? old.token });
    const review = new Review(game, session.watch, record);
    await review.openDeal(game.results.length);
    const onkeydown = ({ target, key }) => {
      const by = !target.matches("select, input") && { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (by) review.goTo(review.index + by);
    };
    openDialog(() => view(review), "review", onkeydown);
  };
  return h("button.review-button", { onclick: () => session.act(open) }, t("review.open"));
}

class Review {
  constructor(game, watch, record) {
    Object.assign(this, { game, watch, record });
  }

  /** The deal before stays on show until this one's events have been read. */
  async openDeal(number) {
    const { playback } = this.watch;
    const isRead = () => playback.moments.some(({ event }) => event.dealStarted?.dealNumber === number);
    this.dealNumber = number;
    while (playback.unread > 0 && !isRead()) await this.watch.readEarlier(EVENTS_READ);
    if (this.dealNumber !== number) return;
    this.steps = stepsOf(this.game, playback.moments, number, this.record.deals[number - 1]);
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
    attempt(() => review.openDeal(number)),
  );
  const told = moments.map(sentence).filter(Boolean);
  return [
    dialogHead(t("review.title"), deals),
    h(
      "div.baize",
      { class: { reversed: game.reversed } },
      signs(then, { notes: [] }),
      centre(then, { ...scene, notes: [] }),
    ),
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
  const { place } = game.players[player - 1];
  return h(
    "li",
    { "aria-current": player === onTurn },
    nameOf(game, player),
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
  return h(
    "div.stepper",
    {},
    button(t("review.back"), "‹", index - 1),
    h("input", { type: "range", "aria-label": t("review.move"), min: 0, max: last, value: String(index), oninput }),
    h("small", {}, `${index}/${last}`),
    button(t("review.forward"), "›", index + 1),
  );
}
