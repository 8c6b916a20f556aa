// The client: a method for each route, and sessions.

/** @import * as sdk from "../types/index.js" */
/** @import { CallName } from "./calls.js" */

import { call } from "./calls.js";
import { ROUTES } from "./routes.js";
import { Session } from "./session.js";
import { defaultsFor, override } from "./settings.js";

/** @type {typeof sdk.createClient} */
export const createClient = (url, options) => {
  const settings = override(defaultsFor(url), options);
  /** @type {(name: CallName) => (request?: any, options?: sdk.CallOptions) => Promise<unknown>} */
  const method = (name) => (request, options) => call(name, request, override(settings, options));
  const names = /** @type {CallName[]} */ (Object.keys(ROUTES));
  const calls = /** @type {Pick<sdk.Client, CallName>} */ (
    Object.fromEntries(names.map((name) => [name, method(name)]))
  );
  return { ...calls, session: (gameId, options) => new Session(gameId, override(settings, options)) };
};
