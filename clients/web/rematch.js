// Polls for the rematches of games that were played in this browser, since a game's stream ends with the game.

import { peek, poll } from "./client.js";
import { lookUp, savedGame, savedGames } from "./saved.js";
import { Refused } from "./sdk/index.js";
import { isOver, isWaiting } from "./watch.js";

const GAMES_ASKED = 10;

/** A game's rematch: only its id if it allows no spectators, and null if nobody has asked for one. */
export async function rematchOf({ nextGameId: gameId }, { hostToken }, signal) {
  if (!gameId) return null;
  const token = savedGame(gameId).credential?.token ?? hostToken;
  return (await peek("getGame", { gameId }, { token, signal })).game ?? { gameId };
}

/** Whether a player of `game` can still have their seat in its rematch. */
export function mayJoin(game, next) {
  const keepsSeats = game.rematch !== "REMATCH_BY_CONSENT" || savedGame(next.gameId).credential;
  return !next.status || isWaiting(next) || (Boolean(keepsSeats) && !isOver(next));
}

/**
 * Calls `onNews` with the rematch until it has started. It uses short polls, because a long poll would hold one of the
 * six connections that a browser shares between its tabs.
 */
export function followRematch(game, keys, onNews, signal) {
  const look = async () => {
    if (!game.nextGameId) {
      const answer = await lookUp({ ...keys, gameId: game.gameId }, signal);
      if (!answer.game) return answer.error instanceof Refused;
      game = answer.game;
    }
    const next = await rematchOf(game, keys, signal);
    onNews(next);
    return next && !isWaiting(next);
  };
  return (
    game.rematch !== "REMATCH_OFF" && game.dealNumber > 0 && poll(look, (round) => (round < 200 ? 1500 : 8000), signal)
  );
}

/** The keys of the saved game whose rematch is `gameId`, if this browser can still take its seat in that rematch. */
export async function gameBefore(gameId, signal) {
  const seats = savedGames()
    .filter(({ credential }) => credential)
    .slice(0, GAMES_ASKED);
  const answers = await Promise.all(seats.map((keys) => lookUp(keys, signal)));
  const index = answers.findIndex(({ game }) => game?.nextGameId === gameId);
  const game = answers[index]?.game;
  return game && mayJoin(game, await rematchOf(game, seats[index], signal)) && seats[index];
}
