"""What a move costs with a user's JWT or a guest's token, against the same move with the seat's token."""

import secrets
from collections.abc import Callable, Iterator, Sequence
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
from president_service.auth import guests

_TARGET = 1.05
_TRANSPORTS: tuple[Transport, ...] = ("stream", "rest")
_GAMES, _MOVES_IN_A_BURST = 16, 5
_PAIRS_A_ROUND = 60
_SERVER_CPU = attrgetter("server")

_NewPerson = Callable[[], tuple[str, str]]
"""Gives an external id and its credential."""


def of_users(options: Options) -> Iterator[Row]:
    return _against_a_seat_token("user", _new_user, options)


def of_guests(options: Options) -> Iterator[Row]:
    return _against_a_seat_token("guest", _new_guest, options)


def _against_a_seat_token(who: str, new_person: _NewPerson, options: Options) -> Iterator[Row]:
    for transport in _TRANSPORTS:
        with server_with_users(options) as server:
            costs = uvloop.run(_compare(server, transport, new_person, options))
        ratio = costs.ratio(_SERVER_CPU)
        yield Row(
            f"Server CPU for a {who}'s move against a seat token's, `{transport}`",
            f"{ratio:.3f}×",
            f"{_TARGET}× or less",
            ratio <= _TARGET,
            f"{costs.detail(_SERVER_CPU)}; a credential of {len(new_person()[1])} bytes",
        )


async def _compare(server: Server, transport: Transport, new_person: _NewPerson, options: Options) -> Comparison:
    plan = server.plan(transport, games=_GAMES, api_key=API_KEY)

    async def burst(groups: list[Group]) -> Cost:
        await for_each(groups, Group.prepare)
        moves = play_until(groups, lambda group, made: made == _MOVES_IN_A_BURST or group.game_is_over)
        return await cost_of(server, moves)

    async with (
        seated(plan, partial(_game_of_people, plan, new_person, use_own=True)) as people,
        seated(plan, partial(_game_of_people, plan, new_person, use_own=False)) as seats,
    ):
        return await compare(transport, partial(burst, people), partial(burst, seats), options.rounds, _PAIRS_A_ROUND)


async def _game_of_people(plan: Plan, new_person: _NewPerson, clients: Sequence[Client], use_own: bool) -> SeatedGame:
    """Both sides seat people, so that their games are stored alike and only the credential differs."""
    people = dict(new_person() for _ in clients)
    game = await create_game(plan, clients, list(people))
    return game._replace(tokens=list(people.values())) if use_own else game


def _new_user() -> tuple[str, str]:
    user = secrets.token_hex(14)
    return user, token_of(user)


def _new_guest() -> tuple[str, str]:
    token = guests.new_token()
    return guests.guest_id(token), token
