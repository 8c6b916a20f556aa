"""Whether erasing a person costs more in a long game."""

import asyncio
import secrets
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from itertools import cycle
from typing import Any

import grpc
import uvloop

from benchmarks import servers
from benchmarks.bursts import Comparison, Cost, compare, cost_of
from benchmarks.identity import API_KEY, bearer
from benchmarks.rows import Options, Row
from president.v1 import game_service_pb2 as pb
from president.v1.game_pb2 import BOT_LEVEL_HEURISTIC
from president.v1.game_service_pb2_grpc import GameServiceStub
from president.v1.platform_service_pb2 import ForgetPlayerRequest
from president.v1.platform_service_pb2_grpc import PlatformServiceStub
from president_cli.loadtest.plan import NoResult

_TARGET = 1.2
_MANY_DEALS, _FEW_DEALS = 100, 3
_GAMES = 4
"""On each side. A game keeps a trace of each stay, so the erasures are spread over several."""
_PAIRS_A_ROUND = 10
_KEY = bearer(API_KEY)


def in_a_long_game(options: Options) -> Iterator[Row]:
    with servers.president(options, "--api-key", API_KEY) as server:
        costs = uvloop.run(_compare(server, options))
    ratio = costs.ratio(sum)
    yield Row(
        f"CPU per `ForgetPlayer` in a game of {_MANY_DEALS} deals against {_FEW_DEALS}",
        f"{ratio:.2f}×",
        f"{_TARGET}× or less",
        ratio <= _TARGET,
        costs.detail(sum),
    )


async def _compare(server: servers.Server, options: Options) -> Comparison:
    async with grpc.aio.insecure_channel(server.grpc.authority) as channel:
        games: Any = GameServiceStub(channel)  # type: ignore[no-untyped-call]
        platform: Any = PlatformServiceStub(channel)  # type: ignore[no-untyped-call]

        async def erase(person: str) -> int:
            await platform.ForgetPlayer(ForgetPlayerRequest(external_id=person), metadata=_KEY)
            return 1

        async def burst(game_ids: Iterator[str]) -> Cost:
            game_id, person = next(game_ids), secrets.token_hex(14)
            join = pb.JoinGameRequest(game_id=game_id, player=2, name="Bo", external_id=person)
            await games.JoinGame(join, metadata=_KEY)
            cost = await cost_of(server, erase(person))
            if not (await games.GetGame(pb.GetGameRequest(game_id=game_id), metadata=_KEY)).game.players[1].bot:
                raise NoResult("an erased person still has their seat")
            return cost

        long, short = [
            cycle(await asyncio.gather(*(_paused_in_last_deal(games, deals) for _ in range(_GAMES))))
            for deals in (_MANY_DEALS, _FEW_DEALS)
        ]
        return await compare("erasure", partial(burst, long), partial(burst, short), options.rounds, _PAIRS_A_ROUND)


async def _paused_in_last_deal(games: Any, deals: int) -> str:
    """One person plays with three bots, so the game waits for them and cannot run past that deal."""
    players = [pb.NewPlayer(name="Ada"), *[pb.NewPlayer(bot=BOT_LEVEL_HEURISTIC)] * 3]
    request = pb.CreateGameRequest(players=players, deal_count=deals, bot_delay=timedelta())
    created = await games.CreateGame(request, metadata=_KEY)
    game_id, player = str(created.game.game_id), bearer(created.credentials[0].token)
    stream = games.WatchGame(pb.WatchGameRequest(game_id=game_id, include_game=True), metadata=player)
    async for update in stream:
        if update.game.deal_number == deals:
            break
        if update.game.you.choices:
            hint = await games.SuggestMove(pb.SuggestMoveRequest(game_id=game_id), metadata=player)
            move = pb.MakeMoveRequest(game_id=game_id, turn_number=hint.turn_number, move=hint.move)
            await games.MakeMove(move, metadata=player)
    stream.cancel()
    await games.SetPaused(pb.SetPausedRequest(game_id=game_id, paused=True), metadata=_KEY)
    return game_id
