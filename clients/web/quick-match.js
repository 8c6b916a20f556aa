// Looks for a table among strangers, and gives the seat up if the player goes elsewhere before it starts.

import { call, peek } from "./client.js";
import { gameLink } from "./route.js";
import { myName, recall, recallList, remember } from "./saved.js";

const LONGEST_LIVE_SECONDS = 300;
let leaving;

export const blockedIds = () => recallList("blocked").map(({ id }) => id);

/** Takes a `queue` or a `preset`. No options are sent, since players are matched only if their settings are equal. */
export async function findMatch({ queue, preset, partySize }, signal) {
  await leaving;
  const where = queue ? { queue } : { pool: "web table", game: { preset, botDelay: "1s" } };
  const request = { name: myName(), partySize, avoid: blockedIds(), ...where };
  const { game, inviteCode } = await call("quickJoin", request, { signal });
  noteSearch(game);
  location.assign(gameLink(game.gameId, { invite: inviteCode || undefined }));
}

/** A match of slow turns, or with a long wait, keeps the seat of a player who is elsewhere. */
export function noteSearch({ gameId, turnTimeout, startAfter }) {
  if ([turnTimeout, startAfter].every((time) => parseFloat(time) <= LONGEST_LIVE_SECONDS)) remember("search", gameId);
}

/** Returns whether the search was for this game. */
export function endSearch(gameId) {
  const isOurs = recall("search") === gameId;
  if (isOurs) remember("search", null);
  return isOurs;
}

export function giveUpSearch(gameId) {
  if (endSearch(gameId)) leaving = peek("leaveGame", { gameId, onlyIfWaiting: true });
}

export const searchGivenUp = () => leaving;
