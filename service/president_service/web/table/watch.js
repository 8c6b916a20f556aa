// Follows a game over server-sent events, through dropped connections and restarts, with no event missed or repeated.

import { apiUrl, call, gamePath } from "./api.js";
import { Backoff, pause } from "./connection.js";

/** How many past events are fetched and kept, for the log. */
export const BACKLOG = 400;
// Three of the server's heartbeats.
const SILENCE_MS = 45_000;

export const isOver = (game) => game.status === "GAME_STATUS_FINISHED" || game.status === "GAME_STATUS_ABORTED";

/**
 * Calls `onUpdate` with each WatchGameResponse. Resolves when the game is over, and rejects with a Refusal if it
 * cannot be watched.
 */
export async function watch(gameId, watchToken, signal, onUpdate) {
  const backoff = new Backoff();
  let cursor;
  try {
    for (;;) {
      // EventSource never says why it failed. GetGame does.
      const { game } = await call(gamePath(gameId), { token: watchToken, signal });
      if (cursor === undefined) onUpdate({ game, events: [] });
      cursor ??= Math.max(0, game.sequence - BACKLOG);
      const query = { after_sequence: cursor, include_game: true, ...(watchToken && { watch_token: watchToken }) };
      const last = await listen(apiUrl(gamePath(gameId, ":watch"), query), signal, backoff, (update) => {
        cursor = update.game?.sequence ?? update.events.at(-1)?.sequence ?? cursor;
        onUpdate(update);
      });
      if (last || (isOver(game) && cursor >= game.sequence)) return;
      await backoff.wait(signal);
    }
  } finally {
    backoff.reset();
  }
}

/** Reads one connection until it ends. Resolves to whether the game ended with it. */
function listen(url, signal, backoff, onUpdate) {
  return new Promise((resolve) => {
    const source = new EventSource(url);
    let silence;
    const close = (gameOver) => {
      clearTimeout(silence);
      signal.removeEventListener("abort", drop);
      source.close();
      resolve(gameOver);
    };
    const drop = () => close(false);
    const heard = () => {
      clearTimeout(silence);
      silence = setTimeout(drop, SILENCE_MS);
    };
    heard();
    signal.addEventListener("abort", drop);
    source.addEventListener("error", drop);
    source.addEventListener("heartbeat", heard);
    source.addEventListener("open", () => backoff.reset());
    source.addEventListener("message", ({ data }) => {
      const update = JSON.parse(data);
      heard();
      onUpdate(update);
      if (update.game && isOver(update.game)) close(true);
    });
  });
}

/** Waits for someone to ask for a rematch, and gives its id. Streams have ended by then, so this is a long poll. */
export async function awaitRematch(game, watchToken, signal) {
  const query = { after_sequence: game.sequence, wait: "20s" };
  for (;;) {
    const { events } = await call(gamePath(game.gameId, "/events"), { token: watchToken, query, signal });
    const created = events.find((event) => event.rematchCreated);
    if (created) return created.rematchCreated.nextGameId;
    await pause(2000, signal);
  }
}
