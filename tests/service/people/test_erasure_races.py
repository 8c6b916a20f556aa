"""Erasure succeeds at its first call however busy a game is, and no rematch undoes it."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from president.v1.game_pb2 import GAME_STATUS_PLAYING
from tests.service.people.persons import SLOW_BOTS, forget, names, rematch_of
from tests.service.people.traces import Subject
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.ranked import feed, person
from tests.support.stores import COMMIT
from tests.support.tables import AT_ONCE, BOT, Table


def all_about(*tables):
    messages = feed(tables[0].api, include_notices=True)
    for table in tables:
        messages += [table.view(KEY), *table.events(KEY)]
    return b"".join(message.SerializeToString() for message in messages)


@pytest.mark.parametrize("eraser", ["the same replica", "another, 20 ms from Redis"])
def test_a_long_game_of_bots_with_no_delay_cannot_keep_it_out(near_and_far, proxy, eraser):
    near, far = near_and_far()
    proxy.latency, subject = 0.02, Subject()
    quiet = [Table(near.rpc, key=KEY, players=[subject.seat, BOT, BOT], bot_delay=SLOW_BOTS) for _ in range(3)]
    busy = Table(near.rpc, key=KEY, players=[subject.seat, *[BOT] * 7], deal_count=100, deal_pause=AT_ONCE)
    busy.call("SetAutoplay", 1, enabled=True)
    wait_until(lambda: busy.view(KEY).sequence > 2500)

    forget((near if eraser == "the same replica" else far).rpc, subject)

    game = busy.view(KEY)
    wait_until(lambda: busy.view(KEY).sequence > game.sequence + 100)
    busy.call("EndGame", KEY)
    assert game.status == GAME_STATUS_PLAYING
    assert not subject.found_in(all_about(busy, *quiet))


def finished_game(api, subject, rematch):
    table = Table(
        api, key=KEY, players=[person("Ada"), person("Bo"), subject.seat], rematch=rematch, bot_delay=SLOW_BOTS
    )
    table.call("EndGame", KEY)
    return table


@pytest.mark.parametrize("on_its_way", ["the game that it reads", "its commit"])
def test_a_rematch_that_is_overtaken_does_not_bring_the_person_back(near_and_far, proxy, on_its_way):
    (near, far), subject = near_and_far(), Subject()
    table = finished_game(near.rpc, subject, "REMATCH_AT_ONCE")
    proxy.requests_to_hold.add(COMMIT if on_its_way == "its commit" else subject.name.encode())
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(table.via(far.rpc).call, "Rematch", 1)
        (held,) = wait_until(lambda: proxy.held)
        forget(near.rpc, subject)
        held.set()
        table.id = asking.result().game.game_id
    assert names(table) == ["Ada", "Bo", "Bot 3"]
    assert not subject.found_in(all_about(table))


@pytest.mark.parametrize("slow_call", ["Rematch", "ForgetPlayer"])
def test_whenever_a_rematch_comes_during_an_erasure_the_person_is_not_in_it(near_and_far, proxy, slow_call):
    near, far = near_and_far()
    proxy.latency = 0.02
    for step in range(8):
        subject = Subject()
        table = finished_game(near.rpc, subject, ("REMATCH_AT_ONCE", "REMATCH_BY_CONSENT")[step % 2])
        calls = {
            "Rematch": lambda replica: table.via(replica.rpc).call("Rematch", 1),  # noqa: B023
            "ForgetPlayer": lambda replica: forget(replica.rpc, subject),  # noqa: B023
        }
        with ThreadPoolExecutor() as pool:
            slow = pool.submit(calls.pop(slow_call), far)
            time.sleep(0.02 * step)
            calls.popitem()[1](near)
            slow.result()
        assert not subject.found_in(all_about(table, rematch_of(table, 1))), step
