// The options in force for a client, a call or a session.

/** @import { CallOptions, ClientOptions, SessionOptions } from "../types/index.js" */
/**
 * @typedef {Required<Omit<ClientOptions, "fetch">> & CallOptions & SessionOptions & Internal} Settings
 * @typedef {object} Internal
 * @property {string} url
 * @property {{ owner?: string }} [caller] Whose tokens a session sends, which all its calls share.
 */

/** @type {(url: string) => Settings} */
export function defaultsFor(url) {
  // `fetch` fails in the same way for a bad URL as for a lost connection, which would be retried for ever.
  if (!/^https?:\/\/[^\s/]/.test(url)) throw new TypeError(`the server's URL must start with http:// or https://`);
  return {
    url: String(url).replace(/\/$/, ""),
    token: "",
    timeoutMs: 10_000,
    silenceMs: 45_000,
    patienceMs: Infinity,
    onRetry: (error) => console.warn(`President: trying again after ${error.reason}: ${error.message}`),
    WebSocket: globalThis.WebSocket,
  };
}

/** @type {(settings: Settings, options?: CallOptions | SessionOptions) => Settings} */
export const override = (settings, options = {}) => ({
  ...settings,
  ...Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)),
});
