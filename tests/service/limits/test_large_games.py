"""However large a game is, its messages are bounded and its creator pays for it."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from president.v1.moves_pb2 import MOVE_ACTION_PASS
from president_client import move_from
from president_service import limits
from tests.support.api import Rest, bearer, refusal
from tests.support.tables import OPEN, Table, people, script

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


def test_a_seat_cannot_be_changed_without_end_and_the_others_are_not_held_back(rpc):
    table = Table(rpc, players=[*people(2), OPEN])
    for count in range(limits.SEAT_CHANGES):
        table.call("SetAutoplay", 1, enabled=count % 2 == 0)
    for method, fields in (("SetAutoplay", {"enabled": True}), ("IssueCredential", {"revoke_old": True})):
        assert refusal(table.call, method, 1, **fields).reason == "TOO_MANY_SEAT_CHANGES"
    table.call("SetAutoplay", 2, enabled=True)
    table.call("LeaveGame", 1)
    assert table.join(player=1).credential.player == 1
    assert table.call("SeatBot", table.host, player=1).game.players[0].bot
    assert table.join(token=table.host, invite_code="").game.HasField("turn")
