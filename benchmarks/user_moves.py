"""What a move costs with a user's JWT, against the same move with the seat's token."""

import secrets
from collections.abc import Iterator, Sequence
from functools import partial
from operator import attrgetter

import uvloop

from benchmarks.bursts import Comparison, Cost, compare, cost_of
from benchmarks.groups import play_until, seated
from benchmarks.identity import API_KEY, server_with_users, token_of
from benchmarks.rows import Options, Row
from benchmarks.servers import Server
from president_cli.loadtest.client import Client
from president_cli.loadtest.finding import create_game
from president_cli.loadtest.generator import for_each
from president_cli.loadtest.group import Group
from president_cli.loadtest.plan import Plan, Transport
from president_cli.loadtest.referee import SeatedGame

_TARGET = 1.05
_TRANSPORTS: tuple[Transport, ...] = ("stream", "rest")
_GAMES, _MOVES_IN_A_BURST = 16, 5
_PAIRS_A_ROUND = 60
_SERVER_CPU = attrgetter("server")


def against_a_seat_token(options: Options) -> Iterator[Row]:
    for transport in _TRANSPORTS:
        with server_with_users(options) as server:
            costs = uvloop.run(_compare(server, transport, options))
        ratio = costs.ratio(_SERVER_CPU)
        yield Row(
            f"Server CPU for a user's move against a seat token's, `{transport}`",
            f"{ratio:.3f}×",
            f"{_TARGET}× or less",
            ratio <= _TARGET,
            f"{costs.detail(_SERVER_CPU)}; a JWT of {len(token_of(_new_user()))} bytes",
        )


async def _compare(server: Server, transport: Transport, options: Options) -> Comparison:
    plan = server.plan(transport, games=_GAMES, api_key=API_KEY)

    async def burst(groups: list[Group]) -> Cost:
        await for_each(groups, Group.prepare)
        moves = play_until(groups, lambda group, made: made == _MOVES_IN_A_BURST or group.game_is_over)
        return await cost_of(server, moves)

    async with (
        seated(plan, partial(_game_of_users, plan, with_jwts=True)) as users,
        seated(plan, partial(_game_of_users, plan, with_jwts=False)) as seats,
    ):
        return await compare(transport, partial(burst, users), partial(burst, seats), options.rounds, _PAIRS_A_ROUND)


async def _game_of_users(plan: Plan, clients: Sequence[Client], with_jwts: bool) -> SeatedGame:
    """Both sides seat users, so that their games are stored alike and only the credential differs."""
    users = [_new_user() for _ in clients]
    game = await create_game(plan, clients, users)
    return game._replace(tokens=list(map(token_of, users))) if with_jwts else game


def _new_user() -> str:
    return secrets.token_hex(14)
