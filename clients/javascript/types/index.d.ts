// The public names. The source takes its types from here, so `tsc` checks one against the other.

import type { Calls, Choice, Event, Game, Move, Presence, Reason, Signal, TurnMoveInput } from "./api.js";

export * from "./api.js";

/**
 * Makes a client for the server at `url`, such as "http://localhost:8080". It connects when it is first used.
 *
 * @example
 * const client = createClient("https://games.example", { token: (refresh) => user.getIdToken(refresh) });
 * const { game } = await client.quickJoin({ name: "Ada" });
 */
export function createClient(url: string, options?: ClientOptions): Client;

/**
 * A method for each call, which takes its request and resolves to its response.
 *
 * A call is sent again after a lost connection, a timeout or UNAVAILABLE, and after the wait that a rate limit asks
 * for. Every attempt has the same turn number or request id, so it takes effect once. A refusal rejects as `Refused`.
 */
export interface Client extends Calls<CallOptions> {
  /** Starts to follow a game. */
  session(gameId: string, options?: SessionOptions): Session;
}

/** A client's options. A call or a session can override each. */
export interface ClientOptions {
  /**
   * A user's JWT, an API key or a game's token. Without one, the caller is a spectator.
   *
   * A function gives a user's JWT. It is asked before each attempt, with `refresh` set if the server has just said that
   * the last one has expired. If it throws, as it may while offline, it is asked again later.
   */
  token?: string | ((refresh: boolean) => string | Promise<string>) | undefined;
  /** The limit for one attempt: 10 s by default. A long poll's `wait` is added. */
  timeoutMs?: number;
  /** How long a stream may be quiet before it is reopened: 45 s by default. Keep it above the server's heartbeat. */
  silenceMs?: number;
  /** How long to keep retrying: for ever by default. With 0, nothing is retried. */
  patienceMs?: number;
  /** Is given each retry's error and its number, from 1. By default a warning is logged. */
  onRetry?: (error: Unavailable, retry: number) => void;
  /** Takes the place of the global `WebSocket`, which Node has only from version 22. */
  WebSocket?: new (url: string) => { send(data: string): void; close(): void };
}

/** One call's options. */
export interface CallOptions extends ClientOptions {
  /** Cancels the call, which rejects with the signal's reason. A change may still take effect. */
  signal?: AbortSignal;
}

/** One session's options. */
export interface SessionOptions extends ClientOptions {
  /** Gives the first update the events after this one; 0 for all. By default it has none. */
  afterSequence?: number;
  /** Adds an update for each signal and each change of presence. */
  includeSignals?: boolean;
  /** Is told at once when `connection` changes, even if updates are waiting to be read. */
  onConnection?: (connection: Connection) => void;
}

/** One viewer's live copy of one game. It reconnects by itself until the game is over. */
export interface Session {
  /** The game that it follows. */
  readonly gameId: string;
  /**
   * An update for each connection and each change, which waits until it is read. Leaving the loop early closes the
   * session. The loop ends with the game, and throws if the game cannot be watched, or `patienceMs` runs out.
   */
  readonly updates: AsyncIterableIterator<Update>;
  /** The newest view, which may be ahead of the updates read so far. Undefined until the first connection. */
  readonly game: Game | undefined;
  /** Whether `game` is live. */
  readonly connection: Connection;
  /** The server's clock, as `Date.now()` would give it there. Until the first connection, it is this device's. */
  serverTime(): number;
  /**
   * Answers the turn that the player saw, and resolves once the server has accepted the move. The updates bring its
   * events. Rejects with `Conflict` if it is illegal or the turn has gone by, as when the clock moved first.
   */
  move(request: TurnMoveInput): Promise<void>;
  /** Sends an emote or a line of chat. It retries for only 2 s, so sending too many rejects with `Unavailable`. */
  sendSignal(kind: string, text?: string): Promise<void>;
  /** Waits until a player asks for a rematch, and resolves to the next game's id. This is not consent. */
  waitForRematch(): Promise<string>;
  /**
   * Resolves to the next game's session, with the same options. For a player this asks for a rematch, or consents to
   * it, and rejects with `Conflict` if the game is not over. A spectator or the host waits until a player asks.
   */
  rematch(): Promise<Session>;
  /**
   * Replaces the socket, with nothing lost. Call it when the device wakes or changes networks: the old socket may be
   * dead, which the session would otherwise notice only after `silenceMs`.
   */
  reconnect(): void;
  /** Ends `updates`, and rejects what is pending with an AbortError. A move that was sent may still take effect. */
  close(): void;
}

/** The state of a session's stream. It is "closed" once the game is over, and after an error or `close`. */
export type Connection = "connecting" | "connected" | "reconnecting" | "closed";

/** One step of a session. It is frozen, with all that it holds. */
export interface Update {
  /** The view after `events`. */
  readonly game: Game;
  /** The next events, with no gap or repeat. */
  readonly events: readonly Event[];
  /** The earlier events are not this game's history, as after a failover. Drop them, and go on from `game`. */
  readonly reset: boolean;
  /** With `includeSignals`, the latest list of connected players, once the server has sent one. */
  readonly presence: Presence | undefined;
  /** With `includeSignals`, the signal that this update brings. */
  readonly signal: Signal | undefined;
}

/**
 * Returns the view after one more event, to show an update's events one at a time. Only an update's last event is sure
 * to bring `turn` and `choices` up to date. Undefined if the event is unknown, is not the next, or is not enough.
 */
export function applyEvent(game: Game, event: Event): Game | undefined;

/**
 * Says whether the selected cards, or a blind draw's positions, make one of the choice's moves.
 *
 * @example
 * const choice = game.you.choices.find((choice) => fits(choice, ["9S", "JK"]));
 */
export function fits(choice: Choice, selection: readonly string[] | readonly number[]): boolean;

/** Builds the choice's move from the selection, by default its first cards. Throws RangeError unless that `fits`. */
export function moveFrom(choice: Choice, selection?: readonly string[] | readonly number[]): Move;

/** A call or a stream failed. Its `message` is for people. */
export class PresidentError extends Error {
  /** For an app's tests: the SDK makes its own. */
  constructor(message: string, details: Pick<PresidentError, "code" | "reason"> & { retryAfterMs?: number });
  /** The gRPC code's name, such as "FAILED_PRECONDITION". */
  readonly code: string;
  /** The server's stable reason, or "UNAVAILABLE" if no answer came from it. */
  readonly reason: Reason | "UNAVAILABLE";
  /** The wait that the server asked for. */
  readonly retryAfterMs: number | undefined;
}

/** The server said no, and nothing changed. */
export class Refused extends PresidentError {}

/** The request is malformed, too large, or has a cursor that is out of range. */
export class InvalidRequest extends Refused {}

/** The credential is missing, wrong, expired or revoked, or does not permit this. */
export class NotAllowed extends Refused {}

/** There is no such game, or it has expired. */
export class NotFound extends Refused {}

/** The game does not allow this now: an illegal move, a turn that has gone by, a full game. */
export class Conflict extends Refused {}

/** The server cannot be reached or asks to wait, and `patienceMs` has run out. A change may have taken effect. */
export class Unavailable extends PresidentError {}

/** The server failed, its data is damaged, or it does not have this call. */
export class ServerError extends PresidentError {}
