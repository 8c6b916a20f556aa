"""A game is stamped with the lowest format that holds it."""

import asyncio

import pytest

from president.v1.platform_service_pb2 import FeedEntry
from president_service.schema.store_pb2 import Commit, FeedItem, Snapshot
from president_service.store.games import GameStore
from president_service.store.keys import Keys

FORMAT_2 = [
    {"host_user": "ada"},
    {"among_strangers": True},
    {"pool": ""},
    {"shared": {"start_after": {}}},
    {"shared": {"allow_late_join": True}},
    {"shared": {"auto_pass": True}},
    {"shared": {"end_when_abandoned": True}},
    {"shared": {"rematch": "REMATCH_OFF"}},
    {"seats": [{}, {"metadata": {"a": "b"}}]},
    {"seats": [{"external_id": "ada", "late_joiner": ""}]},
    {"shared": {"allow_hints": False}},
    {"shared": {"allow_autoplay": False}},
    {"shared": {"feed_turns": True}},
    {"shared": {"paused": True}},
    {"seats": [{"final_epoch": "abc"}]},
    {"format": 2},
]
FORMAT_3 = [{"shared": {"preset": "american"}}, {"shared": {"place_points": [1]}}, {"shared": {"target_points": 9}}]
FORMAT_1 = [{}, {"shared": {"allow_signals": True, "rematch": "REMATCH_AT_ONCE"}, "former_players": [{"user": "ada"}]}]


class Recorder:
    async def send(self, *command):
        self.command = command


@pytest.mark.parametrize(
    ("fields", "number"),
    [(each, number) for number, cases in enumerate([FORMAT_1, FORMAT_2, FORMAT_3], 1) for each in cases],
)
def test_the_snapshot_the_log_and_the_feed_get_the_games_format(fields, number):
    link, snapshot = Recorder(), Snapshot(shared={"preset": "dutch", "allow_hints": True, "allow_autoplay": True})
    snapshot.MergeFrom(Snapshot(**fields))
    asyncio.run(GameStore(link, Keys("test")).commit(snapshot, Commit(events=[{}]), [FeedEntry()], 0, None))
    assert snapshot.format == number
    for stored in (snapshot, Commit(format=number, events=[{}]), FeedItem(format=number, entry={})):
        assert stored.SerializeToString() in link.command
