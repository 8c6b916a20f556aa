// The attempts at one call, or at reopening a stream: which token to send, when to try again, and when to give up.

/** @import { Settings } from "./settings.js" */

import { noAnswer, NotAllowed, Unavailable } from "./errors.js";
import { sleep } from "./waiting.js";

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 3000;

export class Attempts {
  #settings;
  #retries = 0;
  #needsRefresh = false;
  /** @type {number | undefined} */
  #giveUpAt;

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  /** Starts afresh, after a success. */
  reset() {
    this.#retries = 0;
    this.#needsRefresh = false;
    this.#giveUpAt = undefined;
  }

  /** The token for the next attempt, or "" for none. */
  async token() {
    let { token } = this.#settings;
    try {
      if (typeof token === "function") token = await token(this.#needsRefresh);
    } catch (cause) {
      // An identity provider cannot refresh a token while the device is offline.
      throw noAnswer(`the token function failed: ${cause}`, cause);
    }
    // Checked here, because `fetch` throws the same error for a bad header as for a lost connection.
    if (typeof token !== "string" || /[^ -~]/.test(token.trim())) {
      throw new TypeError("a token must be a string of printable ASCII characters");
    }
    return token.trim();
  }

  /**
   * Waits until it is time for the next attempt. Throws `error` if there is to be none.
   * @param {unknown} error
   */
  async pauseAfter(error) {
    const { token, patienceMs, onRetry, signal } = this.#settings;
    const hasExpired = error instanceof NotAllowed && error.reason === "CREDENTIAL_EXPIRED";
    this.#needsRefresh = hasExpired && typeof token === "function" && !this.#needsRefresh;
    if (this.#needsRefresh) return;
    if (!(error instanceof Unavailable)) throw error;

    // Jitter keeps a restarted server's clients from all coming back at once.
    const backoffMs = Math.min(FIRST_PAUSE_MS * 2 ** this.#retries, LONGEST_PAUSE_MS) * (1 - Math.random() / 2);
    const pauseMs = (error.retryAfterMs ?? 0) + backoffMs;
    this.#giveUpAt ??= Date.now() + patienceMs;
    if (Date.now() + pauseMs > this.#giveUpAt) throw error;
    onRetry(error, ++this.#retries);
    await sleep(pauseMs, signal);
  }
}
