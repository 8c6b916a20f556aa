// Evaluates a test's expressions, one a line, with the SDK's names in scope. It also records what the SDK sends.

import { fail } from "node:assert";
import { createInterface } from "node:readline";
import * as sdk from "../../../clients/javascript/src/index.js";

const PATIENCE_MS = 60_000;
const realFetch = fetch;

const scope = Object.assign(globalThis, sdk, {
  /** Each request's verb and path, each frame sent, each retry's reason, and each state of a connection. */
  requests: [],
  frames: [],
  retries: [],
  connections: [],
  /** Is given each frame that arrives, and returns the frame to deliver, or nothing to lose it. */
  tap: (frame) => frame,

  fetch(url, request) {
    requests.push(`${request.method} ${new URL(url).pathname}`);
    return realFetch(url, request);
  },
  WebSocket: class extends WebSocket {
    send(frame) {
      frames.push(JSON.parse(frame));
      super.send(frame);
    }
    set onmessage(listener) {
      super.onmessage = ({ data }) => (data = tap(data)) && listener({ data });
    }
  },

  /** Resolves to "ok", or to the error's class and reason. */
  outcome: (promise) => promise.then(() => "ok", describe),
  /** The session's next update that passes `test`, or undefined after the last. */
  async next(session, test = () => true) {
    for (;;) {
      const { value } = await session.updates.next();
      if (!value || test(value)) return value;
    }
  },
  async until(condition) {
    while (!condition()) await new Promise((resolve) => setTimeout(resolve, 5));
  },
});

const describe = (error) => [error.name, error.reason].filter(Boolean).join(" ");

for await (const line of createInterface({ input: process.stdin })) {
  const { expression, values } = JSON.parse(line);
  Object.assign(scope, values);
  const stuck = setTimeout(() => fail(`still waiting for ${expression}`), PATIENCE_MS);
  const value = await new Function(`return (async () => (${expression}))()`)();
  clearTimeout(stuck);
  console.log(JSON.stringify(value ?? null));
}
