// A session in the real Vue, Svelte and Valtio. test_manual.py puts `setup` before this, and bundles and minifies it.
import assert from "node:assert/strict";
import { createClient } from "president-client";
import { get } from "svelte/store";
import { proxy } from "valtio/vanilla";
import { effectScope, ref } from "vue";
import { inSvelte, inVue } from "./frameworks-block.js";

const client = createClient(setup.server, { token: setup.token });
await assert.rejects(client.getGame({ gameId: "none" }), { name: "NotFound" });

const sessions = [ref(client.session(setup.gameId)).value, proxy({ session: client.session(setup.gameId) }).session];
const games = sessions.map((session) => effectScope().run(() => inVue(session)));
for (const session of sessions) await session.updates.next();
await sessions[0].move({ turnNumber: 1, move: { action: "MOVE_ACTION_PLAY", cards: ["3C"] } });

for (const [index, session] of sessions.entries()) {
  for await (const { game } of session.updates) {
    assert.equal(game.table.length, 1);
    assert.deepEqual([games[index].value, get(inSvelte(session)), get(session).game], [game, game, game]);
    session.close();
  }
}
console.log("done");
