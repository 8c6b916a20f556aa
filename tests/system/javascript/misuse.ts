// What the packed SDK's types must refuse. It is checked, and never run.

import { Conflict, createClient, type Game, NotFound, type PresidentError } from "president-client";
// @ts-expect-error: its modules are private.
import { Session } from "president-client/src/session.js";

const client = createClient("http://localhost:8080");
const session = client.session("id");

export async function misuse(game: Game, error: PresidentError) {
  // @ts-expect-error: the game's id is required.
  await client.joinGame({ name: "Ada" });
  // @ts-expect-error: there is no such field.
  await client.createGame({ deals: 1 });
  // @ts-expect-error: nor here, where there are none.
  await client.listPresets({ name: "president" });
  // @ts-expect-error: there is no such level.
  await client.createGame({ players: [{ bot: "HEURISTIC" }] });
  // @ts-expect-error: a duration is in seconds.
  await client.createGame({ botDelay: "100ms" });
  // @ts-expect-error: a move names its turn.
  await session.move({ move: { action: "MOVE_ACTION_PASS" } });
  // @ts-expect-error: a session is ended by `close`.
  client.session("id", { signal: new AbortController().signal });
  // @ts-expect-error: a spectator has no `you`.
  game.you.hand;
  // @ts-expect-error: a view never changes.
  game.you?.hand.sort();
  // @ts-expect-error: there is no such reason.
  error.reason === "STALE_TRUN";

  return error instanceof Conflict ? error.reason : error instanceof NotFound ? error.message : error.code;
}
