// Follows one game with one token: its events, who is connected, and their emotes.

import { call, client, noteRetry } from "./client.js";
import { redraw } from "./dom.js";
import { attempt } from "./notice.js";
import { Playback } from "./playback.js";

export const EMOTES = ["hello", "nice", "oops", "thinking", "thanks", "goodGame"];
const EMOTE_MS = 4000;
/** An event that is older than this when it arrives is shown at once, without animation. */
const MISSED_MS = 3000;
/** How many past events are read for the log, once the table is on the screen. */
const EVENTS_READ = 250;

export class Watch {
  /** The numbers of the players who are connected, once the server has said. */
  connected;
  /** Each player's emote, while it lasts. */
  emotes = new Map();
  #stream;
  #options;
  #reading = Promise.resolve();

  constructor(gameId, token, onShow, signal) {
    this.playback = new Playback(onShow);
    this.#options = { token, signal };
    this.#stream = client.session(gameId, {
      token,
      stayAfterEnd: true,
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

  /** Resolves to true if the game's history has changed and must be read again. Otherwise, resolves at its end. */
  async run(onUpdate) {
    for await (const update of this.#stream.updates) {
      if (update.reset) return true;
      const { events, presence, signal } = update;
      const wasMissed = events.length > 0 && this.serverTime() - Date.parse(events[0].time) > MISSED_MS;
      const before = this.playback.latest;
      this.playback.add(update, wasMissed || document.hidden);
      this.connected = presence?.connected;
      if (signal?.kind === "emote" && EMOTES.includes(signal.text)) this.#showEmote(signal);
      if (!before) attempt(() => this.readEarlier(EVENTS_READ));
      onUpdate(update, before);
      redraw();
    }
    return false;
  }

  /** Adds past events to the playback. The lobby's are read whole, since the start renumbers the players. */
  readEarlier(count) {
    const read = async () => {
      const last = this.playback.unread;
      const events = await this.#eventsBetween(Math.max(0, last - count), last);
      const lobby = events.some(({ gameStarted }) => gameStarted) ? await this.#eventsBetween(0, last - count) : [];
      this.playback.prepend([...lobby, ...events]);
    };
    return (this.#reading = this.#reading.then(read, read));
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

  async #eventsBetween(after, last) {
    if (after >= last) return [];
    const request = { gameId: this.#stream.gameId, afterSequence: after, pageSize: last - after };
    const { events } = await call("listEvents", request, this.#options);
    return events.length ? [...events, ...(await this.#eventsBetween(after + events.length, last))] : [];
  }

  #showEmote(signal) {
    this.emotes.set(signal.player, signal);
    setTimeout(() => {
      if (this.emotes.get(signal.player) === signal) this.emotes.delete(signal.player);
      redraw();
    }, EMOTE_MS);
  }
}
