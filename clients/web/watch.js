// Follows one game with one token: its events, who is connected, and their emotes.

import { client, noteRetry } from "./client.js";
import { redraw } from "./dom.js";
import { Playback } from "./playback.js";

export const EMOTES = ["hello", "nice", "oops", "thinking", "thanks", "goodGame"];
const EMOTE_MS = 4000;
/** An event that is older than this when it arrives is shown at once, without animation. */
const MISSED_MS = 3000;

export const isOver = (game) => game.status === "GAME_STATUS_FINISHED" || game.status === "GAME_STATUS_ABORTED";
export const isWaiting = (game) => game.status === "GAME_STATUS_WAITING";

export class Watch {
  /** The numbers of the players who are connected, once the server has said. */
  connected;
  /** Each player's emote, while it lasts. */
  emotes = new Map();
  #stream;

  constructor(gameId, token, onShow, signal) {
    this.playback = new Playback(onShow);
    this.#stream = client.session(gameId, {
      token,
      afterSequence: 0,
      includeSignals: true,
      onRetry: (error) => noteRetry(this, error),
      onConnection: (connection) => connection === "reconnecting" || noteRetry(this),
    });
    // A socket can die unnoticed while the device sleeps or changes networks.
    const wake = () => document.hidden || this.#stream.reconnect();
    for (const type of ["visibilitychange", "pageshow", "online"]) addEventListener(type, wake, { signal });
    signal.addEventListener("abort", () => {
      this.#stream.close();
      this.playback.stop();
      noteRetry(this);
    });
  }

  /** Resolves to true if the game's history has changed and must be read again. Otherwise, resolves when it is over. */
  async run(onUpdate) {
    for await (const update of this.#stream.updates) {
      if (update.reset) return true;
      const { events, presence, signal } = update;
      const wasMissed = events.length > 0 && this.serverTime() - Date.parse(events[0].time) > MISSED_MS;
      this.playback.add(update, wasMissed || document.hidden);
      this.connected = presence?.connected;
      if (signal?.kind === "emote" && EMOTES.includes(signal.text)) this.#showEmote(signal);
      onUpdate(update);
      redraw();
    }
    return false;
  }

  serverTime() {
    return this.#stream.serverTime();
  }

  async move(request) {
    try {
      await this.#stream.move(request);
    } finally {
      if (this.#stream.connection !== "reconnecting") noteRetry(this);
    }
  }

  #showEmote(signal) {
    this.emotes.set(signal.player, signal);
    setTimeout(() => {
      if (this.emotes.get(signal.player) === signal) this.emotes.delete(signal.player);
      redraw();
    }, EMOTE_MS);
  }
}
