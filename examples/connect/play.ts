// Plays a deal against two bots with a generated client, over Connect or gRPC-Web. It neither retries nor resumes:
// docs/clients.md says how to, and the JavaScript SDK does both.

import { parseArgs } from "node:util";
import { createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { BotLevel } from "./gen/president/v1/game_pb.js";
import { GameService } from "./gen/president/v1/game_service_pb.js";

const { values: flags } = parseArgs({
  options: {
    url: { type: "string", default: "http://localhost:8080" },
    "grpc-web": { type: "boolean", default: false },
    preset: { type: "string", default: "president" },
  },
});
const createTransport = flags["grpc-web"] ? createGrpcWebTransport : createConnectTransport;
const service = createClient(GameService, createTransport({ baseUrl: flags.url }));

const players = [{ name: "Ada" }, { bot: BotLevel.HEURISTIC }, { bot: BotLevel.HEURISTIC }];
const created = await service.createGame({ preset: flags.preset, players, dealCount: 1, botDelay: {} });
const { gameId } = created.game!;
const asAda = { headers: { authorization: `Bearer ${created.credentials[0]!.token}` } };
console.log("game", gameId);

for await (const { events, game } of service.watchGame({ gameId, afterSequence: 0, includeGame: true }, asAda)) {
  for (const event of events) console.log(`${event.sequence} ${event.payload.case}`);
  if (game?.you?.choices.length) {
    const { turnNumber, move } = await service.suggestMove({ gameId }, asAda);
    await service.makeMove({ gameId, turnNumber, move }, asAda);
  }
}
