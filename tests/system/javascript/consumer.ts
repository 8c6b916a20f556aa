// A program that uses the packed SDK. It makes every call, and prints what the server sent as TypeScript, so that `tsc`
// can check the declared types against real JSON.

import { type Client, createClient, moveFrom, type Update } from "president-client";

export async function makeEveryCall(url: string, key: string, ada: string, bo: string): Promise<void> {
  console.log('import type { Client, PlayGameResponse, Update } from "president-client";');
  const print = (value: unknown, type: string) => console.log(`(${JSON.stringify(value)}) satisfies ${type};`);
  class Printing extends WebSocket {
    constructor(url: string) {
      super(url);
      this.addEventListener("message", ({ data }) => print(JSON.parse(data), "PlayGameResponse"));
    }
  }
  const { session, ...calls } = createClient(url, { token: ada, WebSocket: Printing });
  const printing = Object.entries(calls).map(([name, call]: [string, Function]) => [
    name,
    async (...parameters: unknown[]) => {
      const answer = await call(...parameters);
      print(answer, `Awaited<ReturnType<Client["${name}"]>>`);
      return answer;
    },
  ]);
  const client: Omit<Client, "session"> = Object.fromEntries(printing);

  await client.listPresets();
  const { game, inviteCode } = await client.createGame({
    preset: "presidentin_koira",
    rules: { jokers: 1 },
    players: [{ name: "Ada", metadata: { avatar: "fox" } }, {}, {}, {}],
    dealCount: 1,
    botDelay: "0s",
    turnTimeout: "600s",
    listed: true,
  });
  const { gameId } = game;
  await client.listOpenGames({ pageSize: 1 });
  await client.getInvite({ inviteCode });
  await client.joinGame({ gameId, name: "Bo" }, { token: bo });
  await client.leaveGame({ gameId }, { token: bo });
  await client.seatBot({ gameId });
  await client.startGame({ gameId, bot: "BOT_LEVEL_RANDOM" });
  await client.setPaused({ gameId, paused: true });
  await client.setPaused({ gameId, paused: false });
  await client.issueCredential({ gameId });
  await client.listMyGames({ status: "GAME_STATUS_PLAYING" });

  const playing = session(gameId, { afterSequence: 0, includeSignals: true });
  let hasMoved = false;
  for await (const update of playing.updates) {
    print(update, "Partial<Update>");
    const { turn, you } = (update satisfies Update).game;
    if (hasMoved || !turn || !you?.choices[0]) continue;
    hasMoved = true;
    await client.sendSignal({ gameId, kind: "wave" });
    await playing.move({ turnNumber: turn.number, move: { action: "MOVE_ACTION_GIVE" } }).catch(() => {});
    await client.suggestMove({ gameId });
    await client.makeMove({ gameId, turnNumber: turn.number, move: moveFrom(you.choices[0]) });
    await client.setAutoplay({ gameId, enabled: true });
  }

  await client.exportGame({ gameId });
  const rematch = await client.rematch({ gameId });
  await client.endGame({ gameId: rematch.game.gameId });
  await client.getGame({ gameId });
  await client.listEvents({ gameId, afterSequence: playing.game?.sequence, includeGame: true });
  await client.quickJoin({ name: "Bo", pool: gameId }, { token: bo });

  const { token: guest } = await client.createGuest();
  const pair = await client.createGame({ players: [{ name: "Ada" }, {}, {}] });
  await client.joinGame({ gameId: pair.game.gameId, inviteCode: pair.inviteCode, name: "Cy" }, { token: guest });
  await client.listQueues();
  await client.reportPlayer({ gameId: pair.game.gameId, player: 2, reason: "REPORT_REASON_STALLING" });
  await client.forgetMe({}, { token: guest });

  await client.setBanned({ externalId: "nobody", banned: false }, { token: key });
  await client.listGames({ pageSize: 2 }, { token: key });
  await client.readFeed({ pageSize: 20 }, { token: key });
  await client.forgetPlayer({ externalId: "nobody" }, { token: key });
  await client.deleteGame({ gameId }, { token: key });
}
