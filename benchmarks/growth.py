"""Whether a move costs more in a full store, or late in a long game."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from functools import partial

import uvloop

from benchmarks import servers
from benchmarks.groups import play_until, seated
from benchmarks.rows import Options, Row
from benchmarks.usage import exact_cpu_seconds
from benchmarks.windows import interleave, measure
from president.v1.game_service_pb2 import CreateGameRequest, NewPlayer
from president_cli.loadtest.group import Group
from president_cli.loadtest.grpc_client import UnaryClient

FEW_GAMES, MANY_GAMES = 1_000, 100_000
LAST_DEAL = 100
LONG_GAMES = 16

_TARGET = 1.2
_CREATORS = 50
_MOVES_IN_A_BURST = 15


def with_stored_games(options: Options) -> Iterator[Row]:
    with servers.president(options) as few, servers.president(options) as many:
        uvloop.run(_store_games(few, FEW_GAMES))
        uvloop.run(_store_games(many, MANY_GAMES))
        contenders = {
            f"{count:,} stored games": partial(measure, server, server.plan(rate=options.rate), options.without_peer())
            for count, server in ((FEW_GAMES, few), (MANY_GAMES, many))
        }
        small, large = interleave(contenders, options).values()
    yield _row(
        f"CPU per move with {MANY_GAMES:,} stored games against {FEW_GAMES:,}",
        grown=(large.server_cpu, large.redis_cpu),
        fresh=(small.server_cpu, small.redis_cpu),
    )


async def _store_games(server: servers.Server, count: int) -> None:
    client = UnaryClient(server.grpc)
    request = CreateGameRequest(players=[NewPlayer(name=f"Idle {number}") for number in range(1, 5)])

    async def create() -> None:
        for _ in range(count // _CREATORS):
            await client.call(request, token="")

    await asyncio.gather(*(create() for _ in range(_CREATORS)))
    await client.close()


def in_the_last_deal(options: Options) -> Iterator[Row]:
    with servers.president(options) as server:
        costs = uvloop.run(_costs_by_deal(server))
    yield _row(f"CPU per move in deal {LAST_DEAL} against deal 1", grown=costs[LAST_DEAL], fresh=costs[1])


async def _costs_by_deal(server: servers.Server) -> dict[int, tuple[float, float]]:
    """A deal is too short for rounds of seconds, so old and new games take turns in bursts of a few moves."""
    plan = server.plan(games=LONG_GAMES, deals=LAST_DEAL)
    moves: Counter[int] = Counter()
    server_cpu, redis_cpu = {1: 0.0, LAST_DEAL: 0.0}, {1: 0.0, LAST_DEAL: 0.0}

    def is_past(deal: int, group: Group) -> bool:
        return group.game_is_over or group.deal > deal

    def ends_burst(deal: int, group: Group, made: int) -> bool:
        return made == _MOVES_IN_A_BURST or is_past(deal, group)

    async with seated(plan) as old:
        await play_until(old, lambda group, _: group.deal == LAST_DEAL)
        async with seated(plan) as new:
            while not all(group.game_is_over for group in old) or any(group.deal == 1 for group in new):
                for deal, groups in (1, new), (LAST_DEAL, old):
                    before = exact_cpu_seconds(server.pid), exact_cpu_seconds(server.redis_pid)
                    moves[deal] += await play_until(groups, partial(ends_burst, deal))
                    server_cpu[deal] += exact_cpu_seconds(server.pid) - before[0]
                    redis_cpu[deal] += exact_cpu_seconds(server.redis_pid) - before[1]
    return {deal: (1e6 * server_cpu[deal] / count, 1e6 * redis_cpu[deal] / count) for deal, count in moves.items()}


def _row(name: str, grown: tuple[float, float], fresh: tuple[float, float]) -> Row:
    """The ratio includes Redis's CPU, which is the likeliest cost to grow with the store."""
    ratio = sum(grown) / sum(fresh)
    detail = f"server {grown[0]:,.0f} µs against {fresh[0]:,.0f}; Redis {grown[1]:,.0f} µs against {fresh[1]:,.0f}"
    return Row(name, f"{ratio:.2f}×", f"{_TARGET}× or less", ratio <= _TARGET, detail)
