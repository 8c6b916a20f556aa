// The client: a method for each route, and sessions.

/** @import * as sdk from "../types/index.js" */
/** @import { CallName } from "./calls.js" */

import { call } from "./calls.js";
import { guestIn } from "./guest.js";
import { QuickJoins } from "./quick-joins.js";
import { ROUTES } from "./routes.js";
import { openSession } from "./session.js";
import { defaultsFor, override } from "./settings.js";

/** @type {typeof sdk.createClient} */
export const createClient = (url, options) => {
  const settings = override(defaultsFor(url), options);
  const guest = options?.guest && guestIn(options.guest, settings);
  if (guest) settings.token ||= guest.token;
  const quickJoins = new QuickJoins();

  /** @type {(name: CallName) => (request?: any, options?: sdk.CallOptions) => Promise<unknown>} */
  const method = (name) => (request, options) => call(name, request, override(settings, options));
  const names = /** @type {CallName[]} */ (Object.keys(ROUTES));
  return {
    .../** @type {Pick<sdk.Client, CallName>} */ (Object.fromEntries(names.map((name) => [name, method(name)]))),
    quickJoin: (request, options) => quickJoins.join(request, override(settings, options)),
    async forgetMe(request, options) {
      const chosen = override(settings, options);
      const answer = await call("forgetMe", request, chosen);
      if (chosen.token === guest?.token) await guest.forget();
      return answer;
    },
    session: (gameId, options) => openSession(gameId, override(settings, options)),
  };
};
