// The move that the player is putting together.

import { completes, leadsTo } from "./choices.js";

/** Gives each card an id that stays the same while it is held, even beside an equal card. */
export function withIds(cards) {
  const seen = {};
  return cards.map((card) => ({ card, id: `${card}/${(seen[card] = (seen[card] ?? 0) + 1)}` }));
}

export class Selection {
  hand = [];
  /** The ids of the chosen cards, and the chosen positions of a blind draw. */
  ids = new Set();
  positions = new Set();
  #choices = [];
  #jokerAs = "";
  #dealNumber = 0;

  /** Updates from a new view. Cards chosen ahead of the turn stay chosen. */
  follow({ you, dealNumber }) {
    if (dealNumber !== this.#dealNumber) this.clear();
    this.#dealNumber = dealNumber;
    this.hand = withIds(you?.hand ?? []);
    this.#choices = you?.choices ?? [];
    this.ids = new Set(this.hand.map(({ id }) => id).filter((id) => this.ids.has(id)));
    if (!this.draw) this.positions.clear();
  }

  get cards() {
    return this.hand.filter(({ id }) => this.ids.has(id)).map(({ card }) => card);
  }

  get cardChoices() {
    return this.#choices.filter(({ action }) => action === "MOVE_ACTION_PLAY" || action === "MOVE_ACTION_GIVE");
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
    const fitting = this.cardChoices.filter((choice) => completes(choice, cards));
    return [...new Map(fitting.map(({ jokerAs }) => [jokerAs.join(), jokerAs])).values()];
  }

  get jokerAs() {
    const readings = this.readings;
    return readings.find((reading) => reading.join() === this.#jokerAs) ?? readings[0] ?? [];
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

  clear() {
    this.choose({ cards: [], positions: [], jokerAs: [] });
  }
}
