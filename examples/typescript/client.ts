// What every front end needs, with nothing from Node: it runs in a browser as it is.

import { create } from "@bufbuild/protobuf";
import { type CallOptions, type Client, Code, ConnectError } from "@connectrpc/connect";
import { ErrorInfoSchema } from "./gen/google/rpc/error_details_pb.js";
import type { Game } from "./gen/president/v1/game_pb.js";
import type { GameService, WatchGameResponse } from "./gen/president/v1/game_service_pb.js";
import { type Choice, type Move, MoveAction, MoveSchema } from "./gen/president/v1/moves_pb.js";

export type Service = Client<typeof GameService>;

const CALL_TIMEOUT_MS = 10_000;
const THREE_HEARTBEATS_MS = 45_000;
const MAX_FAILURES = 30;

/** Follows a game to its end, opening another stream where the last one broke or fell silent. */
export async function* updates(service: Service, gameId: string, token: string): AsyncGenerator<WatchGameResponse> {
  let afterSequence = 0;
  for (let failures = 0; ; ) {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    let silence = setTimeout(hangUp, THREE_HEARTBEATS_MS);
    try {
      const options = { headers: bearer(token), signal: connection.signal };
      for await (const update of service.watchGame({ gameId, afterSequence, includeGame: true }, options)) {
        failures = 0;
        clearTimeout(silence);
        silence = setTimeout(hangUp, THREE_HEARTBEATS_MS);
        // The view comes first, since after a reset it takes the cursor back.
        afterSequence = update.game?.sequence ?? update.events.at(-1)?.sequence ?? afterSequence;
        yield update;
      }
      return;
    } catch (error) {
      await backOff(error, ++failures);
    } finally {
      clearTimeout(silence);
      hangUp();
    }
  }
}

/** Answers the game's current turn. Its number makes a retry safe: the server never takes two moves for one turn. */
export async function takeTurn(service: Service, game: Game, move: Move, token: string): Promise<void> {
  const request = { gameId: game.gameId, turnNumber: game.turn?.number, move };
  try {
    await retry(token, (options) => service.makeMove(request, options));
  } catch (error) {
    // The turn has gone by. The stream tells what became of it.
    if (reasonOf(error) !== "STALE_TURN") throw error;
  }
}

/** One of the moves that a choice allows. */
export function moveFrom({ action, required, pool, pick, jokerAs }: Choice): Move {
  return action === MoveAction.DRAW
    ? create(MoveSchema, { action, positions: [...Array(pick).keys()] })
    : create(MoveSchema, { action, cards: [...required, ...pool.slice(0, pick)], jokerAs });
}

export async function retry<T>(token: string | undefined, call: (options: CallOptions) => Promise<T>): Promise<T> {
  for (let failures = 0; ; ) {
    try {
      return await call({ headers: bearer(token), timeoutMs: CALL_TIMEOUT_MS });
    } catch (error) {
      await backOff(error, ++failures);
    }
  }
}

/** The server's stable name for an error. An error without one comes from the network or a proxy. */
export function reasonOf(error: unknown): string | undefined {
  return ConnectError.from(error).findDetails(ErrorInfoSchema)[0]?.reason;
}

/** Waits before another attempt, or throws the error if none would help. */
async function backOff(error: unknown, failures: number): Promise<void> {
  const { code, message } = ConnectError.from(error);
  const refused = reasonOf(error) !== undefined && code !== Code.Unavailable;
  if (refused || failures > MAX_FAILURES) throw error;
  console.warn("trying again after", message);
  const delayMs = Math.min(100 * 2 ** failures, 2_000) * (0.5 + Math.random() / 2);
  await new Promise((resolve) => setTimeout(resolve, delayMs));
}

function bearer(token: string | undefined): Record<string, string> {
  return token ? { authorization: `Bearer ${token}` } : {};
}
