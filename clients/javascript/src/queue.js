/**
 * Holds items until its one reader is ready for them.
 * @template Item
 */
export class Queue {
  /** @type {Item[]} */
  #items = [];
  /** @type {{ error: unknown } | undefined} */
  #end;
  /** @type {(value?: unknown) => void} */
  #wake = () => {};

  /** @param {Item} item */
  push(item) {
    if (!this.#end) this.#items.push(item);
    this.#wake();
  }

  /** Takes back the newest item. */
  pop() {
    return this.#items.pop();
  }

  /** @param {unknown} [error] Is thrown to the reader after the last item. */
  end(error) {
    this.#end ??= { error };
    this.#wake();
  }

  /** Resolves to undefined after the last item. */
  async next() {
    while (!this.#items.length && !this.#end) await new Promise((resolve) => (this.#wake = resolve));
    if (!this.#items.length && this.#end?.error) throw this.#end.error;
    return this.#items.shift();
  }
}
