// The attempts at one call, or at reopening a stream: which token to send, when to try again, and when to give up.

/** @import { Settings } from "./settings.js" */

import { NotAllowed, Unavailable } from "./errors.js";
import { checked, ownerOf, TokenSource } from "./tokens.js";
import { sleep } from "./waiting.js";

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 3000;

export class Attempts {
  #settings;
  #source;
  #caller;
  #retries = 0;
  #needsRefresh = false;
  #refreshesSeen = 0;
  /** @type {number | undefined} */
  #giveUpAt;

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
    this.#source = typeof settings.token === "function" ? TokenSource.of(settings.token) : undefined;
    this.#caller = settings.caller ?? {};
  }

  /** Starts afresh, after a success. */
  reset() {
    this.#retries = 0;
    this.#needsRefresh = false;
    this.#giveUpAt = undefined;
  }

  /** The token for the next attempt, or "" for none. Throws if it is not the first token's owner's. */
  async token() {
    const source = this.#source;
    if (!source) return checked(this.#settings.token);
    if (!this.#needsRefresh) this.#refreshesSeen = source.refreshes;
    const { timeoutMs } = this.#settings;
    const given = this.#needsRefresh ? source.refresh(this.#refreshesSeen, timeoutMs) : source.getToken(false);
    const token = checked(await given);
    source.lastOwner = ownerOf(token);
    if ((this.#caller.owner ??= source.lastOwner) === source.lastOwner) return token;
    const message = "the user who began this has signed out, and it is not to go on as someone else";
    throw new NotAllowed(message, { code: "UNAUTHENTICATED", reason: "USER_CHANGED" });
  }

  /**
   * Waits until it is time for the next attempt. Throws `error` if there is to be none.
   * @param {unknown} error
   */
  async pauseAfter(error, signal = this.#settings.signal) {
    const { patienceMs, onRetry } = this.#settings;
    const hasExpired = error instanceof NotAllowed && error.reason === "CREDENTIAL_EXPIRED";
    this.#needsRefresh = hasExpired && !!this.#source && !this.#needsRefresh;
    if (this.#needsRefresh) return;
    if (!(error instanceof Unavailable)) throw error;
    // If no token has come yet, as when offline, this is for whoever was last signed in.
    this.#caller.owner ??= this.#source?.lastOwner;

    // Jitter keeps a restarted server's clients from all coming back at once.
    const backoffMs = Math.min(FIRST_PAUSE_MS * 2 ** this.#retries, LONGEST_PAUSE_MS) * (1 - Math.random() / 2);
    const pauseMs = (error.retryAfterMs ?? 0) + backoffMs;
    this.#giveUpAt ??= Date.now() + patienceMs;
    if (Date.now() + pauseMs > this.#giveUpAt) throw error;
    onRetry(error, ++this.#retries);
    await sleep(pauseMs, signal);
  }
}
