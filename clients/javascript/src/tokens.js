// Tokens: whose they are, and the app's function that gives them.

/** @import { TokenFunction } from "../types/index.js" */

import { withTimeout } from "./waiting.js";

const BASE64URL = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/** @type {WeakMap<TokenFunction, TokenSource>} */
const sources = new WeakMap();

/** What all users of one token function share. A refresh token may work only once, so they refresh together. */
export class TokenSource {
  /** The refreshes that have ended. */
  refreshes = 0;
  /** @type {string | undefined} Whose token the function last gave. */
  lastOwner;
  #started = 0;
  #fresh = Promise.resolve("");

  /** @param {TokenFunction} getToken */
  static of(getToken) {
    const source = sources.get(getToken) ?? new TokenSource(getToken);
    sources.set(getToken, source);
    return source;
  }

  /** @param {TokenFunction} getToken */
  constructor(getToken) {
    this.getToken = getToken;
  }

  /**
   * @param {number} seen The value of `refreshes` when the expired token was asked for.
   * @param {number} timeoutMs
   */
  refresh(seen, timeoutMs) {
    if (this.#started === seen) {
      this.#started++;
      this.#fresh = withTimeout(timeoutMs, undefined, async () => this.getToken(true)).finally(() => this.refreshes++);
    }
    return this.#fresh;
  }
}

/**
 * `fetch` throws the same error for a bad header as for a lost connection, so a token is checked first.
 * @param {unknown} token
 */
export function checked(token) {
  if (typeof token !== "string" || /[^ -~]/.test(token.trim())) {
    throw new TypeError("a token must be a string of printable ASCII characters");
  }
  return token.trim();
}

/**
 * Whether it is a user's or a guest's, and so works in any game. A JWT has dots, and a game's token has none.
 * @param {string} token
 */
export const isPersonal = (token) => token.includes(".") || token.trim().startsWith("guest_");

/**
 * Equal for all tokens of one user or guest, and empty for any other token.
 * @param {string} token
 */
export function ownerOf(token) {
  const claims = token.split(".")[1];
  if (claims === undefined) return isPersonal(token) ? token : "";
  // Decoded by hand, since some game engines have no `atob`.
  const bits = [...claims].map((digit) => BASE64URL.indexOf(digit).toString(2).padStart(6, "0")).join("");
  const text = (bits.match(/.{8}/g) ?? []).map((byte) => String.fromCharCode(parseInt(byte, 2))).join("");
  try {
    return `user ${JSON.parse(text).sub}`;
  } catch {
    return ""; // The server will say what is wrong with it.
  }
}
