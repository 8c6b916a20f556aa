"""Redis is down, frozen, full or out of earshot."""

import signal

import pytest

from president.v1.platform_service_pb2 import DeleteGameRequest
from tests.resilience.replicas import BOT, Replica, Watcher, moves_in, refusal_of, retried, watchers_of
from tests.support.processes import wait_until

READY, NOT_READY = (200, "SERVING"), (503, "NOT_SERVING")


def assert_retryable(call):
    refused = refusal_of(call)
    assert (refused.code, refused.reason, refused.may_retry) == ("UNAVAILABLE", "STORE_UNAVAILABLE", True)


def test_while_redis_is_down_calls_may_be_retried_and_afterwards_everything_carries_on(store, replica):
    sitting = replica.create()
    watchers = watchers_of(replica, sitting)
    move = replica.next_move(sitting)

    store.kill()
    assert_retryable(lambda: replica.move(*move))
    assert_retryable(lambda: replica.move_by_rest(*move))
    assert_retryable(replica.create)
    assert_retryable(replica.feed)
    assert_retryable(lambda: next(replica.watch(sitting)))
    assert_retryable(lambda: next(replica.watch_by_sse(sitting)))
    wait_until(lambda: replica.health() == NOT_READY)
    assert replica.metric("president_store_up") == 0
    assert replica.get("/healthz")[0] == 200

    store.start()
    wait_until(lambda: replica.health() == READY)
    assert replica.metric("president_store_up") == 1
    game = replica.move(*move)
    for watcher in watchers:
        watcher.wait_for(game.sequence)
        assert watcher.events == replica.log(sitting)


def test_a_move_that_timed_out_in_a_frozen_redis_is_made_once(store, replica):
    sitting = replica.create()
    move = replica.next_move(sitting)
    store.process.send_signal(signal.SIGSTOP)
    assert_retryable(lambda: replica.move(*move))
    store.process.send_signal(signal.SIGCONT)
    assert retried(lambda: replica.move(*move)).turn.number == 2
    assert list(moves_in(replica.log(sitting))) == [1]


def test_a_full_redis_refuses_changes_whole_but_still_reads_and_deletes(store, replica):
    sitting, unwanted = replica.create(), replica.create()
    watcher = Watcher(replica.watch(sitting))
    move = replica.next_move(sitting)
    before = store.contents()

    store.send("CONFIG", "SET", "maxmemory", 1)
    assert_retryable(lambda: replica.move(*move))
    assert_retryable(lambda: replica.move_by_rest(*move))
    assert_retryable(replica.create)
    assert store.info("errorstat_OOM")["count"] >= 3
    assert store.contents() == before
    assert replica.view(sitting).turn.number == 1
    assert replica.health() == READY
    replica.call(replica.platform.DeleteGame, DeleteGameRequest(game_id=unwanted.game_id))
    assert replica.listed() == [sitting.game_id]

    store.send("CONFIG", "SET", "maxmemory", 0)
    watcher.wait_for(replica.move(*move).sequence)
    assert watcher.events == replica.log(sitting)


def test_bots_go_on_by_themselves_after_an_outage(store, replica):
    sitting = replica.create(BOT, BOT, BOT, deal_pause="0.3s")
    store.kill()
    wait_until(lambda: replica.health() == NOT_READY)
    store.start()
    replica.wait_for_end(sitting)
    assert moves_in(replica.log(sitting))


@pytest.mark.parametrize("change", ["creation", "move"])
def test_a_commit_whose_reply_is_lost_is_sent_again_and_stored_once(start, wire, change):
    replica = start(Replica, "--redis-url", wire.url)
    sitting = replica.create()
    wire.commit_replies_to_lose = 1
    if change == "creation":
        # With no request id, only the commit's own id can tell that it is a repeat.
        sitting = replica.create(request_id="")
    replica.play(sitting, 1)
    assert b":1\r\n" in wire.lost_replies[0]
    assert list(moves_in(replica.log(sitting))) == [1]
    assert [entry.game_id for entry in replica.feed()].count(sitting.game_id) == 2
    assert replica.metric("president_commit_conflicts_total") == 0


def test_connections_that_go_silent_are_replaced(start, store, wire, replica):
    behind_wire = start(Replica, "--redis-url", wire.url, "--heartbeat", "1h")
    sitting = replica.create()
    watcher = Watcher(behind_wire.watch(sitting))
    watcher.wait_for(replica.play(sitting, 1).sequence)
    wire.silence()
    watcher.wait_for(replica.play(sitting, 3).sequence)
    assert watcher.events == replica.log(sitting)
    assert "store_down" in behind_wire.output()
