// Uses each function of docs/app.md. test_manual.py puts `setup` before this, and compiles the page to `app.js`.
import assert from "node:assert/strict";

const [ADA, BEA, CY] = ["Ada", "Bea", "Cy"].map((name) => ({ name, metadata: { avatar: name.toLowerCase() } }));
const names = (game) => game.players.map((player) => player.name);
let launches = 0;

async function until(condition) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `still not true: ${condition}`);
    await new Promise((wake) => setTimeout(wake, 10));
  }
}

/** Starts the app on a device, whose storage is `kept`. */
async function launch(kept = new Map()) {
  const localStorage = {
    getItem: (key) => kept.get(key) ?? null,
    setItem: (key, value) => kept.set(key, value),
    removeItem: (key) => kept.delete(key),
  };
  globalThis.device = { server: setup.server, localStorage };
  return { ...(await import(`./app.js?${launches++}`)), kept };
}

async function sit(app, gameId) {
  const screen = { signals: [] };
  screen.session = app.sit(gameId, {
    draw: (game, online) => Object.assign(screen, { game, online: online.join() }),
    showSignal: (signal) => screen.signals.push(signal.text),
    showError: (error) => (screen.error = error),
  });
  await until(() => screen.online || screen.error);
  return screen;
}

async function playOut(app, screen) {
  let answered = 0;
  await until(async () => {
    const { game } = screen;
    if (game.you.choices.length && game.turn.number > answered) {
      const { turnNumber, move } = await app.client.suggestMove({ gameId: game.gameId });
      await app.move(screen.session, (answered = turnNumber), move);
    }
    return game.status === "GAME_STATUS_FINISHED";
  });
}

const [ada, bea, cy] = [await launch(), await launch(), await launch()];

// A search, a second launch, and giving up.
assert.equal((await ada.queues())[0].title, "Casual");
const waiting = await sit(ada, await ada.playNow(ADA, "casual"));
assert.ok(Math.abs(ada.secondsUntil(waiting.session, waiting.game.startTime) - 200) < 60);
assert.deepEqual((await (await launch(ada.kept)).myGames()).games.map(names), [["Ada", "", "", ""]]);
await ada.stopWaiting(waiting.game.gameId);

// A party plays.
const { game, inviteCode } = await ada.startParty(ADA, "quick", 2);
const { gameId } = game;
await bea.joinByCode(BEA, inviteCode.toLowerCase());
const [adas, beas] = [await sit(ada, gameId), await sit(bea, gameId)];
await until(() => adas.online === "1,2" && adas.game.turn);
assert.equal(await ada.playNow(ADA, "casual"), gameId);
await assert.rejects(ada.stopWaiting(gameId), { reason: "GAME_ALREADY_STARTED" });

await beas.session.sendSignal("chat", "hello");
await until(() => adas.signals.length);
ada.block(adas.game.players[1]);
await ada.report(gameId, adas.game.players[1], "REPORT_REASON_ABUSE");
await beas.session.sendSignal("chat", "rude");
await adas.session.sendSignal("chat", "bye");
await until(() => adas.signals.includes("bye"));
assert.deepEqual(adas.signals, ["hello", "bye"]);

await bea.leave(gameId);
assert.deepEqual((await bea.myGames()).games, []);
assert.deepEqual(names((await bea.comeBack(gameId)).game).slice(0, 2), ["Ada", "Bea"]);
await until(() => beas.game.you);
await Promise.all([playOut(ada, adas), playOut(bea, beas)]);

// A rematch is offered and declined.
const next = await sit(bea, await bea.playAgain(gameId));
await until(() => adas.game.nextGameId === next.game.gameId);
assert.equal(next.game.status, "GAME_STATUS_WAITING");
await ada.noThanks(adas.session);
await until(() => next.game.status === "GAME_STATUS_PLAYING");
await bea.leave(next.game.gameId);

// Ada is not seated with Bea again, but Cy is.
const beasTable = await bea.playNow(BEA, "casual");
assert.notEqual(await ada.playNow(ADA, "casual"), beasTable);
assert.equal(await cy.playNow(CY, "casual"), beasTable);

// Private and open tables.
assert.deepEqual(names((await bea.joinByCode(BEA, (await cy.createTable(CY)).inviteCode)).game), ["Cy", "Bea", ""]);
await cy.createOpenTable(CY);
const [open] = (await bea.openTables()).games;
assert.deepEqual(names((await bea.join(BEA, open.gameId)).game), ["Cy", "Bea", "", ""]);

await ada.deleteAccount();
assert.equal(ada.kept.size, 0);
await until(() => !names(beas.game).includes("Ada"));

console.log("done");
process.exit();
