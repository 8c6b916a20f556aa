"""One anonymous caller that asks for too much in every way at once, and never backs off. It runs until killed."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from random import choice
from typing import Any

import grpc
import uvloop
from google.protobuf.duration_pb2 import Duration

from president.v1 import game_service_pb2 as pb
from president.v1 import platform_service_pb2 as platform_pb
from president.v1.game_pb2 import BOT_LEVEL_HEURISTIC, BOT_LEVEL_SEARCH
from president.v1.game_service_pb2_grpc import GameServiceStub
from president.v1.moves_pb2 import MOVE_ACTION_PASS, ScriptedDeal
from president.v1.platform_service_pb2_grpc import PlatformServiceStub
from president.v1.rules_pb2 import Rules
from president_cli.loadtest.run import allow_open_files
from president_client import move_from

ADDRESS = "127.0.0.2"
"""The source of its HTTP connections. gRPC cannot choose one, so it sends this as X-Forwarded-For."""

_AT_ONCE = 4000
_DECK = [rank + suit for rank in (*"3456789", "10", *"JQKA2") for suit in "DCHS"]
_PEOPLE = [pb.NewPlayer(name=name) for name in ("Ada", "Ben", "Cy")]
_MANY_HEADERS = b"GET /v1/presets HTTP/1.1\r\nhost: x\r\n" + b"a: bbbbbbbb\r\n" * 100_000 + b"\r\n"
_BODY = b'{"players":[' + b",".join([b"{}"] * 87_000) + b"]}"
_LARGE_BODY = b"POST /v1/games HTTP/1.1\r\nhost: x\r\ncontent-length: %d\r\n\r\n%b" % (len(_BODY), _BODY)
_HALF_A_REQUEST = b"GET /v1/presets HTTP/1.1\r\nhost"


def _as(token: str = "") -> dict[str, Any]:
    return {"metadata": [("x-forwarded-for", ADDRESS), *([("authorization", f"Bearer {token}")] if token else [])]}


async def _repeat(callers: int, ask: Callable[[], Awaitable[object]]) -> None:
    async def keep_asking() -> None:
        while True:
            with suppress(grpc.RpcError, OSError):
                await ask()

    await asyncio.gather(*(keep_asking() for _ in range(callers)))


async def _drain(stream: Any) -> None:
    async for _ in stream:
        pass


class _Abuser:
    def __init__(self, http_port: int, channel: grpc.aio.Channel) -> None:
        self._http_port = http_port
        self._games: Any = GameServiceStub(channel)  # type: ignore[no-untyped-call]
        self._platform: Any = PlatformServiceStub(channel)  # type: ignore[no-untyped-call]

    async def run(self) -> None:
        games, platform, numbers = self._games, self._platform, count()
        lobby = await games.CreateGame(pb.CreateGameRequest(players=[*_PEOPLE, pb.NewPlayer()]), **_as())
        lobby_id, in_lobby = lobby.game.game_id, _as(lobby.credentials[0].token)
        crowded = [await games.CreateGame(pb.CreateGameRequest(players=_PEOPLE), **_as()) for _ in range(10)]
        hinted = await games.CreateGame(pb.CreateGameRequest(players=_PEOPLE), **_as())
        hint = pb.SuggestMoveRequest(game_id=hinted.game.game_id, bot=BOT_LEVEL_SEARCH)
        on_turn = _as(hinted.credentials[hinted.game.turn.player - 1].token)
        hoard_id, hoarder = await self._play_huge_turns()
        bots = pb.CreateGameRequest(
            players=[pb.NewPlayer(bot=BOT_LEVEL_HEURISTIC)] * 14, deal_count=100, bot_delay=Duration()
        )
        first_event = pb.ListEventsRequest(game_id=hoard_id, page_size=1)
        whole_log = pb.WatchGameRequest(game_id=hoard_id, after_sequence=0)

        held = []

        def toggle() -> Any:
            return games.SetAutoplay(
                pb.SetAutoplayRequest(game_id=lobby_id, enabled=next(numbers) % 2 == 0), **in_lobby
            )

        async def hold_a_stream() -> None:
            stream = games.WatchGame(pb.WatchGameRequest(game_id=choice(crowded).game.game_id), **_as())
            await stream.read()
            held.append(stream)

        async def burst() -> None:
            calls = (games.GetGame(pb.GetGameRequest(game_id=lobby_id), **in_lobby) for _ in range(_AT_ONCE))
            await asyncio.gather(*calls, return_exceptions=True)

        print("ready", flush=True)
        await asyncio.gather(
            _repeat(1, lambda: self._send(_MANY_HEADERS)),
            _repeat(1, lambda: self._send(_LARGE_BODY)),
            _repeat(1000, lambda: self._send(_HALF_A_REQUEST)),
            _repeat(1, self._open_silent_streams),
            _repeat(16, lambda: games.ListEvents(first_event, **hoarder)),
            _repeat(1, lambda: _drain(games.WatchGame(whole_log, **hoarder))),
            _repeat(1, lambda: games.CreateGame(bots, **_as())),
            _repeat(1, toggle),
            _repeat(50, hold_a_stream),
            _repeat(1, lambda: games.SuggestMove(hint, **on_turn)),
            _repeat(1, burst),
            _repeat(20, lambda: platform.ReadFeed(platform_pb.ReadFeedRequest(wait=Duration(seconds=60)), **_as())),
            _repeat(1, lambda: platform.ListGames(platform_pb.ListGamesRequest(), **_as(f"{next(numbers):05}"))),
        )

    async def _play_huge_turns(self) -> tuple[str, dict[str, Any]]:
        """200 moves of deals in which one player holds nearly every card. Returns the game and that player."""
        hands = ([*_DECK[:-2], "JK", "JK"], _DECK[-2:-1], _DECK[-1:])
        deal = ScriptedDeal(hands=[{"cards": hand} for hand in hands])
        request = pb.CreateGameRequest(
            preset="daifugo", rules=Rules(jokers=2), players=_PEOPLE, scripted_deals=[deal] * 3
        )
        created = await self._games.CreateGame(request, **_as())
        game, players = created.game, [_as(each.token) for each in created.credentials]
        for _ in range(200):
            player = players[game.turn.player - 1]
            choices = (await self._games.GetGame(pb.GetGameRequest(game_id=game.game_id), **player)).game.you.choices
            chosen = choices[-1] if choices[-1].action == MOVE_ACTION_PASS else choices[0]
            move = move_from(chosen, [*chosen.required, *chosen.pool[: chosen.pick]])
            asked = pb.MakeMoveRequest(game_id=game.game_id, turn_number=game.turn.number, move=move)
            game = (await self._games.MakeMove(asked, **player)).game
        return game.game_id, players[0]

    async def _open_silent_streams(self) -> None:
        """Opens streams that send nothing, and waits until the server has refused or ended them all."""
        calls = []
        for _ in range(_AT_ONCE // 100):
            calls += [self._games.PlayGame(**_as()) for _ in range(100)]
            await asyncio.sleep(0.1)
        await asyncio.gather(*(call.code() for call in calls))

    async def _send(self, data: bytes) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", self._http_port, local_addr=(ADDRESS, 0))
        try:
            writer.write(data)
            await reader.read(1)
        finally:
            writer.transport.abort()


async def _main(http_port: int, grpc_port: int) -> None:
    async with grpc.aio.insecure_channel(f"127.0.0.1:{grpc_port}") as channel:
        await _Abuser(http_port, channel).run()


if __name__ == "__main__":
    allow_open_files(2000)
    uvloop.run(_main(*map(int, sys.argv[1:])))
