// Calls with Buf's client and a time-out, and prints how each call ends. It runs in examples/connect, for its packages.

import { Code, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { GameService } from "./gen/president/v1/game_service_pb.js";

const { URL: baseUrl, GAME: gameId, SEQUENCE } = process.env;
const afterSequence = Number(SEQUENCE);
// The client's own timer is disarmed, so that only the server can end a call.
const patientFetch = (url, options) => fetch(url, { ...options, signal: undefined });
const failure = (call) => call().then(() => "none", (error) => Code[error.code]);

for (const createTransport of [createConnectTransport, createGrpcWebTransport]) {
  const service = createClient(GameService, createTransport({ baseUrl, fetch: patientFetch }));
  const soon = { timeoutMs: 200 };
  console.log(
    await failure(() => service.getGame({ gameId }, { timeoutMs: 60_000 })),
    await failure(() => service.listEvents({ gameId, afterSequence, wait: { seconds: 60n } }, soon)),
    await failure(async () => {
      for await (const _ of service.watchGame({ gameId, afterSequence }, soon));
    }),
  );
}
