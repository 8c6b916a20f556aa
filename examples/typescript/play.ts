// Plays a whole game against two bots, over Connect or gRPC-Web. It knows no rules, and outlives a restart of the server.

import { parseArgs } from "node:util";
import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { moveFrom, retry, type Service, takeTurn, updates } from "./client.js";
import { BotLevel, type Game } from "./gen/president/v1/game_pb.js";
import { GameService } from "./gen/president/v1/game_service_pb.js";

async function play(service: Service, preset: string, dealCount: number, botDelayMs: number): Promise<Game> {
  const request = {
    preset,
    players: [{ name: "Ada" }, { bot: BotLevel.HEURISTIC }, { bot: BotLevel.HEURISTIC }],
    dealCount,
    botDelay: durationFromMs(botDelayMs),
    requestId: crypto.randomUUID(), // Every attempt has the same id, so they make one game between them.
  };
  const created = await retry(process.env.PRESIDENT_API_KEY, (options) => service.createGame(request, options));
  const { token } = created.credentials[0]!;
  let game = created.game!;
  console.log("game", game.gameId);

  for await (const update of updates(service, game.gameId, token)) {
    for (const event of update.events) console.log(`${event.sequence} ${event.payload.case}`);
    game = update.game ?? game;
    const weakest = update.game?.you?.choices[0];
    if (weakest) await takeTurn(service, game, moveFrom(weakest), token);
  }
  return game;
}

const { values: flags } = parseArgs({
  options: {
    url: { type: "string", default: "http://localhost:8080" },
    "grpc-web": { type: "boolean", default: false },
    preset: { type: "string", default: "president" },
    deals: { type: "string", default: "1" },
    "bot-delay-ms": { type: "string", default: "100" },
  },
});
const createTransport = flags["grpc-web"] ? createGrpcWebTransport : createConnectTransport;
const service = createClient(GameService, createTransport({ baseUrl: flags.url }));
try {
  const game = await play(service, flags.preset, Number(flags.deals), Number(flags["bot-delay-ms"]));
  for (const player of game.players) console.log(`${player.name}: ${player.points} points`);
} catch (error) {
  console.error(ConnectError.from(error).message);
  process.exitCode = 1;
}
