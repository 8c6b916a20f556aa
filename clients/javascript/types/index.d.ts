// The public names. The source takes its types from here, so `tsc` checks one against the other.

import type { Calls, Choice, Event, Game, Move, Presence, Reason, Signal, TurnMoveInput } from "./api.js";

export * from "./api.js";

/**
 * Makes a client for the server at `url`, such as "http://localhost:8080". It connects when it is first used.
 *
 * @example
 * const client = createClient("https://games.example", { guest: localStorage });
 * const { game } = await client.quickJoin({ name: "Ada" });
 */
export function createClient(url: string, options?: NewClientOptions): Client;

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

/** A client's options. */
export interface NewClientOptions extends ClientOptions {
  /**
   * Makes the caller a guest, unless there is a `token`. The guest is made at the first call, and their token is kept
   * here until `forgetMe`.
   */
  guest?: GuestStore | undefined;
}

/** Keeps a guest's token on the device, as `localStorage` and React Native's `AsyncStorage` do. */
export interface GuestStore {
  /** Gives what was set, if anything. */
  getItem(key: string): string | null | undefined | Promise<string | null | undefined>;
  /** Keeps a value. It may return a promise. */
  setItem(key: string, value: string): unknown;
  /** Drops a value. It may return a promise. */
  removeItem(key: string): unknown;
}

/**
 * Gives the signed-in user's JWT, before each attempt. `refresh` is set if the server has just said that the last one
 * has expired, and calls that learn this together share one refresh.
 *
 * If it throws `Unavailable`, as it should while offline, it is asked again later. Any other error fails the call or
 * the session. So does another user's token, with the reason "USER_CHANGED".
 */
export type TokenFunction = (refresh: boolean) => string | Promise<string>;

/** As much of `fetch` as the SDK uses. */
export type Fetch = (
  /** The whole URL. */
  url: string,
  /** The request. Its `body` is JSON. */
  init: { method: string; headers: Record<string, string>; body?: string; signal: AbortSignal },
) => Promise<{ status: number; json(): Promise<any> }>;

/** The client's options that a call or a session can override. */
export interface ClientOptions {
  /** A user's JWT, a guest's token, an API key or a game's token. Without one, the caller is a spectator. */
  token?: string | TokenFunction | undefined;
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
  /** Takes the place of the global `fetch`, which some game engines lack. */
  fetch?: Fetch;
}

/** One call's options. */
export interface CallOptions extends ClientOptions {
  /**
   * Cancels the call, which rejects with the signal's reason. A change may still take effect, but a seat that
   * `quickJoin` has taken is given up.
   */
  signal?: AbortSignal;
}

/** One session's options. */
export interface SessionOptions extends ClientOptions {
  /** Gives the first update the events after this one; 0 for all. By default it has none. */
  afterSequence?: number;
  /** Adds an update for each signal and each change of presence. */
  includeSignals?: boolean;
  /** Goes on for five minutes after the game's end, with presence, signals and `game.nextGameId`. */
  stayAfterEnd?: boolean;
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
   * It has one reader at a time: a second gets a TypeError.
   */
  readonly updates: AsyncIterableIterator<Update>;
  /**
   * Calls `listener` with each update and each change of `connection`, and at once unless the session is still
   * "connecting". Returns the function that ends the subscription, which leaves the session open.
   *
   * @example
   * const game = useSyncExternalStore(session.subscribe, () => session.game);
   */
  readonly subscribe: (listener: (state: State) => void) => () => void;
  /** The newest view, which may be ahead of the updates read so far. Undefined until the first connection. */
  readonly game: Game | undefined;
  /** Whether `game` is live. */
  readonly connection: Connection;
  /** With `includeSignals`, the latest list of connected players, once the server has sent one. */
  readonly presence: Presence | undefined;
  /** What closed the session, if it failed: a `PresidentError`, or what the token function threw. */
  readonly error: Error | undefined;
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
  /** Tells the others not to wait for this player. Rejects with `Conflict` if the game is not over. */
  declineRematch(): Promise<void>;
  /**
   * Replaces the socket at once, with nothing lost. Call it when the device wakes or changes networks: the old socket
   * may be dead, which the session would otherwise notice only after `silenceMs`.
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

/** What a subscriber is told: an update, or a change of `connection`, which has no events. */
export interface State extends Omit<Update, "game"> {
  /** The view after `events`. Undefined if the session has never connected. */
  readonly game: Game | undefined;
  /** As in the session. */
  readonly connection: Connection;
  /** As in the session. */
  readonly error: Error | undefined;
}

/**
 * Returns the view after one more event, to show an update's events one at a time. A game's first event needs no view.
 *
 * Only an update's last event is sure to bring `turn` and `choices` up to date. Undefined if the event is unknown, is
 * not the next, or is not enough.
 */
export function applyEvent(game: Game | undefined, event: Event): Game | undefined;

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
  /** For a token function and an app's tests. Without `details`, the code and the reason are "UNAVAILABLE". */
  constructor(message: string, details?: Pick<PresidentError, "code" | "reason"> & Partial<PresidentError>);
  /** The gRPC code's name, such as "FAILED_PRECONDITION". */
  readonly code: string;
  /** The server's stable reason, "UNAVAILABLE" if no answer came from it, or one of the SDK's own. */
  readonly reason: Reason | "UNAVAILABLE" | "USER_CHANGED" | "WRONG_PROTOCOL";
  /** What goes with the reason, such as `game_id` with "ALREADY_PLAYING". */
  readonly metadata: Readonly<Record<string, string>>;
  /** The wait that the server asked for. */
  readonly retryAfterMs: number | undefined;
}

/** The server said no, and nothing changed. */
export class Refused extends PresidentError {}

/** The request is malformed, too large, has a cursor that is out of range, or went to the wrong kind of port. */
export class InvalidRequest extends Refused {}

/** The credential is missing, wrong, expired or revoked, or does not permit this. Or the person is banned. */
export class NotAllowed extends Refused {}

/** There is no such game, or it has expired. */
export class NotFound extends Refused {}

/** The game does not allow this now: an illegal move, a turn that has gone by, a full game. */
export class Conflict extends Refused {}

/** The server cannot be reached or asks to wait, and `patienceMs` has run out. A change may have taken effect. */
export class Unavailable extends PresidentError {}

/** The server failed, its data is damaged, or it does not have this call. */
export class ServerError extends PresidentError {}
