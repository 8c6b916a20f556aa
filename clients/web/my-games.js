// The games that this browser's guest can go back to, and the seats that they have lost.

import { call, guestToken, peek } from "./client.js";
import { dropOldToken, oldGames, oldTokens } from "./old-seats.js";
import { searchGivenUp } from "./quick-match.js";
import { recallList, remember } from "./saved.js";
import { isOver, isWaiting, people } from "./views/player.js";

const FIRST_PAGE = 30;
/** Older games seldom change, so they are asked about only once. */
const LATER_PAGE = 5;
const DISMISSALS_KEPT = 100;

export const isDismissed = (gameId) => recallList("dismissed").includes(gameId);

/** A lost seat or a rematch that is dismissed is not mentioned again. */
export function setDismissed(gameId, dismissed) {
  const others = recallList("dismissed").filter((other) => other !== gameId);
  remember("dismissed", dismissed ? [gameId, ...others].slice(0, DISMISSALS_KEPT) : others);
}

/** The newest `games`, and the `lostSeats`. Nothing is thrown: a failure leaves them out. */
export async function fetchMyGames(signal, pageSize = FIRST_PAGE) {
  await searchGivenUp();
  const [page, old] = await Promise.all([
    guestToken() ? peek("listMyGames", { pageSize, includeLostSeats: true }, { signal }) : {},
    oldGames(pageSize, signal),
  ]);
  const { games = [], lostSeats = [], error } = page;
  return { games: [...games, ...old.games], lostSeats: [...lostSeats, ...old.lostSeats], error };
}

export class MyGames {
  #games = [];
  #lostSeats = [];
  #endedRematches = new Set();
  #pageSize = FIRST_PAGE;

  /** Each has a `gameId`, a `preset`, and a `game` or the `cause` of its loss. Those that need an answer come first. */
  get rows() {
    const lost = this.#lostSeats.filter(({ gameId, cause }) => cause !== "SEAT_LOSS_LEFT" && !isDismissed(gameId));
    const games = this.#games.filter((game) => !isOver(game) || this.#offersRematch(game));
    const urgency = (game) => Number(isOver(game) || game.you?.choices.length > 0);
    games.sort((one, other) => urgency(other) - urgency(one) || other.createTime.localeCompare(one.createTime));
    return [...lost, ...games.map((game) => ({ gameId: game.gameId, preset: game.preset, game }))];
  }

  async refresh(signal) {
    const { games, lostSeats, error } = await fetchMyGames(signal, this.#pageSize);
    if (!error) this.#pageSize = LATER_PAGE;
    const news = new Set([...games, ...lostSeats].map(({ gameId }) => gameId));
    const updated = (before, now) => [...now, ...before.filter(({ gameId }) => !news.has(gameId))];
    [this.#games, this.#lostSeats] = [updated(this.#games, games), updated(this.#lostSeats, lostSeats)];
    const check = async ({ gameId, nextGameId }) => {
      const { hostToken: token } = oldTokens(gameId);
      const { game, error } = await peek("getGame", { gameId: nextGameId }, { token, signal });
      if (game ? isOver(game) : error.reason === "GAME_NOT_FOUND") this.#endedRematches.add(nextGameId);
    };
    await Promise.all(games.filter((game) => this.#offersRematch(game)).map(check));
  }

  /** Takes a row off the list, by leaving its game or declining its rematch. */
  async dismiss({ gameId, game }, signal) {
    const { token } = oldTokens(gameId);
    if (game && (game.you || !token)) {
      // A private table would wait on, with nobody at it.
      const isAlone = !token && isWaiting(game) && game.host === game.you?.player && people(game).length === 1;
      await call(isAlone ? "endGame" : "leaveGame", { gameId }, { token, signal });
    }
    if (token) dropOldToken(gameId);
    setDismissed(game?.nextGameId || gameId, true);
    this.#games = this.#games.filter((other) => other.gameId !== gameId);
  }

  #offersRematch({ nextGameId: next, you }) {
    const isAnswered = [...this.#games, ...this.#lostSeats].some(({ gameId }) => gameId === next) || isDismissed(next);
    return Boolean(you && next) && !isAnswered && !this.#endedRematches.has(next);
  }
}
