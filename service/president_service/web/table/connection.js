// Tracks whether the server is unreachable, and backs off between attempts to reach it.

import { redraw } from "./dom.js";

const waiting = new Set();
const nudges = new EventTarget();

export const isLost = () => waiting.size > 0;
export const retryNow = () => nudges.dispatchEvent(new Event("nudge"));
addEventListener("online", retryNow);

/** Resolves after a while, or sooner on `retryNow`. Rejects once `signal` aborts. */
export async function pause(milliseconds, signal) {
  signal.throwIfAborted();
  const done = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    nudges.addEventListener("nudge", resolve, { signal: done.signal });
    signal.addEventListener("abort", resolve, { signal: done.signal });
  });
  done.abort();
  signal.throwIfAborted();
}

/** The waits between one caller's attempts. The connection counts as lost from `wait` until `reset`. */
export class Backoff {
  #failures = 0;

  wait(signal) {
    waiting.add(this);
    redraw();
    // The jitter keeps all clients from reconnecting to a restarted server at once.
    return pause(Math.min(250 * 2 ** this.#failures++, 4000) * (0.5 + Math.random()), signal);
  }

  reset() {
    this.#failures = 0;
    if (waiting.delete(this)) redraw();
  }
}
