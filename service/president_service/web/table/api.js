// Calls the REST API. Every change carries a turn number or a request id, so every call is retried until it is answered.

import { Backoff } from "./connection.js";

const ROOT = new URL("../v1/", import.meta.url);
const PASSING_FAILURES = [502, 503, 504];
const PATIENCE_MS = 30_000;
let clockSkew = 0;

/** An error from the server. `reason` is stable; `message` is English. */
export class Refusal extends Error {
  constructor({ status = "UNKNOWN", message = "", details = [] }) {
    super(message);
    this.status = status;
    this.reason = details.find((detail) => detail.reason)?.reason ?? status;
  }
}

export const apiUrl = (path, query = {}) => new URL(`${path}?${new URLSearchParams(query)}`.replace(/\?$/, ""), ROOT);
export const gamePath = (gameId, suffix = "") => `games/${encodeURIComponent(gameId)}${suffix}`;

/** The time on the server, which sets the deadlines. */
export const serverNow = () => Date.now() + clockSkew;

// Not crypto.randomUUID, which a page served over plain HTTP on a home network does not have.
export const newRequestId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** Gets `path` or, with a `body`, posts to it. Rejects with a Refusal, or when `signal` aborts. */
export async function call(path, { token, query, body, signal }) {
  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  const request = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), cache: "no-store" };
  const backoff = new Backoff();
  try {
    for (;;) {
      const answer = await tryOnce(apiUrl(path, query), request, signal);
      signal.throwIfAborted();
      if (answer?.error) throw new Refusal(answer.error);
      if (answer) return answer;
      await backoff.wait(signal);
    }
  } finally {
    backoff.reset();
  }
}

/** The answer, or null if the outcome is unknown. */
async function tryOnce(url, request, signal) {
  try {
    const response = await fetch(url, {
      ...request,
      signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
    });
    if (PASSING_FAILURES.includes(response.status)) return null;
    noteServerTime(response.headers.get("Date"));
    if (response.headers.get("Content-Type")?.includes("json")) return await response.json();
    return { error: { message: `HTTP ${response.status} ${response.statusText}` } };
  } catch {
    return null;
  }
}

function noteServerTime(date) {
  const skew = Date.parse(date) - Date.now();
  // The Date header has whole seconds only, so a small difference is ignored.
  clockSkew = Math.abs(skew) > 3000 ? skew : 0;
}
