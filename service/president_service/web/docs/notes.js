// Keeps values from earlier responses, to fill in the next call. Tokens stay in memory only.

export const notes = {
  /** Values for request fields of the same name. */
  fields: {},
  /** The current game's tokens, by whose they are. */
  tokens: new Map(),
  /** What to send on a call about one game. */
  token: "",
  /** What to send on the other calls, which refuse a game's tokens. */
  key: "",
};

export function takeNotes(response) {
  const { game, hostToken, turnNumber, move } = response;
  if (game?.gameId && game.gameId !== notes.fields.gameId) {
    notes.fields = { gameId: game.gameId };
    notes.tokens.clear();
  }
  const inviteCode = response.inviteCode || game?.inviteCode;
  if (inviteCode) notes.fields.inviteCode = inviteCode;
  if (game?.turn) notes.fields.turnNumber = game.turn.number;
  if (move) Object.assign(notes.fields, { turnNumber, move });

  const credentials = response.credential ? [response.credential] : (response.credentials ?? []);
  if (hostToken) notes.tokens.set("Host", hostToken);
  for (const { player, token } of credentials) notes.tokens.set(`Player ${player}`, token);
  notes.token = credentials[0]?.token ?? hostToken ?? notes.token;
}

export function filledIn(example) {
  return Object.fromEntries(Object.entries(example).map(([name, value]) => [name, notes.fields[name] ?? value]));
}
