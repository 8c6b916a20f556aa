// Waits that can be cancelled. React Native's AbortSignal has no `timeout`, `any`, `reason` or `throwIfAborted`.

import { noAnswer } from "./errors.js";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Settles as `work` does, unless the time runs out or `signal` aborts first. Then `work`'s own signal aborts.
 * @type {<T>(ms: number, signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>) => Promise<T>}
 */
export const withTimeout = (ms, signal, work) =>
  cancellable(signal, (resolve, reject) => {
    const working = new AbortController();
    const timer = setTimeout(() => reject(noAnswer(`nothing came for ${ms} ms`)), Math.min(ms, LONGEST_TIMER_MS));
    work(working.signal).then(resolve, reject);
    return () => {
      clearTimeout(timer);
      working.abort();
    };
  });

/** @type {(ms: number, signal?: AbortSignal) => Promise<void>} */
export const sleep = (ms, signal) =>
  cancellable(signal, (resolve) => {
    const timer = setTimeout(resolve, ms);
    return () => clearTimeout(timer);
  });

/**
 * A promise that rejects when `signal` aborts. `start` returns what cleans up after it.
 * @template T
 * @param {AbortSignal | undefined} signal
 * @param {(resolve: (value: T) => void, reject: (error: unknown) => void) => () => void} start
 * @returns {Promise<T>}
 */
async function cancellable(signal, start) {
  let [abort, cleanUp] = [() => {}, () => {}];
  try {
    return await new Promise((resolve, reject) => {
      abort = () => reject(signal?.reason ?? Object.assign(new Error("it was cancelled"), { name: "AbortError" }));
      if (signal?.aborted) return abort();
      signal?.addEventListener("abort", abort);
      cleanUp = start(resolve, reject);
    });
  } finally {
    signal?.removeEventListener("abort", abort);
    cleanUp();
  }
}
