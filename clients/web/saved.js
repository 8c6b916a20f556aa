// Saves preferences and each game's credentials in localStorage, or only in memory if storage is denied.

import { peek } from "./client.js";

const PREFIX = "president.";
const GAMES_KEPT = 30;
const unstored = new Map();

export function recall(name) {
  try {
    return unstored.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
}

/** The games that this browser has credentials for, latest first. */
export function savedGames() {
  const games = recall("games");
  return Array.isArray(games) ? games : [];
}

/** A game's `credential`, `hostToken` and `inviteCode`, as far as this browser has them. */
export const savedGame = (gameId) => savedGames().find((game) => game.gameId === gameId) ?? {};

export function saveGame(gameId, changes) {
  const game = { time: Date.now(), ...savedGame(gameId), ...changes, gameId };
  remember("games", [game, ...otherGames(gameId)].sort((one, other) => other.time - one.time).slice(0, GAMES_KEPT));
}

/** The token to watch a saved game with: the player's if there is one, or else the host's. */
export const tokenOf = ({ credential, hostToken }) => credential?.token ?? hostToken;

/** Asks the server for a saved game, and forgets one that is gone. */
export async function lookUp(keys, signal) {
  const answer = await peek("getGame", { gameId: keys.gameId }, { token: tokenOf(keys), signal });
  if (answer.error?.reason === "GAME_NOT_FOUND") forgetGame(keys.gameId);
  return answer;
}

export const forgetGame = (gameId) => remember("games", otherGames(gameId));

const otherGames = (gameId) => savedGames().filter((game) => game.gameId !== gameId);
