// The SDK's client, which calls this page's server as this browser's guest, and whether that server is answering.

import { redraw } from "./dom.js";
import { recall, remember } from "./saved.js";
import { createClient } from "./sdk/index.js";

/** An outage that is over sooner is not shown. */
const BLIP_MS = 1000;
/** A call that is asked to wait for longer is refused, since the user may have to finish a game first. */
const LONGEST_WAIT_MS = 3000;

/** Null until a call has needed a guest. */
export const guestToken = () => (/^guest_[\w-]+$/.test(recall("guest")) ? recall("guest") : null);

const guest = { getItem: guestToken, setItem: (_, token) => remember("guest", token), removeItem() {} };

// A short timeout, so that a server that hangs is soon reported.
export const client = createClient(new URL(".", location.href).href, { guest, timeoutMs: 5000 });

/** The options of a call that needs no guest. */
export const NOBODY = { token: "" };

const retrying = new Map();

/** The error that some call or stream is retrying after, if any is. */
export const outage = () => [...retrying.values()].findLast(({ isShown }) => isShown)?.error;

/** Records that `source` is retrying after `error` or, with no error, that it has stopped. */
export function noteRetry(source, error) {
  if (!error) {
    retrying.delete(source);
  } else if (retrying.has(source)) {
    retrying.get(source).error = error;
  } else {
    const trouble = { error, isShown: false };
    retrying.set(source, trouble);
    setTimeout(() => {
      trouble.isShown = true;
      redraw();
    }, BLIP_MS);
  }
  redraw();
}

/** Makes one of the SDK's calls. An outage is shown for as long as it is retried. */
export async function call(name, request, options) {
  const source = Symbol(name);
  const onRetry = (error) => {
    if (error.reason === "RATE_LIMITED" && error.retryAfterMs > LONGEST_WAIT_MS) throw error;
    noteRetry(source, error);
  };
  try {
    return await client[name](request, { ...options, onRetry });
  } finally {
    noteRetry(source);
  }
}

/** Makes an optional call, with no retries. If it fails, the result is `{ error }` and nothing is thrown. */
export const peek = (name, request, options) =>
  client[name](request, { ...options, patienceMs: 0 }).catch((error) => ({ error }));

/** Runs `look` now, and then after each pause while the page is in sight, until it returns true or `signal` aborts. */
export async function poll(look, pauseMs, signal) {
  for (let round = 0; !signal.aborted; round++) {
    const isDone = (!round || !document.hidden) && (await look());
    redraw();
    if (isDone) return;
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
}
