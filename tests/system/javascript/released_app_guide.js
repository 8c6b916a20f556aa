// Uses each function of the released app guide. test_manual.py puts `device` and `setup` before this.
import assert from "node:assert/strict";

const QUICKLY = { dealCount: 1, botDelay: "0s" };
const [ADA, BEA, CY] = ["Ada", "Bea", "Cy"].map((name) => ({ name, metadata: { avatar: name.toLowerCase() } }));
const names = (game) => game.players.map((player) => player.name);

async function until(condition) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `still not true: ${condition}`);
    await new Promise((wake) => setTimeout(wake, 10));
  }
}

// Every user's first answer is lost, and the devices' clock is an hour fast.
const [realFetch, realNow, answered] = [fetch, Date.now, new Set()];
globalThis.fetch = async (url, request) => {
  const response = await realFetch(url, request);
  if (answered.has(request.headers.Authorization) || !response.ok) return response;
  answered.add(request.headers.Authorization);
  throw new TypeError("fetch failed");
};
Date.now = () => realNow() + 3_600_000;

/** A device whose first token has expired. */
function signIn(user) {
  let [token, fresh] = setup.tokens[user];
  return device(setup.server, async (refresh) => (token = refresh ? fresh : token));
}

async function look(app, session) {
  const screen = { session, signals: [] };
  app.watch(session, {
    draw: (game) => (screen.game = game),
    showOnline: (players) => (screen.online = players.join()),
    showSignal: (signal) => screen.signals.push(signal),
  });
  await until(() => screen.game && screen.online);
  return screen;
}

const sit = (app, gameId) => look(app, app.sit(gameId));

async function playOut(app, screen) {
  let answered = 0;
  await until(async () => {
    const { game } = screen;
    if (game.you.choices.length && game.turn.number > answered) {
      answered = game.turn.number;
      await app.move(screen.session, game, (await app.client.suggestMove({ gameId: game.gameId })).move);
    }
    return game.status === "GAME_STATUS_FINISHED";
  });
}

async function fromPlayNowToRematch() {
  const [ada, adasTablet, bea] = ["ada", "ada", "bea"].map(signIn);
  const wanted = { ...QUICKLY, players: [{}, {}, { bot: "BOT_LEVEL_RANDOM" }], startAfter: "600s", turnTimeout: "600s" };
  const { game } = await ada.playNow(ADA, wanted);
  const { gameId } = game;
  assert.deepEqual((await ada.playNow(ADA, wanted)).game, game);

  const adas = await sit(ada, gameId);
  const secondsLeft = (Date.parse(game.startTime) - realNow()) / 1000;
  assert.ok(Math.abs(ada.secondsUntil(adas.session, game.startTime) - secondsLeft) < 60);

  assert.equal((await bea.playNow(BEA, wanted)).game.gameId, gameId);
  const beas = await sit(bea, gameId);
  await until(() => adas.online === "1,2");
  assert.deepEqual(adas.game.players[1].metadata, BEA.metadata);
  await beas.session.sendSignal("chat", "<b>hello</b>");
  await until(() => adas.signals.length);
  assert.deepEqual(adas.signals, [{ player: 2, kind: "chat", text: "<b>hello</b>" }]);

  await bea.leave(gameId);
  await until(() => adas.online === "1" && adas.game.players[1].kind === "PLAYER_KIND_BOT");
  assert.deepEqual((await bea.myGames()).games, []);
  assert.deepEqual(names((await bea.comeBack(gameId)).game).slice(0, 2), ["Ada", "Bea"]);
  await until(() => adas.online === "1,2" && beas.game.you);

  await until(() => beas.game.turn.player !== 3);
  const waiting = await Promise.all([adasTablet, bea].map((app) => app.myGames({ myTurn: true })));
  assert.deepEqual(waiting.map((page) => page.games.length), beas.game.turn.player === 1 ? [1, 0] : [0, 1]);
  const [mine] = (await adasTablet.myGames()).games;
  await Promise.all([playOut(adasTablet, await sit(adasTablet, mine.gameId)), playOut(bea, beas)]);
  await until(() => adas.game.status === "GAME_STATUS_FINISHED");

  const next = await look(ada, await ada.rematch(adas.session));
  assert.deepEqual([next.game.status, next.game.players[1].kind], ["GAME_STATUS_WAITING", "PLAYER_KIND_OPEN"]);
  assert.equal(await beas.session.waitForRematch(), next.game.gameId);
  const { game: accepted } = await look(bea, await bea.rematch(beas.session));
  assert.deepEqual([accepted.status, accepted.you.player], ["GAME_STATUS_PLAYING", 2]);
}

async function privateAndOpenTables() {
  const [host, friend, stranger] = ["cy", "dan", "eva"].map(signIn);
  const { inviteCode } = await host.createTable(CY);
  assert.equal((await host.myGames()).games.length, 1);
  assert.equal(inviteCode.length, 10);
  await assert.rejects(friend.joinByCode(BEA, "0000000000"), { reason: "GAME_NOT_FOUND" });
  assert.deepEqual(names((await friend.joinByCode(BEA, inviteCode.toLowerCase())).game), ["Cy", "Bea", ""]);

  const { game } = await host.createOpenTable(CY);
  const { games } = await stranger.openTables();
  assert.deepEqual(games.map((each) => each.gameId), [game.gameId]);
  assert.deepEqual(names((await stranger.join(game.gameId, ADA)).game), ["Cy", "Ada", ""]);
}

Promise.all([fromPlayNowToRematch(), privateAndOpenTables()]).then(() => {
  console.log("done");
  process.exit();
});
