"""The feed's notices go only to a reader who asks for them."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from president.v1.events_pb2 import SeatChange
from president.v1.platform_service_pb2 import FeedEntryKind
from tests.service.people.persons import FLAGS, Person, notices, table_of
from tests.support.identity import KEY
from tests.support.ranked import feed
from tests.support.replicas import Replica
from tests.support.tables import BOT, OPEN, Table, people


def kinds(entries):
    return [FeedEntryKind.Name(entry.kind).removeprefix("FEED_ENTRY_KIND_") for entry in entries]


def pages(api, cursor="", **fields):
    """The entries up to the first empty page, and that page's cursor."""
    entries = []
    while (page := api.call("ReadFeed", KEY, cursor=cursor, **fields)).entries:
        entries, cursor = [*entries, *page.entries], page.cursor
    return entries, page.cursor


def test_each_change_to_a_seat_names_the_person_whom_it_is_about(api, user):
    ada, bo, cy = user(), user(), user()
    table = table_of(api, ada, bo, more=[BOT], allow_late_join=True)
    table.join(token=cy.token)
    table.call("LeaveGame", bo.token)
    table.call("SeatBot", ada.token, player=3)
    table.call("SeatBot", KEY, player=1)
    told = notices(table, "SEAT_CHANGED")
    assert [(SeatChange.Name(each.seat_change).removeprefix("SEAT_CHANGE_"), each.external_id) for each in told] == [
        *(("JOINED", bo.id), ("PROMISED", cy.id), ("LEFT", bo.id), ("PROMISE_ENDED", cy.id), ("REMOVED", ada.id))
    ]
    events = {event.sequence: event.seat_changed for event in table.events(KEY)}
    assert [(events[each.sequence].player, events[each.sequence].change) for each in told] == [
        (each.player, each.seat_change) for each in told
    ]
    assert len({each.id for each in told} - {""}) == len(told)


@pytest.mark.parametrize("kind", ["store", "cluster"])
def test_a_reader_who_does_not_ask_gets_none_and_an_empty_page_still_means_up_to_date(request, start, kind):
    node = request.getfixturevalue(kind)[0] if kind == "cluster" else request.getfixturevalue(kind)
    api = start(Replica, "--redis-url", node.url, *FLAGS).rpc
    table = Table(api, players=[*people(2), OPEN])
    for change in range(60):
        table.call("SetAutoplay", 1, enabled=change % 2 == 0)
    table.call("ReportPlayer", 1, player=2)
    api.call("ForgetMe", Person.guest(api).token)
    table.call("EndGame", KEY)
    table.call("ReportPlayer", 2, player=1)

    for size in (1, 2, 100):
        plain, cursor = pages(api, page_size=size)
        assert kinds(plain) == ["GAME_CREATED", "GAME_ENDED"]
        assert not any(entry.id for entry in plain)
        assert pages(api, cursor, include_notices=True)[0] == []
        everything = pages(api, page_size=size, include_notices=True)[0]
        assert sorted(kinds(everything)) == sorted(
            [*kinds(plain), *["SEAT_CHANGED"] * 60, *["PLAYER_REPORTED"] * 2, "PLAYER_FORGOTTEN"]
        )
        assert len({entry.id for entry in everything}) == 64
    assert everything == feed(api, include_notices=True)


def test_a_notice_ends_a_long_poll_only_for_a_reader_who_asks(start):
    api = start(Replica, *FLAGS).rpc
    table = Table(api, players=people(3))
    poll = {"cursor": pages(api)[1], "wait": timedelta(minutes=1)}
    with ThreadPoolExecutor() as pool:
        plain, asking = (pool.submit(api.call, "ReadFeed", KEY, include_notices=each, **poll) for each in (False, True))
        time.sleep(0.2)
        table.call("ReportPlayer", 1, player=2)
        assert kinds(asking.result().entries) == ["PLAYER_REPORTED"]
        table.call("EndGame", KEY)
        assert kinds(plain.result().entries) == ["GAME_ENDED"]
