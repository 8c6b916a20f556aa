// The move that the player is putting together.

import { fits } from "./sdk/index.js";

/** Gives each card an id that stays the same while it is held, even beside an equal card. */
export function withIds(cards) {
  const seen = {};
  return cards.map((card) => ({ card, id: `${card}/${(seen[card] = (seen[card] ?? 0) + 1)}` }));
}

/** Whether `cards` are a move of this choice, or could become one by adding cards. */
function leadsTo({ required, pool, pick }, cards) {
  const ids = (list) => withIds(list).map(({ id }) => id);
  const [needed, offered] = [ids(required), ids([...required, ...pool])];
  const picked = ids(cards).filter((id) => !needed.includes(id));
  return picked.length <= pick && picked.every((id) => offered.includes(id));
}

export class Selection {
  hand = [];
  /** The ids of the chosen cards, and the chosen positions of a blind draw. */
  ids = new Set();
  positions = new Set();
  #choices = [];
  #jokerAs = "";
  #dealNumber = 0;

  /** Updates from a view, whose choices count only if its turn `isOpen`. Cards chosen ahead of a turn stay chosen. */
  follow({ you, dealNumber }, isOpen) {
    if (dealNumber !== this.#dealNumber) this.clear();
    this.#dealNumber = dealNumber;
    this.hand = withIds(you?.hand ?? []);
    this.#choices = you && isOpen ? [...you.choices, ...you.interrupts] : [];
    this.ids = new Set(this.hand.map(({ id }) => id).filter((id) => this.ids.has(id)));
  }

  get cards() {
    return this.hand.filter(({ id }) => this.ids.has(id)).map(({ card }) => card);
  }

  get cardChoices() {
    return this.#choices.filter(({ action }) => action !== "MOVE_ACTION_PASS" && action !== "MOVE_ACTION_DRAW");
  }

  get draw() {
    return this.#choices.find(({ action }) => action === "MOVE_ACTION_DRAW");
  }

  get mayPass() {
    return this.#choices.some(({ action }) => action === "MOVE_ACTION_PASS");
  }

  /** Every legal `jokerAs` for the chosen cards. Empty if the cards are not a legal move. */
  get readings() {
    const cards = this.cards;
    const fitting = this.cardChoices.filter((choice) => fits(choice, cards));
    return [...new Map(fitting.map(({ jokerAs }) => [jokerAs.join(), jokerAs])).values()];
  }

  /** By default, as the rules read a joker: in a set if that is legal, or else in the strongest run. */
  get jokerAs() {
    const readings = this.readings;
    const named = (text) => readings.find((reading) => reading.join() === text);
    return named(this.#jokerAs) ?? named("") ?? readings.at(-1) ?? [];
  }

  set jokerAs(reading) {
    this.#jokerAs = reading.join();
  }

  get isLegal() {
    return this.draw ? this.positions.size === this.draw.pick : this.readings.length > 0;
  }

  /** The move so far, if there is any. It may be illegal: the server then says why. */
  get move() {
    if (this.draw) return this.isLegal ? { action: this.draw.action, positions: [...this.positions] } : null;
    if (!this.ids.size || !this.#choices.length) return null;
    return { action: this.cardChoices[0]?.action ?? "MOVE_ACTION_PLAY", cards: this.cards, jokerAs: this.jokerAs };
  }

  /** Whether some legal move holds all these cards. */
  allows(cards) {
    return this.cardChoices.some((choice) => leadsTo(choice, cards));
  }

  toggleCard({ id, card }) {
    if (this.ids.delete(id)) return;
    const startsAnotherMove = this.allows([card]) && !this.allows([...this.cards, card]);
    if (startsAnotherMove) this.clear();
    this.ids.add(id);
  }

  togglePosition(position) {
    if (this.positions.delete(position)) return;
    this.positions = new Set([...this.positions, position].slice(-this.draw.pick));
  }

  choose(move) {
    this.ids = new Set(withIds(move.cards).map(({ id }) => id));
    this.positions = new Set(move.positions);
    this.jokerAs = move.jokerAs;
  }

  /** Whether exactly the cards or positions of `move` are chosen. */
  is({ cards, positions }) {
    return [...cards, ...positions].sort().join() === [...this.cards, ...this.positions].sort().join();
  }

  clear() {
    this.choose({ cards: [], positions: [], jokerAs: [] });
  }
}
