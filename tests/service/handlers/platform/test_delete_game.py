import pytest

from president_client import Refused
from tests.support.platform import KEY, Api, kinds
from tests.support.tables import OPEN, request_id


def test_a_deleted_game_is_neither_found_nor_listed(api):
    league = request_id()
    game = api.create(labels={"league": league})
    api.delete(game.id)
    for attempt in (api.get, api.export, api.delete):
        with pytest.raises(Refused, match="GAME_NOT_FOUND"):
            attempt(game.id)
    assert api.listed(label=f"league={league}") == []


def test_a_game_that_is_not_over_ends_in_the_feed_as_deleted(api):
    game = api.create([OPEN] * 3)
    api.delete(game.id)
    entries = api.entries_of(game.id)
    assert kinds(entries) == ["GAME_CREATED", "GAME_ENDED"]
    assert entries[-1]["endReason"] == "END_REASON_DELETED"


def test_deleting_a_finished_game_leaves_its_feed_entries_as_they_were(api):
    game = api.finished_game()
    before = api.entries_of(game.id)
    api.delete(game.id)
    assert api.entries_of(game.id) == before
    assert before[-1]["endReason"] == "END_REASON_COMPLETED"


def test_a_retry_with_a_request_id_succeeds(api):
    game, key = api.create(), request_id()
    assert [api.delete(game.id, request_id=key) for _ in range(2)] == [{}, {}]
    assert kinds(api.entries_of(game.id)).count("GAME_ENDED") == 1


def test_deletion_ends_streams_on_every_replica_and_leaves_only_the_feed(start_server, redis_server):
    here, there = (Api(start_server("--api-key", KEY, "--redis-url", redis_server.url)) for _ in range(2))
    game = there.create(requestId=request_id(), labels={"league": "a"})
    with here.watch(game.id) as near, there.watch(game.id, game.tokens[1]) as far:
        for stream in (near, far):
            assert next(stream)["game"]["status"] == "GAME_STATUS_PLAYING"
        # A stream that is still subscribing would learn only that the game is gone.
        for _ in range(2):
            game.via(here).take_hint()
            assert all(next(stream)["events"] for stream in (near, far))
        here.delete(game.id)
        for stream in (near, far):
            (last,) = stream
            assert last["events"][-1]["gameEnded"]["reason"] == "END_REASON_DELETED"

    # The replica that made the game still remembers it, and must not bring it back.
    with pytest.raises(Refused, match="GAME_NOT_FOUND"):
        there.act(game.id, "end")
    left = sorted(key.rpartition(b":")[2] for key in redis_server.client().keys("*"))
    assert left == [b"feed", b"leases", b"person_key"]


def test_a_damaged_game_hides_no_other_and_can_be_deleted(start_server, redis_server):
    api, store = Api(start_server("--api-key", KEY, "--redis-url", redis_server.url)), redis_server.client()
    sound, spoilt = api.create().id, api.create().id
    (key,) = store.keys(f"*:game:{spoilt}")
    store.hset(key, "snapshot", b"\xff\xff")
    assert api.listed() == [sound]
    api.delete(spoilt)
    assert store.keys(f"*{spoilt}") == []
