"""However large a game is, its messages are bounded and its creator pays for it."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from president.v1.moves_pb2 import MOVE_ACTION_PASS
from president_client import move_from
from president_service import limits
from tests.service.limits.public import GREEDY, KEY, MODEST, times_met
from tests.support.api import Rest, bearer, error_of, refusal
from tests.support.processes import wait_until
from tests.support.tables import BOT, OPEN, Table, people, script

DECK = [rank + suit for rank in "3 4 5 6 7 8 9 10 J Q K A 2".split() for suit in "DCHS"]  # noqa: SIM905
HOARD = {
    "preset": "daifugo",
    "rules": {"jokers": 2},
    "players": people(3),
    "scripted_deals": [script(" ".join([*DECK[:-2], "JK", "JK"]), *DECK[-2:])] * 4,
}


def lead_and_pass(table, turns):
    """Player 1 keeps nearly all their cards, and so thousands of choices."""
    for _ in range(turns):
        player = table.view().turn.player
        choices = table.view(player).you.choices
        choice = choices[-1] if choices[-1].action == MOVE_ACTION_PASS else choices[0]
        table.move(player, move_from(choice, [*choice.required, *choice.pool[: choice.pick]]))


def test_a_log_of_huge_turns_is_read_in_bounded_pages(start_server, client):
    server = start_server()
    table = Table(client(server), **HOARD)
    assert len(table.view(1).you.choices) > 7000
    for deal in (1, 2, 3, 4):
        lead_and_pass(table, 40)
        table.finish(deal)
    end = table.view().sequence
    server.cap(more_mib=300, more_cpu_seconds=60)

    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(lambda _: len(table.call("ListEvents", 1, page_size=1).events) == 1, range(64)))
    pages = [table.call("ListEvents", 1, page_size=1000)]
    while pages[-1].has_more:
        assert limits.PAGE_BYTES < pages[-1].ByteSize() < 1.5 * limits.PAGE_BYTES
        pages.append(table.call("ListEvents", 1, page_size=1000, after_sequence=pages[-1].events[-1].sequence))
    log = [event for page in pages for event in page.events]
    assert sum(page.ByteSize() for page in pages) > 4 * 2**20  # More than a gRPC client takes by default.
    assert [event.sequence for event in log] == list(range(1, end + 1))
    rest = client(server, kind=Rest)
    assert table.via(rest).call("ListEvents", 1, page_size=1000) == pages[0]
    with ThreadPoolExecutor(16) as pool:
        get = partial(rest.http.get, headers=bearer(table.tokens[1]))
        assert len({answer.content for answer in pool.map(get, [f"/v1/games/{table.id}/events"] * 16)}) == 1

    streamed = []
    with table.watch(1, after_sequence=0) as updates:
        while len(streamed) < end:
            update = next(updates)
            assert update.ByteSize() < limits.PAGE_BYTES
            streamed += update.events
    assert streamed == log


@pytest.mark.parametrize(
    ("request_fields", "allowed"),
    [
        ({"players": people(4)}, 6),
        ({"players": people(8), "deal_count": 1}, 6),
        ({"players": people(4), "deal_count": 9}, 2),
        ({"players": [BOT] * 14, "deal_count": 100, "bot_delay": {"seconds": 60}}, 1),
        (HOARD, 1),
    ],
)
def test_a_caller_without_a_key_pays_for_a_game_by_its_size(public, client, request_fields, allowed):
    server = public("--create-rate", "6")
    greedy = client(server, GREEDY)
    errors = [error_of(Table, greedy, **request_fields) for _ in range(7)]
    assert [error and error.reason for error in errors] == [None] * allowed + ["RATE_LIMITED"] * (7 - allowed)
    assert times_met(server, "create_rate") == 7 - allowed
    assert Table(greedy, key=KEY, **request_fields).id != Table(client(server, MODEST), **request_fields).id


def test_a_game_that_costs_more_than_a_minutes_allowance_is_paid_off_for_longer(public, client):
    greedy = client(public("--create-rate", "10"), GREEDY)
    Table(greedy, players=people(4), deal_count=90)
    assert 120 < refusal(Table, greedy, players=people(4)).retry_after <= 180


def test_a_seat_cannot_be_changed_without_end_and_the_others_are_not_held_back(rpc):
    table = Table(rpc, players=[*people(2), OPEN])
    for count in range(limits.SEAT_CHANGES):
        table.call("SetAutoplay", 1, enabled=count % 2 == 0)
    for method, fields in (("SetAutoplay", {"enabled": True}), ("IssueCredential", {"revoke_old": True})):
        assert refusal(table.call, method, 1, **fields).reason == "TOO_MANY_SEAT_CHANGES"
    table.call("SetAutoplay", 2, enabled=True)
    table.call("LeaveGame", 1)
    assert refusal(table.join, player=1).reason == "TOO_MANY_SEAT_CHANGES"
    assert table.call("SeatBot", table.host, player=1).game.players[0].bot
    assert table.join().game.HasField("turn")


def test_on_a_public_server_bots_with_no_delay_leave_time_between_their_moves(public, client):
    table = Table(client(public()), players=[BOT] * 4, deal_count=1)
    wait_until(lambda: table.view().results)
    times = [event.time.ToMilliseconds() for event in table.events() if event.HasField("turn_started")]
    assert times[-1] - times[0] >= 4 * (len(times) - 1)
