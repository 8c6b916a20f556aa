import asyncio
import os
import secrets
import socket
import time
from contextlib import asynccontextmanager, suppress
from multiprocessing import Pipe

import pytest
import uvloop

from president.v1.game_service_pb2 import QuickJoinRequest
from president_cli.address import Address
from president_cli.loadtest.finding import QuickMatch, RefereeLink
from president_cli.loadtest.group import Group
from president_cli.loadtest.plan import Plan
from president_cli.loadtest.referee import Referee, Ticket
from president_cli.loadtest.rest_client import RestClient
from president_cli.loadtest.tally import Tally
from president_client import PresidentError
from tests.support.processes import wait_until
from tests.support.proxy import Proxy


@asynccontextmanager
async def matched(address, transport, games):
    """Groups in one pool. Once they have left, their tally has the referee's findings too."""
    plan, tally = Plan(address, transport, deals=1, pool=secrets.token_hex(8)), Tally()
    ours, referees = Pipe()
    findings = asyncio.create_task(asyncio.to_thread(Referee(plan.players).serve, [referees]))
    link = RefereeLink(ours)
    groups = [Group(plan, tally, QuickMatch(plan, link, tally)) for _ in range(games)]
    try:
        yield groups, tally
    finally:
        await asyncio.gather(*(group.close() for group in groups))
        link.close()
        tally.add(await findings)


def test_players_who_met_play_to_the_end_and_then_find_new_tables(address, transport):
    async def play_and_start_again(group):
        await group.prepare()
        while not group.game_is_over:
            await group.play_turn(time.monotonic())
        await group.prepare()
        await group.play_turn(time.monotonic())

    async def play():
        async with matched(address, transport, games=2) as (groups, tally):
            await asyncio.gather(*map(play_and_start_again, groups))
        return tally

    tally = uvloop.run(play())
    assert (tally.games_finished, tally.time_to_seat.buckets.total()) == (2, 16)
    assert (tally.gaps, tally.repeats, tally.seated_twice, tally.left_out) == (0, 0, 0, 0)


@pytest.fixture
def lossy(server):
    """A proxy that loses the answer to the first `QuickJoin`."""
    with Proxy(server.http_port) as proxy:
        proxy.replies_to_lose[b":quickJoin"] = 1
        yield Address("127.0.0.1", proxy.port)


def test_a_player_whose_answer_was_lost_asks_again_and_has_one_seat(lossy):
    async def play():
        async with matched(lossy, "rest", games=1) as ([group], tally):
            with pytest.raises(PresidentError, match="UNAVAILABLE"):
                await group.prepare()
            await group.prepare()
            await group.play_turn(time.monotonic())
        return tally

    tally = uvloop.run(play())
    assert (tally.moves, tally.time_to_seat.buckets.total(), tally.seated_twice, tally.left_out) == (1, 4, 0, 0)


def test_a_server_that_seats_a_retry_again_is_found_out(lossy, monkeypatch):
    call, in_turn = RestClient.call, asyncio.Lock()

    async def with_no_request_id(client, request, api_key):
        if isinstance(request, QuickJoinRequest):
            request.request_id = ""
        async with in_turn:
            return await call(client, request, api_key)

    async def play():
        async with matched(lossy, "rest", games=1) as ([group], tally):
            with pytest.raises(PresidentError, match="UNAVAILABLE"):
                await group.prepare()
            waiting = asyncio.create_task(group.prepare())
            await asyncio.to_thread(wait_until, lambda: tally.time_to_seat.buckets.total() == 4)
            waiting.cancel()
            monkeypatch.setattr("president_cli.loadtest.client.PATIENCE", 0.1)
            with pytest.raises(PresidentError, match="NO_TABLE"):
                await group.prepare()
        return tally

    monkeypatch.setattr(RestClient, "call", with_no_request_id)
    tally = uvloop.run(play())
    assert (tally.seated_twice, tally.left_out) == (1, 4)


def refereed(*processes):
    """Each process is the messages that it sends. Gives the findings, and the tables that each is sent."""
    pipes = [Pipe() for _ in processes]
    for (ours, _), messages in zip(pipes, processes, strict=True):
        for message in messages:
            ours.send(message)
        with socket.socket(fileno=os.dup(ours.fileno())) as same:
            same.shutdown(socket.SHUT_WR)
    findings = Referee(players=2).serve(referees for _, referees in pipes)
    return (findings.seated_twice, findings.left_out), [list(received(ours)) for ours, _ in pipes]


def received(pipe):
    with pipe, suppress(EOFError):
        while True:
            yield pipe.recv()


def ticket(name, game_id, player):
    return Ticket(name, game_id, player, f"{name}'s token", {player: name})


def test_players_who_met_across_processes_go_to_one_of_them():
    findings, tables = refereed(
        [[], [ticket("Ada", "G", 1), ticket("Bo", "H", 2)]],
        [[], [ticket("Cy", "G", 2), ticket("Di", "H", 1)]],
    )
    assert findings == (0, 0)
    assert sorted((table.game_id, sorted(table.tokens)) for [table] in tables) == [
        ("G", ["Ada's token", "Cy's token"]),
        ("H", ["Bo's token", "Di's token"]),
    ]


@pytest.mark.parametrize("second_seat", [("G", 1), ("H", 1)], ids=["one seat for both", "a table each"])
def test_players_who_never_have_a_full_table_are_left_out(second_seat):
    assert refereed([[], [ticket("Ada", "G", 1), ticket("Bo", *second_seat)]]) == ((0, 2), [[]])


def test_nobody_counts_as_left_out_while_a_player_has_had_no_answer():
    assert refereed([[], [], [ticket("Ada", "G", 1), ticket("Bo", "H", 1)]]) == ((0, 0), [[]])
