// Follows a game over one socket after another, with no event missed or repeated.
//
// A socket is opened with no cursor, so it starts with the server's view and clock. That view is right even if a
// failover has changed the game meanwhile. The events that were missed come from ListEvents, which refuses
// a cursor whose commit was lost.

/** @import { Connection, Event, Game, PlayGameResponse, TurnMoveInput, Update } from "../types/index.js" */
/** @import { Settings } from "./settings.js" */
/** @typedef {Partial<Update> & { game: Game, commitId?: string }} Change */

import { Attempts } from "./attempts.js";
import { call } from "./calls.js";
import { InvalidRequest, noAnswer, Unavailable } from "./errors.js";
import { deepFreeze } from "./freeze.js";
import { SentMove } from "./sent-move.js";
import { Socket } from "./socket.js";
import { applyEvent } from "./view.js";
import { withTimeout } from "./waiting.js";

export class Stream {
  /** @type {Update | undefined} */
  latest;
  /** @type {Connection} */
  connection = "connecting";
  serverAheadMs = 0;
  /** The one that goes with the sequence of `latest`. */
  #commitId = "";
  #gameId;
  #settings;
  #onUpdate;
  /** @type {Socket | undefined} */
  #socket;
  /** @type {SentMove | undefined} */
  #sentMove;

  /**
   * @param {string} gameId
   * @param {Settings} settings
   * @param {(update: Update) => void} onUpdate
   */
  constructor(gameId, settings, onUpdate) {
    this.#gameId = gameId;
    this.#settings = settings;
    this.#onUpdate = onUpdate;
  }

  /** Resolves when the game is over. */
  async run() {
    const attempts = new Attempts(this.#settings);
    try {
      for (;;) {
        try {
          return await this.#follow(attempts);
        } catch (error) {
          if (error instanceof Unavailable) this.#setConnection("reconnecting");
          await attempts.pauseAfter(error);
        }
      }
    } finally {
      this.#setConnection("closed");
    }
  }

  /**
   * Resolves to true if the move was accepted, and to false if the socket cannot tell. Rejects if it was refused.
   * @param {TurnMoveInput} request
   */
  async tryMove(request) {
    const socket = this.#socket;
    const { turn, you } = this.latest?.game ?? {};
    if (!socket || !you || !turn || turn.number !== request.turnNumber) return false;
    socket.send({ move: request });
    const { isAccepted } = (this.#sentMove = new SentMove(turn, request.move));
    try {
      return await withTimeout(this.#settings.timeoutMs, this.#settings.signal, () => isAccepted);
    } catch (error) {
      // A socket that does not answer a move is dead, so there is no need to wait for its heartbeats.
      if (error instanceof Unavailable && error.reason === "UNAVAILABLE") socket.close();
      throw error;
    } finally {
      this.#sentMove = undefined;
    }
  }

  reconnect() {
    this.#socket?.close();
  }

  /**
   * Reads one socket to its end.
   * @param {Attempts} attempts
   */
  async #follow(attempts) {
    const { timeoutMs, silenceMs, signal } = this.#settings;
    const token = await withTimeout(timeoutMs, signal, () => attempts.token());
    const socket = new Socket(this.#gameId, token, this.#settings);
    try {
      this.#publish(await this.#resume(await socket.receive(timeoutMs)));
      this.#socket = socket;
      this.#setConnection("connected");
      attempts.reset();
      for (;;) {
        const message = await socket.receive(silenceMs);
        if (message.end) return;
        await this.#take(message);
      }
    } catch (error) {
      // A failed WebSocket handshake gives no reason, so call GetGame, which throws any permanent error.
      if (!socket.hasOpened) await this.#callOnce("getGame");
      // A move that cannot be parsed ends the socket. Its caller gets the error from REST, and the session goes on.
      throw error instanceof InvalidRequest && this.#sentMove ? noAnswer(error.message) : error;
    } finally {
      this.#socket = undefined;
      this.#sentMove?.abandon();
      socket.close();
    }
  }

  /** @type {(first: PlayGameResponse) => Promise<Change>} */
  async #resume(first) {
    this.#noteTime(first);
    const game = /** @type {Game} */ (first.game);
    const cursor = this.latest?.game.sequence ?? this.#settings.afterSequence ?? game.sequence;
    const { commitId } = first;
    if (cursor < game.sequence) return (await this.#fetchAfter(cursor)) ?? { game, commitId, reset: true };
    return { game, commitId, reset: cursor > game.sequence || !["", commitId].includes(this.#commitId) };
  }

  /** @param {PlayGameResponse} message */
  async #take(message) {
    const { game } = /** @type {Update} */ (this.latest);
    // Skips events that ListEvents has already delivered.
    const events = message.events.filter((event) => event.sequence > game.sequence);
    const { commitId } = message;
    this.#noteTime(message);
    if (message.moveStatus) {
      this.#sentMove?.takeStatus(message.moveStatus);
    } else if (message.reset && message.game) {
      this.#publish({ game: message.game, commitId, reset: true });
    } else if (events.length) {
      const next = message.game ?? applyEvents(game, events);
      const change = next ? { game: next, commitId, events } : await this.#fetchAfter(game.sequence);
      // The next socket's first view resets the session.
      if (!change) throw noAnswer("the server has lost some of the game's events");
      this.#publish(change);
    } else if (message.presence || message.signal) {
      this.#publish({ game, presence: message.presence, signal: message.signal });
    }
  }

  /**
   * Resolves to nothing if the server has lost events that this stream has had.
   * @type {(afterSequence: number) => Promise<Change | undefined>}
   */
  async #fetchAfter(afterSequence) {
    /** @type {Event[]} */
    const events = [];
    let cursor = { afterSequence, afterCommitId: this.#commitId };
    for (;;) {
      const request = { ...cursor, pageSize: 1000, includeGame: true };
      const page = await this.#callOnce("listEvents", request).catch((error) => {
        if (error.reason !== "CURSOR_EXPIRED") throw error;
      });
      if (!page) return;
      events.push(...page.events);
      if (page.game) return { game: page.game, commitId: page.commitId, events };
      cursor = { afterSequence: afterSequence + events.length, afterCommitId: page.commitId };
    }
  }

  /**
   * Makes a call with no retries. On a failure the whole stream reconnects, so that `connection` shows the outage.
   * @template {"getGame" | "listEvents"} Name
   * @param {Name} name
   */
  #callOnce(name, fields = {}) {
    return call(name, { gameId: this.#gameId, ...fields }, { ...this.#settings, patienceMs: 0 });
  }

  /** @param {Change} change */
  #publish({ game, commitId = this.#commitId, events = [], reset = false, presence = this.latest?.presence, signal }) {
    this.#commitId = commitId;
    this.latest = deepFreeze({ game, events, reset, presence, signal });
    this.#sentMove?.takeUpdate(this.latest);
    this.#onUpdate(this.latest);
  }

  /** @param {PlayGameResponse} message */
  #noteTime({ serverTime }) {
    if (serverTime) this.serverAheadMs = Date.parse(serverTime) - Date.now();
  }

  /** @param {Connection} connection */
  #setConnection(connection) {
    if (connection === this.connection) return;
    this.connection = connection;
    this.#settings.onConnection?.(connection);
  }
}

/** @type {(game: Game | undefined, events: Event[]) => Game | undefined} */
const applyEvents = (game, events) => events.reduce((view, event) => view && applyEvent(view, event), game);
