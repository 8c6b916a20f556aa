// The games that this browser can go back to.

import { mayJoin, rematchOf } from "./rematch.js";
import { lookUp, savedGame, savedGames, saveGame, tokenOf } from "./saved.js";
import { isOver } from "./watch.js";

export class MyGames {
  #news = new Map();

  /** Each entry has its saved `keys` and, once fetched, its `game`. A finished game is listed only with a `rematch`. */
  get list() {
    const all = savedGames()
      .filter(tokenOf)
      .map((keys) => ({ keys, ...this.#news.get(keys.gameId) }));
    return all.filter(({ keys, rematch }) => !keys.over || (rematch && !savedGame(rematch.gameId).gameId));
  }

  /** Asks about the `count` latest games. */
  refresh(count, signal) {
    const games = savedGames().filter(tokenOf).slice(0, count);
    return Promise.all(games.map((keys) => this.#ask(keys, signal)));
  }

  async #ask(keys, signal) {
    const { game, error } = await lookUp(keys, signal);
    if (error?.reason === "BAD_CREDENTIAL") saveGame(keys.gameId, { credential: undefined });
    if (!game) return;
    const next = keys.credential && (await rematchOf(game, keys, signal));
    this.#news.set(keys.gameId, { game, rematch: next && mayJoin(game, next) ? next : null });
    if (isOver(game) && !keys.over) saveGame(keys.gameId, { over: true });
  }
}
