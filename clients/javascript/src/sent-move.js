// Tracks the outcome of a move sent on the socket. The server confirms an accepted move only through its events.

/** @import { Event, MoveInput, MoveStatus, Turn, Update } from "../types/index.js" */

import { errorFrom } from "./errors.js";

export class SentMove {
  #turn;
  #move;
  /** @type {(isAccepted: boolean) => void} */
  #resolve = () => {};
  /** @type {(error: Error) => void} */
  #reject = () => {};

  /**
   * @param {Turn} turn
   * @param {MoveInput} move
   */
  constructor(turn, move) {
    this.#turn = turn;
    this.#move = move;
    /** @type {Promise<boolean>} False if the outcome is unknown, so the move must be resent. Rejects on a refusal. */
    this.isAccepted = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
  }

  /** @param {MoveStatus} answer */
  takeStatus({ turnNumber, status }) {
    if (turnNumber !== this.#turn.number) return;
    if (status.code) this.#reject(errorFrom(status));
    else this.#resolve(true);
  }

  /**
   * The turn may have been answered by the clock, by a bot that took the seat, on the player's other device, or by
   * someone who jumped in.
   * @param {Update} update
   */
  takeUpdate({ game, events, reset }) {
    if (game.turn?.number === this.#turn.number && !reset) return;
    const answer = events.map(moveIn).find(Boolean);
    const isMine = !!answer && answer.player === game.you?.player && !answer.automatic;
    this.#resolve(isMine && spell(answer) === spell(this.#move));
  }

  abandon() {
    this.#resolve(false);
  }
}

/** @type {(event: Event) => MoveInput & { player: number, automatic: boolean } | undefined} */
function moveIn({ cardsPlayed, passed, cardsDiscarded, cardsMoved }) {
  if (cardsPlayed) return { ...cardsPlayed.play, action: "MOVE_ACTION_PLAY", automatic: cardsPlayed.automatic };
  if (passed) return { ...passed, action: "MOVE_ACTION_PASS" };
  if (cardsDiscarded) return { ...cardsDiscarded, action: "MOVE_ACTION_DISCARD" };
  if (cardsMoved?.action === "MOVE_ACTION_DRAW") return { ...cardsMoved, player: cardsMoved.receiver, cards: [] };
  return cardsMoved && { ...cardsMoved, player: cardsMoved.giver };
}

/** @param {MoveInput} move */
const spell = ({ action, cards, jokerAs, positions }) =>
  JSON.stringify([action, ...[cards, jokerAs, positions].map((list) => [...(list ?? [])].sort())]);
