// What a viewer can do in one game.

/** @import * as sdk from "../types/index.js" */
/** @import { Settings } from "./settings.js" */

import { Attempts } from "./attempts.js";
import { call } from "./calls.js";
import { Conflict } from "./errors.js";
import { Stream } from "./stream.js";
import { isPersonal } from "./tokens.js";
import { Updates } from "./updates.js";
import { linkedTo } from "./waiting.js";

/** A signal is retried only briefly, since a late emote or line of chat is confusing. */
const SIGNAL_PATIENCE_MS = 2000;

/**
 * The session is a plain object that never uses `this`, so it works behind a proxy, and its methods work unbound.
 * @type {(gameId: string, options: Settings) => sdk.Session}
 */
export function openSession(gameId, options) {
  if (!options.WebSocket) {
    throw new TypeError("there is no WebSocket: use Node 22, --experimental-websocket, or the `WebSocket` option");
  }
  const closing = new AbortController();
  const settings = { caller: {}, ...options, signal: closing.signal };
  const updates = new Updates(closing);
  const stream = new Stream(gameId, settings, (update) => updates.push(update));
  stream.run().then(() => updates.end(stream.state.error));
  let lastMove = Promise.resolve();

  const fetchGame = async () => (await call("getGame", { gameId }, settings)).game;

  /**
   * Sends the move on the socket. If no answer comes, repeats it over REST, which works even after the end.
   * @param {sdk.TurnMoveInput} request
   */
  async function move(request) {
    const attempts = new Attempts(settings);
    const isAccepted = await stream.tryMove(request).catch((error) => attempts.pauseAfter(error));
    if (!isAccepted) await call("makeMove", { gameId, ...request }, settings, attempts);
  }

  async function waitForRematch() {
    const offered = (await rematchOn(stream)) || (await watchForRematch(gameId, settings));
    if (offered) return offered;
    // No stream stays open for more than five minutes after the end.
    for (;;) {
      const { nextGameId, sequence } = await fetchGame();
      if (nextGameId) return nextGameId;
      await call("listEvents", { gameId, afterSequence: sequence, wait: "25s" }, settings);
    }
  }

  return {
    gameId,
    get updates() {
      return updates.iterator;
    },
    get game() {
      return stream.state.game;
    },
    get presence() {
      return stream.state.presence;
    },
    get connection() {
      return stream.state.connection;
    },
    get error() {
      return stream.state.error;
    },
    subscribe(listener) {
      updates.mayGoUnread = true;
      return stream.subscribe(listener);
    },
    serverTime: () => Date.now() + stream.serverAheadMs,
    move(request) {
      const copy = { turnNumber: request.turnNumber, move: request.move };
      // One at a time, since the server recognises a repeat only of a player's latest move.
      const moved = lastMove.then(() => move(copy));
      lastMove = moved.catch(() => {});
      return moved;
    },
    async sendSignal(kind, text) {
      // Over REST, since the socket does not say that a signal was accepted, nor which one it refused.
      const patienceMs = Math.min(settings.patienceMs, SIGNAL_PATIENCE_MS);
      await call("sendSignal", { gameId, kind, text }, { ...settings, patienceMs });
    },
    waitForRematch,
    async rematch() {
      const next = { ...settings, afterSequence: settings.afterSequence === 0 ? 0 : undefined };
      if (!(await fetchGame()).you) return openSession(await waitForRematch(), next);
      const { game, credential } = await call("rematch", { gameId }, settings);
      const keepsToken = typeof next.token === "function" || isPersonal(next.token ?? "");
      return openSession(game.gameId, keepsToken ? next : { ...next, token: credential.token });
    },
    async declineRematch() {
      // Before the end, the same call would give up the seat.
      if ((await fetchGame()).endReason === "END_REASON_UNSPECIFIED") {
        throw new Conflict("this game is not over", { code: "FAILED_PRECONDITION", reason: "GAME_NOT_OVER" });
      }
      await call("leaveGame", { gameId }, settings);
    },
    reconnect: () => stream.reconnect(),
    close: () => closing.abort(),
  };
}

/**
 * Resolves to the rematch's id, or to nothing once the stream is closed.
 * @param {Stream} stream
 * @returns {Promise<string | undefined>}
 */
function rematchOn(stream) {
  let unsubscribe = () => {};
  return new Promise((resolve) => {
    unsubscribe = stream.subscribe(({ game, connection }) => {
      if (connection === "closed") resolve(undefined);
      else if (connection === "connected" && game?.nextGameId) resolve(game.nextGameId);
    });
  }).finally(() => unsubscribe());
}

/** @type {(gameId: string, settings: Settings) => Promise<string | undefined>} */
async function watchForRematch(gameId, settings) {
  const watching = linkedTo(settings.signal);
  const quiet = { afterSequence: undefined, includeSignals: false, onConnection: undefined };
  const stream = new Stream(gameId, { ...settings, ...quiet, stayAfterEnd: true, signal: watching.signal }, () => {});
  stream.run();
  const offered = await rematchOn(stream).finally(() => watching.abort());
  if (stream.state.error) throw stream.state.error;
  return offered;
}
