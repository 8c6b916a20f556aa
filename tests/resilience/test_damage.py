"""Stored data that cannot be read fails its own game, and only that."""

from itertools import islice

import pytest

from president.v1.platform_service_pb2 import DeleteGameRequest
from president_service.schema.store_pb2 import Commit, Snapshot
from president_service.store.formats import FORMAT
from president_service.store.keys import Keys, shard_of
from tests.resilience.replicas import BOT, Replica, refusal_of
from tests.resilience.stores import Node
from tests.support.processes import wait_until

KEYS = Keys("president")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    started = Node(tmp_path_factory.mktemp("redis")).start()
    yield started
    started.kill()


@pytest.fixture(scope="module")
def replica(tmp_path_factory, store):
    started = Replica(tmp_path_factory.mktemp("replica"), "--redis-url", store.url, "--heartbeat", "1s").start()
    yield started
    started.kill()


def stored(store, sitting):
    return {key: value for key, value in store.contents().items() if sitting.game_id in key}


def rewrite_snapshot(store, sitting, rewrite):
    """As another writer would, under a commit id of its own."""
    key = KEYS.game(sitting.game_id)
    store.send("HSET", key, "snapshot", rewrite(store.send("HGET", key, "snapshot")), "commit", "another")


def rewrite_log(store, sitting, rewrite):
    key = KEYS.log(sitting.game_id)
    entries = rewrite(store.send("XRANGE", key, "-", "+"))
    store.send("DEL", key)
    for entry_id, fields in entries:
        store.send("XADD", key, entry_id, *fields)


def edited(kind, edit):
    def rewrite(data):
        message = kind.FromString(data)
        edit(message)
        return message.SerializeToString()

    return rewrite


def in_third_entry(rewrite):
    return lambda log: [*log[:2], (log[2][0], [b"c", rewrite(log[2][1][1])]), *log[3:]]


def newer(message):
    message.format = FORMAT + 1


DAMAGED_SNAPSHOTS = {
    "noise": lambda data: b"\xff" * 40,
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "cut after a field": lambda data: data[:2],
    "no seats": edited(Snapshot, lambda snapshot: snapshot.ClearField("seats")),
    "no hands": edited(Snapshot, lambda snapshot: snapshot.play.ClearField("hands")),
    "no such card": edited(Snapshot, lambda snapshot: snapshot.play.hands.__setitem__(0, b"\xee")),
    "no such player": edited(Snapshot, lambda snapshot: setattr(snapshot.play.turn, "player", 9)),
}
DAMAGED_LOGS = {
    "noise": in_third_entry(lambda data: b"\xff" * 40),
    "no events": in_third_entry(edited(Commit, lambda commit: commit.ClearField("events"))),
    "strange fields": lambda log: [*log[:2], (log[2][0], ["a", "b", "c", "d"]), *log[3:]],
    "no start": lambda log: log[1:],
    "no middle": lambda log: log[:2] + log[3:],
    "no end": lambda log: log[:-1],
    "nothing": lambda log: [],
}


@pytest.mark.parametrize("damage", DAMAGED_SNAPSHOTS)
def test_a_damaged_snapshot_fails_one_game_which_can_still_be_deleted(store, replica, damage):
    sitting, neighbour = replica.create(), replica.create()
    move = replica.next_move(sitting)
    rewrite_snapshot(store, sitting, DAMAGED_SNAPSHOTS[damage])
    before = stored(store, sitting)

    for call in (replica.move, replica.move_by_rest, lambda *_: replica.view(sitting)):
        refused = refusal_of(lambda: call(*move))  # noqa: B023
        assert refused
        assert (refused.code, refused.reason) == ("DATA_LOSS", "GAME_CORRUPT")
    assert stored(store, sitting) == before
    assert replica.play(neighbour, 1).turn.number == 2
    assert neighbour.game_id in replica.listed()

    replica.call(replica.platform.DeleteGame, DeleteGameRequest(game_id=sitting.game_id))
    assert not any(sitting.game_id in key for key in store.contents())


@pytest.mark.parametrize("damage", DAMAGED_LOGS)
def test_a_damaged_log_is_never_served_with_a_gap(store, replica, damage):
    sitting = replica.create()
    replica.play(sitting, 4)
    rewrite_log(store, sitting, DAMAGED_LOGS[damage])
    before = stored(store, sitting)
    for read in (replica.log, replica.watch, replica.watch_by_sse):
        refused = refusal_of(lambda: list(islice(read(sitting), 2)))  # noqa: B023
        assert refused
        assert refused.reason == "GAME_CORRUPT"
    assert stored(store, sitting) == before
    assert replica.view(sitting).turn.number == 5


def test_a_log_that_is_ahead_of_its_snapshot_takes_no_move(store, replica):
    sitting = replica.create()
    store.send("XADD", KEYS.log(sitting.game_id), "9999-0", "c", "")
    before = stored(store, sitting)
    assert refusal_of(lambda: replica.play(sitting, 1)).reason == "GAME_CORRUPT"
    assert stored(store, sitting) == before


def test_a_damaged_receipt_is_reported_as_damage(store, replica):
    sitting = replica.create(request_id="damaged-receipt-0")
    key = KEYS.game(sitting.game_id)
    store.send("HSET", key, next(name for name in store.send("HKEYS", key) if b"receipt" in name), b"\xff")
    assert refusal_of(lambda: replica.create(request_id="damaged-receipt-0")).reason == "GAME_CORRUPT"


def test_a_damaged_feed_entry_does_not_hide_the_others(store, replica):
    before = replica.create()
    store.send("XADD", KEYS.feed(0), "*", "e", b"\xff")
    after = replica.create()
    assert {before.game_id, after.game_id} <= {entry.game_id for entry in replica.feed()}
    assert "feed_entry_skipped" in replica.output()


def test_a_newer_format_is_left_alone_for_a_newer_replica(store, replica):
    sitting = replica.create()
    replica.play(sitting, 4)
    move = replica.next_move(sitting)
    rewrite_log(store, sitting, in_third_entry(edited(Commit, newer)))
    assert refusal_of(lambda: replica.log(sitting)).code == "UNAVAILABLE"

    rewrite_snapshot(store, sitting, edited(Snapshot, newer))
    before = stored(store, sitting)
    deletion = DeleteGameRequest(game_id=sitting.game_id)
    for call in (lambda: replica.move(*move), lambda: replica.call(replica.platform.DeleteGame, deletion)):
        refused = refusal_of(call)
        assert (refused.code, refused.may_retry) == ("UNAVAILABLE", True)
    assert stored(store, sitting) == before
    store.send("FLUSHALL")


def test_a_damaged_game_does_not_stop_the_timers_of_others(store, replica):
    sitting = replica.create()
    rewrite_snapshot(store, sitting, DAMAGED_SNAPSHOTS["noise"])
    before = stored(store, sitting)
    store.send("ZADD", KEYS.due(shard_of(sitting.game_id)), 1, sitting.game_id)
    wait_until(lambda: "timer_failed" in replica.output())
    replica.wait_for_end(replica.create(BOT, BOT, BOT))
    assert stored(store, sitting) == before
