// A guest's token, which is made when it is first needed and kept in the app's store.

/** @import { GuestStore } from "../types/index.js" */
/** @import { Settings } from "./settings.js" */

import { call } from "./calls.js";

/**
 * @param {GuestStore} store
 * @param {Settings} settings
 */
export function guestIn(store, settings) {
  // The key names the server, so that no other is sent the token.
  const key = `president-guest ${settings.url}`;
  /** @type {Promise<string> | undefined} */
  let loading;

  async function load() {
    const kept = await store.getItem(key);
    if (kept) return kept;
    // The call that needs the token does the retrying.
    const { token } = await call("createGuest", {}, { ...settings, token: "", patienceMs: 0 });
    const fromOtherTab = await store.getItem(key);
    if (!fromOtherTab) await store.setItem(key, token);
    return fromOtherTab || token;
  }

  return {
    token: () => (loading ??= load().finally(() => (loading = undefined))),
    forget: () => store.removeItem(key),
  };
}
