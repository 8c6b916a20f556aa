// Usage: node players.js URL GAMES SECONDS WARM_UP_SECONDS [MOVES_PER_SECOND]
// Plays as `president loadtest` does: a connection for each player, the same schedule and the same strategy.
// Each second it prints a line of JSON: the time and CPU spent, and each move's latency, all in seconds.
const { setTimeout: sleep } = require("node:timers/promises");
const { io } = require("socket.io-client");
const { SEATS, president, rank } = require("./game");

const url = process.argv[2];
const [games, duration, warmUp, rate] = process.argv.slice(3).map(Number);
const now = () => performance.now() / 1000;
const sleepUntil = (moment) => moment > now() && sleep((moment - now()) * 1000);

async function lobby(path, fields) {
  const response = await fetch(`${url}/games/${president.name}/${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  });
  if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
  return response.json();
}

// The official client would also run the game's reducer, which costs the generator and tells us nothing.
async function sitDown(match, id) {
  const { playerCredentials: credentials } = await lobby(`${match}/join`, { playerID: id, playerName: `Load ${id}` });
  const socket = io(`${url}/${president.name}`, { transports: ["websocket"], forceNew: true, reconnection: false });
  socket.emit("sync", match, id, credentials, SEATS.length);
  const state = await new Promise((resolve) => socket.once("sync", (_, synced) => resolve(synced.state)));
  if ("hands" in state.G) throw new Error("the peer sends every hand, and so skips the work of making views");
  return { match, id, credentials, socket, state };
}

async function setTable() {
  const { matchID } = await lobby("create", { numPlayers: SEATS.length });
  const table = { players: [], onArrival: null };
  for (const seat of SEATS) table.players.push(await sitDown(matchID, String(seat)));
  for (const player of table.players) {
    player.socket.on("update", (_, state) => {
      player.state = state;
      if (table.players.every((each) => each.state._stateID === state._stateID)) table.onArrival(now());
    });
  }
  return table;
}

function choose({ hand, top }) {
  for (const card of hand) {
    const set = hand.filter((other) => rank(other) === rank(card));
    if (top === null) return set;
    if (rank(card) > rank(top.cards[0]) && set.length >= top.cards.length) return set.slice(0, top.cards.length);
  }
  return null;
}

function playTurn(table) {
  const { match, id, credentials, socket, state } = table.players[table.players[0].state.ctx.currentPlayer];
  const cards = choose(state.G);
  const move = cards ? { type: "play", args: [cards] } : { type: "pass", args: [] };
  const action = { type: "MAKE_MOVE", payload: { ...move, playerID: id, credentials } };
  socket.emit("update", action, state._stateID, match, id);
  return new Promise((resolve) => (table.onArrival = resolve));
}

async function keepMoving(table, number, start, latencies) {
  for (let moves = 0; ; moves++) {
    const due = rate ? start + (number + moves * games) / rate : now();
    if (Math.max(due, now()) >= start + duration) return;
    // A backlog from before the code was compiled must not count against the peer's latency afterwards.
    if (rate && now() < start + warmUp && now() > due + games / rate) continue;
    await sleepUntil(due);
    const from = Math.min(due, now());
    latencies.push((await playTurn(table)) - from);
  }
}

async function report(start, latencies) {
  const cpuNow = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
  let before = { time: start, cpu: cpuNow() };
  for (let second = 1; second <= duration; second++) {
    await sleepUntil(start + second);
    const after = { time: now(), cpu: cpuNow() };
    const spent = { seconds: after.time - before.time, cpu: after.cpu - before.cpu };
    console.log(JSON.stringify({ ...spent, latencies: latencies.splice(0) }));
    before = after;
  }
}

function giveUpAfter(seconds, reason) {
  return setTimeout(() => {
    throw new Error(reason);
  }, seconds * 1000);
}

async function main() {
  const seating = giveUpAfter(60, "the players could not sit down");
  const tables = [];
  while (tables.length < games) tables.push(await setTable());
  clearTimeout(seating);

  // boardgame.io does not answer a move that it refuses.
  giveUpAfter(duration + 10, "a move was never answered");
  const start = now();
  const latencies = [];
  const playing = tables.map((table, number) => keepMoving(table, number, start, latencies));
  await Promise.all([report(start, latencies), ...playing]);
  process.exit(0);
}

main();
