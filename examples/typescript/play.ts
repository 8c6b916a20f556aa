// Plays a whole game against two bots. It knows no rules, and survives a restart of the server.

import { parseArgs } from "node:util";
import { createClient, moveFrom } from "president-client";

const { values: flags } = parseArgs({
  options: {
    url: { type: "string", default: "http://localhost:8080" },
    preset: { type: "string", default: "president" },
    deals: { type: "string", default: "1" },
    "bot-delay-ms": { type: "string", default: "100" },
  },
});
const client = createClient(flags.url, { token: process.env.PRESIDENT_API_KEY });
const created = await client.createGame({
  preset: flags.preset,
  players: [{ name: "Ada" }, { bot: "BOT_LEVEL_HEURISTIC" }, { bot: "BOT_LEVEL_HEURISTIC" }],
  dealCount: Number(flags.deals),
  botDelay: `${Number(flags["bot-delay-ms"]) / 1000}s`,
});
console.log("game", created.game.gameId);

const session = client.session(created.game.gameId, { token: created.credentials[0]?.token, afterSequence: 0 });
for await (const { game, events } of session.updates) {
  for (const { sequence, time, ...payload } of events) console.log(`${sequence} ${Object.keys(payload)}`);
  const weakest = game.you?.choices[0];
  if (game.turn && weakest) await session.move({ turnNumber: game.turn.number, move: moveFrom(weakest) });
}
for (const player of session.game?.players ?? []) console.log(`${player.name}: ${player.points} points`);
