"""QuickJoin when its replica dies or stalls, its sender vanishes, a reply is lost, or Redis is full."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from president.v1.game_pb2 import GAME_STATUS_PLAYING
from president.v1.game_service_pb2 import QuickJoinRequest
from tests.service.matching.pools import FOR_TWO, KEYS, LIVE, SLOW
from tests.support.api import error_of, refusal
from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.support.replicas import Replica, two_replicas
from tests.support.stores import COMMIT
from tests.support.tables import request_id


class Failing:
    """`direct` and `proxied` are replicas, and only the second reaches Redis through `proxy`."""

    def __init__(self, store, direct, proxy, proxied):
        self.store, self.direct, self.proxy, self.proxied = store, direct, proxy, proxied
        self.name = request_id()
        proxied.call("QuickJoin", **self.request("loads the scripts", pool="another"))

    def request(self, who, game=SLOW | FOR_TWO, **fields):
        return {"name": "Ada", "external_id": f"{who} of {self.name}", "pool": self.name, "game": game} | fields

    def seat(self, who, *game, **fields):
        joined = self.direct.call("QuickJoin", **self.request(who, *game, **fields))
        return joined.game.game_id, joined.credential.player

    def games_of(self, who):
        return [game.game_id for game in self.direct.call("ListGames", external_id=f"{who} of {self.name}").games]

    def let_lapse(self, who):
        """As if a call had held this person's ticket for longer than its lease."""
        (ticket,) = self.store.send("KEYS", KEYS.person(f"{who} of {self.name}", "ticket:*"))
        self.store.send("HSET", ticket, "lease_end_ms", 0)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with two_replicas(tmp_path_factory) as (store, direct, _), Proxy(store.port) as proxy:
        proxied = Replica(tmp_path_factory.mktemp("replica"), "--redis-url", f"redis://{proxy.address}").start()
        yield store, direct, proxy, proxied
        proxied.kill()
        proxied.check_and_close()


@pytest.fixture
def failing(service):
    return Failing(*service)


def test_a_table_whose_creator_died_is_filled_and_is_never_made_again(failing, start):
    with Proxy(failing.store.port) as proxy, ThreadPoolExecutor(1) as thread:
        doomed, request = start(Replica, "--redis-url", f"redis://{proxy.address}"), failing.request("ada")
        proxy.requests_to_hang.add(COMMIT)
        call = thread.submit(refusal, doomed.call, "QuickJoin", **request, request_id=(used := request_id()))
        (game_id,) = wait_until(lambda: failing.games_of("ada"))
        doomed.kill()
    assert call.result().code == "UNAVAILABLE"
    assert [failing.seat("bo"), failing.seat("ada", request_id=used)] == [(game_id, 2), (game_id, 1)]
    failing.direct.call("DeleteGame", game_id=game_id)
    assert failing.seat("cy")[0] != game_id


def test_a_place_whose_lease_has_lapsed_goes_to_the_next_caller(failing):
    game_id, _ = failing.seat("ada")
    failing.proxy.requests_to_hold.add(COMMIT)
    with ThreadPoolExecutor(1) as thread:
        stalled = thread.submit(failing.proxied.call, "QuickJoin", **failing.request("bo"))
        released = wait_until(lambda: failing.proxy.held).pop()
        (summaries,) = (
            key for key in failing.store.send("KEYS", "*:summaries") if failing.store.send("HGET", key, game_id)
        )
        summary = failing.store.send("HGET", summaries, game_id).replace(b'"due_by_ms":', b'"due_by_ms":-')
        failing.store.send("HSET", summaries, game_id, summary)
        failing.store.send("ZADD", summaries.replace(b"summaries", b"checks"), 0, game_id)
        assert failing.seat("cy") == (game_id, 2)
        released.set()
    assert stalled.result().game.game_id != game_id


def test_a_choice_whose_reply_was_lost_keeps_one_place(failing):
    game_id, _ = failing.seat("ada")
    failing.proxy.replies_to_lose[b"choose"] = 1
    assert failing.proxied.call("QuickJoin", **failing.request("bo")).game.game_id == game_id
    assert not +failing.proxy.replies_to_lose


@pytest.mark.parametrize("stalls_at", [b"choose", COMMIT], ids=["choice", "commit"])
def test_a_call_that_stalls_past_its_lease_does_not_give_a_second_seat(failing, stalls_at):
    failing.proxy.requests_to_hold.add(stalls_at)
    with ThreadPoolExecutor(1) as thread:
        stalled = thread.submit(error_of, failing.proxied.call, "QuickJoin", **failing.request("ada", LIVE))
        released = wait_until(lambda: failing.proxy.held).pop()
        failing.let_lapse("ada")
        game_id, _ = failing.seat("ada", LIVE | FOR_TWO)
        released.set()
    assert stalled.result().code == "UNAVAILABLE"
    assert failing.games_of("ada") == [game_id]


@pytest.mark.parametrize("goes_at", [b"choose", COMMIT], ids=["choice", "commit"])
def test_a_sender_who_vanishes_holds_neither_their_ticket_nor_a_place(failing, goes_at):
    game_id, _ = failing.seat("ada", SLOW)
    failing.proxy.requests_to_hold.add(goes_at)
    call = failing.proxied.rpc.games.QuickJoin.future(QuickJoinRequest(**failing.request("bo", SLOW)))
    released = wait_until(lambda: failing.proxy.held).pop()
    ended = failing.proxied.metric("president_calls_total", method="QuickJoin")
    call.cancel()
    time.sleep(0.2)
    released.set()
    wait_until(lambda: failing.proxied.metric("president_calls_total", method="QuickJoin") > ended)
    (ticket,) = failing.store.send("KEYS", KEYS.person(f"bo of {failing.name}", "ticket:*"))
    assert int(failing.store.send("HGET", ticket, "lease_end_ms")) <= time.time() * 1000
    assert [failing.seat(who, SLOW)[0] for who in ("bo", "cy", "di")] == [game_id] * 3
    assert failing.direct.call("GetGame", game_id=game_id).game.status == GAME_STATUS_PLAYING


@pytest.mark.parametrize("percent", [95, 200], ids=["nearly full", "full"])
def test_a_move_that_a_full_redis_refuses_costs_no_seat(failing, percent):
    store, used = failing.store, request_id()
    seat = failing.seat("ada", LIVE, request_id=used)
    store.send("SET", "ballast", "x" * 2**23)
    store.send("CONFIG", "SET", "maxmemory", store.info("used_memory") * 100 // percent)
    try:
        for party_size in (0, 2):
            error = refusal(failing.seat, "ada", LIVE, pool="elsewhere", party_size=party_size)
            assert (error.reason, "full" in error.message) == ("STORE_UNAVAILABLE", True)
        assert failing.seat("ada", LIVE, request_id=used) == failing.seat("ada", LIVE) == seat
    finally:
        store.send("CONFIG", "SET", "maxmemory", 0)
        store.send("DEL", "ballast")
    assert failing.seat("bo", LIVE) == (seat[0], 2)


def test_a_slow_redis_turns_nobody_away_and_splits_no_table(failing):
    failing.proxy.latency = 0.05
    with ThreadPoolExecutor(40) as threads:
        calls = [threads.submit(failing.proxied.call, "QuickJoin", **failing.request(who)) for who in range(40)]
    failing.proxy.latency = 0
    seats = {(call.result().game.game_id, call.result().credential.player) for call in calls}
    assert (len(seats), len(dict(seats))) == (40, 20)
