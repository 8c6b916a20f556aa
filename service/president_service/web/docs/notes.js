// Keeps values from earlier responses, to fill in the next call. Tokens stay in memory only.

import { moveFrom } from "../table/sdk/index.js";

export const notes = {
  /** Values for request fields of the same name. */
  fields: {},
  /** The current game's tokens, by their holder's label, such as "Host". */
  tokens: new Map(),
  /** What to send on a call about one game. */
  token: "",
  /** What to send on the other calls, which refuse a game's tokens. */
  key: "",
};

/** Gets a "change" event whenever notes are taken. */
export const noteTaking = new EventTarget();

let suggestedTurn = 0;

export function takeNotes(response) {
  const { game, hostToken, turnNumber, move, events = [] } = response;
  if (game?.gameId && game.gameId !== notes.fields.gameId) {
    notes.fields = { gameId: game.gameId };
    notes.tokens.clear();
    suggestedTurn = 0;
  }
  const inviteCode = response.inviteCode || game?.inviteCode;
  if (inviteCode) notes.fields.inviteCode = inviteCode;
  for (const { turnStarted } of events) noteTurn(turnStarted?.turn, turnStarted?.choices);
  noteTurn(game?.turn, game?.you?.choices);
  if (move && turnNumber >= (notes.fields.turnNumber ?? 0)) {
    Object.assign(notes.fields, { turnNumber, move });
    suggestedTurn = turnNumber;
  }

  const credentials = response.credential ? [response.credential] : (response.credentials ?? []);
  if (hostToken) notes.tokens.set("Host", hostToken);
  for (const { player, token } of credentials) notes.tokens.set(`Player ${player}`, token);
  notes.token = credentials[0]?.token ?? hostToken ?? notes.token;
  noteTaking.dispatchEvent(new Event("change"));
}

/** Notes the weakest legal move, unless one was suggested. Ignores a turn older than the one that the stream showed. */
function noteTurn(turn, choices = []) {
  const isNew = turn?.number > (notes.fields.turnNumber ?? 0);
  if (!isNew && (turn?.number !== notes.fields.turnNumber || !choices.length || turn.number === suggestedTurn)) return;
  notes.fields.turnNumber = turn.number;
  notes.fields.move = choices.length ? moveFrom(choices[0]) : { action: "MOVE_ACTION_PASS" };
}

export function filledIn(example) {
  return Object.fromEntries(Object.entries(example).map(([name, value]) => [name, notes.fields[name] ?? value]));
}
