// What a viewer can do in one game.

/** @import * as sdk from "../types/index.js" */
/** @import { Settings } from "./settings.js" */

import { Attempts } from "./attempts.js";
import { call } from "./calls.js";
import { Queue } from "./queue.js";
import { Stream } from "./stream.js";

/** A signal is retried only briefly, since a late emote or line of chat is confusing. */
const SIGNAL_PATIENCE_MS = 2000;

/** @implements {sdk.Session} */
export class Session {
  #settings;
  #stream;
  #closing = new AbortController();
  #lastMove = Promise.resolve();

  /**
   * @param {string} gameId
   * @param {Settings} settings
   */
  constructor(gameId, settings) {
    if (!settings.WebSocket) {
      throw new TypeError("there is no WebSocket: use Node 22, --experimental-websocket, or the `WebSocket` option");
    }
    /** @type {Queue<sdk.Update>} */
    const unread = new Queue();
    this.gameId = gameId;
    this.updates = this.#read(unread);
    this.#settings = { ...settings, signal: this.#closing.signal };
    this.#stream = new Stream(gameId, this.#settings, (update) => unread.push(update));
    this.#stream.run().then(
      () => unread.end(),
      (error) => unread.end(this.#closing.signal.aborted ? undefined : error),
    );
  }

  get game() {
    return this.#stream.latest?.game;
  }

  get connection() {
    return this.#stream.connection;
  }

  serverTime() {
    return Date.now() + this.#stream.serverAheadMs;
  }

  /** @type {sdk.Session["move"]} */
  move({ turnNumber, move }) {
    // One at a time, since the server recognises a repeat only of a player's latest move.
    const moved = this.#lastMove.then(() => this.#move({ turnNumber, move }));
    this.#lastMove = moved.catch(() => {});
    return moved;
  }

  /** @type {sdk.Session["sendSignal"]} */
  async sendSignal(kind, text) {
    // Over REST, since the socket does not say that a signal was accepted, nor which one it refused.
    const patienceMs = Math.min(this.#settings.patienceMs, SIGNAL_PATIENCE_MS);
    await call("sendSignal", { gameId: this.gameId, kind, text }, { ...this.#settings, patienceMs });
  }

  async waitForRematch() {
    // A stream ends with its game, so this is a long poll.
    for (;;) {
      const { nextGameId, sequence } = await this.#fetchGame();
      if (nextGameId) return nextGameId;
      await call("listEvents", { gameId: this.gameId, afterSequence: sequence, wait: "25s" }, this.#settings);
    }
  }

  async rematch() {
    const settings = { ...this.#settings, afterSequence: undefined };
    if (!(await this.#fetchGame()).you) return new Session(await this.waitForRematch(), settings);
    const { game, credential } = await call("rematch", { gameId: this.gameId }, settings);
    // A user stays signed in. No game's token has a dot, and a JWT does.
    const isUser = typeof settings.token === "function" || settings.token?.includes(".");
    return new Session(game.gameId, isUser ? settings : { ...settings, token: credential.token });
  }

  reconnect() {
    this.#stream.reconnect();
  }

  close() {
    this.#closing.abort();
  }

  /**
   * Hermes has no `Symbol.asyncIterator`, but Babel can compile a `for await` over a generator without it.
   * @param {Queue<sdk.Update>} unread
   */
  async *#read(unread) {
    for (;;) {
      const update = await unread.next();
      if (!update || this.#closing.signal.aborted) return;
      let isReading = false;
      try {
        yield update;
        isReading = true;
      } finally {
        if (!isReading) this.close();
      }
    }
  }

  /**
   * Sends the move on the socket. If the outcome is unknown, repeats it over REST, which works even after the end.
   * @param {sdk.TurnMoveInput} request
   */
  async #move(request) {
    const attempts = new Attempts(this.#settings);
    const isAccepted = await this.#stream.tryMove(request).catch((error) => attempts.pauseAfter(error));
    if (!isAccepted) await call("makeMove", { gameId: this.gameId, ...request }, this.#settings, attempts);
  }

  async #fetchGame() {
    return (await call("getGame", { gameId: this.gameId }, this.#settings)).game;
  }
}
