// Seats from before the table had guests. Each has tokens of its own, which a release saved or put in a link.

import { call, peek } from "./client.js";
import { recallList, remember } from "./saved.js";
import { Refused } from "./sdk/index.js";

const saved = () => recallList("games");
const keysOf = (gameId) => saved().find((keys) => keys.gameId === gameId) ?? {};

function save(gameId, changes) {
  const keys = { ...keysOf(gameId), ...changes, gameId };
  const isUseful = keys.credential || keys.hostToken || keys.joining || keys.moving;
  remember("games", [...(isUseful ? [keys] : []), ...saved().filter((other) => other.gameId !== gameId)]);
}

/** The `token` to watch and play with, and any `hostToken`. Without them, a call is the guest's. */
export function oldTokens(gameId) {
  const keys = keysOf(gameId);
  return { token: keys.credential?.token ?? keys.hostToken, hostToken: keys.hostToken };
}

/** Forgets the seat's token or, if there is none, the host's. */
export const dropOldToken = (gameId) =>
  save(gameId, keysOf(gameId).credential ? { credential: undefined } : { hostToken: undefined });

/** A seat that an old token has taken, as in a rematch, is not the guest's either. */
export function keepOldSeat({ token, hostToken }, { game, credential }) {
  if (token) save(game.gameId, { credential, hostToken });
}

/** Follows a link with a seat's token. That revokes the token, so the link works only once. */
export function moveSeatHere(gameId, token, hostToken, signal) {
  const requestId = crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-");
  save(gameId, { moving: { token, hostToken, revokeOld: true, requestId } });
  return repeatOldRequest(gameId, signal);
}

/** A page that was closed while it asked for a seat may have got one. A repeat returns its credential. */
export async function repeatOldRequest(gameId, signal) {
  const keys = keysOf(gameId);
  if (!keys.joining && !keys.moving) return;
  const { token = "", hostToken, ...fields } = keys.moving ?? keys.joining;
  const answered = { joining: undefined, moving: undefined };
  try {
    const answer = await call(keys.moving ? "issueCredential" : "joinGame", { gameId, ...fields }, { token, signal });
    const host = answer.hostToken || hostToken || keys.hostToken;
    save(gameId, { ...answered, credential: answer.credential, hostToken: host });
  } catch (error) {
    if (error instanceof Refused) save(gameId, answered);
    throw error;
  }
}

/** The `count` latest, as ListMyGames would give them. Those that the server no longer has are forgotten. */
export async function oldGames(count, signal) {
  const found = { games: [], lostSeats: [] };
  const ask = async (keys) => {
    const { gameId } = keys;
    const { game, error } = await peek("getGame", { gameId }, { token: oldTokens(gameId).token, signal });
    if (game) found.games.push(game);
    if (error?.reason === "GAME_NOT_FOUND") save(gameId, { credential: undefined, hostToken: undefined });
    if (error?.reason === "BAD_CREDENTIAL") found.lostSeats.push({ gameId, preset: keys.preset, cause: UNKNOWN_LOSS });
  };
  const seats = saved().filter((keys) => oldTokens(keys.gameId).token);
  await Promise.all(seats.slice(0, count).map(ask));
  return found;
}

export const UNKNOWN_LOSS = "SEAT_LOSS_UNSPECIFIED";
