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
from websockets.frames import Frame, Opcode

from president.v1 import game_service_pb2 as pb
from president.v1 import platform_service_pb2 as platform_pb
from president.v1.game_pb2 import BOT_LEVEL_HEURISTIC, BOT_LEVEL_SEARCH, Game
from president.v1.game_service_pb2_grpc import GameServiceStub
from president.v1.moves_pb2 import MOVE_ACTION_PASS, Move, ScriptedDeal
from president.v1.platform_service_pb2_grpc import PlatformServiceStub
from president.v1.rules_pb2 import BLIND_DRAW_HOLDS_NOTHING, Rules
from president_cli.loadtest.run import allow_open_files
from president_client import move_from

ADDRESS = "127.0.0.2"
"""The source of its HTTP connections. gRPC cannot choose one, so it sends this as X-Forwarded-For."""

_BURST = 12_000
_SILENT_STREAMS = 4000
_TURNS_BEFOREHAND = 50
"""By then the hoard is collected, and its log has a few huge turns."""
_WATCHED_GAMES, _WATCHERS = 5, 199
_DECK = [rank + suit for rank in (*"3456789", "10", *"JQKA2") for suit in "DCHS"]
_PEOPLE = [pb.NewPlayer(name=name) for name in ("Ada", "Ben", "Cy")]
_MANY_HEADERS = b"GET /v1/presets HTTP/1.1\r\nhost: x\r\n" + b"a: bbbbbbbb\r\n" * 100_000 + b"\r\n"
_BODY = b'{"players":[' + b",".join([b"{}"] * 87_000) + b"]}"
_LARGE_BODY = b"POST /v1/games HTTP/1.1\r\nhost: x\r\ncontent-length: %d\r\n\r\n%b" % (len(_BODY), _BODY)
_HALF_A_REQUEST = b"GET /v1/presets HTTP/1.1\r\nhost"
_HANDSHAKE = (
    b"GET /v1/games/%b:play HTTP/1.1\r\nhost: x\r\nconnection: upgrade\r\nupgrade: websocket\r\n"
    b"sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\nsec-websocket-version: 13\r\n\r\n"
)
_PADDED_WATCH = Frame(Opcode.TEXT, b'{"watch":{}}'.ljust(255_000)).serialize(mask=True)
_WATCH_WITH_VIEWS = Frame(Opcode.TEXT, b'{"watch":{"includeGame":true}}').serialize(mask=True)
_PING = Frame(Opcode.PING, b"").serialize(mask=False)
_PONG = Frame(Opcode.PONG, b"").serialize(mask=True)


def _as(token: str = "") -> dict[str, Any]:
    return {"metadata": [("x-forwarded-for", ADDRESS), *([("authorization", f"Bearer {token}")] if token else [])]}


async def _repeat(callers: int, ask: Callable[[], Awaitable[object]]) -> None:
    async def keep_asking() -> None:
        while True:
            with suppress(grpc.RpcError, OSError, asyncio.IncompleteReadError):
                await ask()

    await asyncio.gather(*(keep_asking() for _ in range(callers)))


async def _drain(stream: Any) -> None:
    async for _ in stream:
        pass


async def _read_socket(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Reads a WebSocket until the server closes it."""
    try:
        while data := await reader.read(1 << 16):
            if data.endswith(_PING):
                writer.write(_PONG)
    finally:
        writer.transport.abort()


def _bots(seats: int, deals: int) -> pb.CreateGameRequest:
    players = [pb.NewPlayer(bot=BOT_LEVEL_HEURISTIC)] * seats
    return pb.CreateGameRequest(players=players, deal_count=deals, bot_delay=Duration())


def hoard_request(deals: int) -> pb.CreateGameRequest:
    """Player 1 draws every high card and so collects the stock. Each of their turns then lists thousands of runs."""
    cards = [card for trick in zip([*_DECK[36:], "JK", "JK"], _DECK[:18], _DECK[18:36], strict=True) for card in trick]
    deal = ScriptedDeal(dealer=3, hands=[{"cards": cards[seat:9:3]} for seat in range(3)], stock=cards[9:])
    rules = Rules(collect_phase=True, jokers=2, may_top_own=False, blind_draw=BLIND_DRAW_HOLDS_NOTHING)
    return pb.CreateGameRequest(preset="daifugo", rules=rules, players=_PEOPLE, scripted_deals=[deal] * deals)


def hoarding_move(view: Game) -> Move:
    """Player 1 leads one card at a time, and the others pass."""
    passes = [each for each in view.you.choices if each.action == MOVE_ACTION_PASS]
    plays = sorted(view.you.choices, key=lambda each: len(each.required) + each.pick)[len(passes) :]
    return move_from((plays + passes if view.turn.player == 1 else passes + plays)[0])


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
        hoard = await games.CreateGame(hoard_request(deals=100), **_as())
        hoard_id, hoarder = hoard.game.game_id, _as(hoard.credentials[0].token)
        while (await self._grow(hoard)).turn.number < _TURNS_BEFOREHAND:
            pass
        watched = [await games.CreateGame(_bots(4, deals=30), **_as()) for _ in range(_WATCHED_GAMES)]
        # These come first, or the other abuse would leave the caller no streams for them.
        watchers = [await self._watch(each.game.game_id) for each in watched * _WATCHERS]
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

        async def send_padding() -> None:
            await _read_socket(*await self._open_socket(lobby_id, _PADDED_WATCH))

        async def burst() -> None:
            calls = (games.GetGame(pb.GetGameRequest(game_id=lobby_id), **in_lobby) for _ in range(_BURST))
            await asyncio.gather(*calls, return_exceptions=True)

        print("ready", flush=True)
        await asyncio.gather(
            _repeat(1, lambda: self._send(_MANY_HEADERS)),
            _repeat(1, lambda: self._send(_LARGE_BODY)),
            _repeat(1000, lambda: self._send(_HALF_A_REQUEST)),
            _repeat(200, send_padding),
            *watchers,
            _repeat(1, lambda: self._grow(hoard)),
            _repeat(1, self._open_silent_streams),
            _repeat(16, lambda: games.ListEvents(first_event, **hoarder)),
            _repeat(1, lambda: _drain(games.WatchGame(whole_log, **hoarder))),
            _repeat(1, lambda: games.CreateGame(_bots(14, deals=100), **_as())),
            _repeat(1, toggle),
            _repeat(50, hold_a_stream),
            _repeat(1, lambda: games.SuggestMove(hint, **on_turn)),
            _repeat(1, burst),
            _repeat(20, lambda: platform.ReadFeed(platform_pb.ReadFeedRequest(wait=Duration(seconds=60)), **_as())),
            _repeat(1, lambda: platform.ListGames(platform_pb.ListGamesRequest(), **_as(f"{next(numbers):05}"))),
        )

    async def _grow(self, hoard: pb.CreateGameResponse) -> Game:
        read = pb.GetGameRequest(game_id=hoard.game.game_id)
        on_turn = (await self._games.GetGame(read, **_as(hoard.host_token))).game.turn.player
        player = _as(hoard.credentials[on_turn - 1].token)
        game = (await self._games.GetGame(read, **player)).game
        asked = pb.MakeMoveRequest(game_id=game.game_id, turn_number=game.turn.number, move=hoarding_move(game))
        after: Game = (await self._games.MakeMove(asked, **player)).game
        return after

    async def _watch(self, game_id: str) -> asyncio.Task[None]:
        """Returns once the stream is open."""
        reader, writer = await self._open_socket(game_id, _WATCH_WITH_VIEWS)
        await reader.read(1)
        return asyncio.create_task(_read_socket(reader, writer))

    async def _open_socket(self, game_id: str, message: bytes) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        reader, writer = await asyncio.open_connection("127.0.0.1", self._http_port, local_addr=(ADDRESS, 0))
        writer.write(_HANDSHAKE % game_id.encode())
        await reader.readuntil(b"\r\n\r\n")
        writer.write(message)
        return reader, writer

    async def _open_silent_streams(self) -> None:
        """Opens streams that send nothing, and waits until the server has refused or ended them all."""
        calls = []
        for _ in range(_SILENT_STREAMS // 100):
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
    allow_open_files(4000)
    uvloop.run(_main(*map(int, sys.argv[1:])))
