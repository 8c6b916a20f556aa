// A session's updates as an async iterator, for one reader.

/** @import { State, Update } from "../types/index.js" */

import { deepFreeze } from "./freeze.js";
import { Queue } from "./queue.js";

/** Hermes has no `Symbol.asyncIterator`, and Babel's `for await` then looks for this name. */
const ASYNC_ITERATOR = Symbol.asyncIterator ?? "@@asyncIterator";

export class Updates {
  /** Is set for a session that has subscribers, whose updates may never be read. Until they are, they are merged. */
  mayGoUnread = false;
  /** @type {Queue<Update>} */
  #unread = new Queue();
  #closing;
  #hasReader = false;
  #isLooping = false;
  #isWaiting = false;

  /** @param {AbortController} closing */
  constructor(closing) {
    this.#closing = closing;
    this.iterator = /** @type {AsyncIterableIterator<Update>} */ (
      /** @type {unknown} */ ({
        [ASYNC_ITERATOR]: () => this.#startLoop(),
        next: () => this.#next(),
        return: async () => (closing.abort(), this.#finish()),
      })
    );
  }

  /** @param {Update} update */
  push(update) {
    const last = this.mayGoUnread && !this.#hasReader && this.#unread.pop();
    if (last && !update.reset) update = { ...update, events: [...last.events, ...update.events], reset: last.reset };
    this.#unread.push(deepFreeze(update));
  }

  /** @param {State["error"]} error */
  end(error) {
    this.#unread.end(error);
  }

  #startLoop() {
    if (this.#isLooping && !this.#closing.signal.aborted) throw secondReader();
    this.#isLooping = true;
    return this.iterator;
  }

  async #next() {
    if (this.#isWaiting) throw secondReader();
    this.#hasReader = this.#isWaiting = true;
    try {
      const value = await this.#unread.next();
      return value && !this.#closing.signal.aborted ? { done: false, value } : this.#finish();
    } catch (error) {
      this.#finish();
      throw error;
    } finally {
      this.#isWaiting = false;
    }
  }

  #finish() {
    this.#isLooping = false;
    return { done: true, value: undefined };
  }
}

const secondReader = () => new TypeError("`updates` has a reader already: for several, use `session.subscribe`");
