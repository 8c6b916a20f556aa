// The SDK's client for this page's server, and whether that server is answering.

import { redraw } from "./dom.js";
import { createClient } from "./sdk/index.js";

// A short timeout, so that a server that hangs is soon reported.
export const client = createClient(new URL("..", import.meta.url).href, { timeoutMs: 5000 });

const retrying = new Map();

/** The error that some call or stream is retrying after, if any is. */
export const outage = () => [...retrying.values()].at(-1);

/** Records that `source` is retrying after `error` or, with no error, that it has stopped. */
export function noteRetry(source, error) {
  if (error) retrying.set(source, error);
  else retrying.delete(source);
  redraw();
}

/** Makes one of the SDK's calls. An outage is shown for as long as it is retried. */
export async function call(name, request, options) {
  const source = Symbol(name);
  try {
    return await client[name](request, { ...options, onRetry: (error) => noteRetry(source, error) });
  } finally {
    noteRetry(source);
  }
}

/** Makes an optional call, with no retries. If it fails, the result is `{ error }` and nothing is thrown. */
export const peek = (name, request, options) =>
  client[name](request, { ...options, patienceMs: 0 }).catch((error) => ({ error }));

/** Runs `look` now and then after each pause, until it returns true or `signal` aborts. */
export async function poll(look, pauseMs, signal) {
  for (let round = 0; !signal.aborted && !(await look(round)); round++) {
    redraw();
    await new Promise((resolve) => setTimeout(resolve, pauseMs(round)));
  }
  redraw();
}

// Not crypto.randomUUID, which a page served over plain HTTP on a home network does not have.
export const newRequestId = () => crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-");
