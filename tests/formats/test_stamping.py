"""A game is stamped with the lowest format that holds it. These tests pretend that labels came with format 2."""

import asyncio

import pytest

from president.v1.platform_service_pb2 import FeedEntry
from president_service.schema.store_pb2 import Commit, FeedItem, Snapshot
from president_service.store import formats
from president_service.store.games import GameStore
from president_service.store.keys import Keys


@pytest.fixture(autouse=True)
def labels_need_format_2(monkeypatch):
    monkeypatch.setitem(formats._USES_FORMAT, 2, lambda snapshot: bool(snapshot.labels))


class Recorder:
    async def send(self, *command):
        self.command = command


@pytest.mark.parametrize(
    ("snapshot", "number"),
    [(Snapshot(), 1), (Snapshot(format=1, labels={"a": "b"}), 2), (Snapshot(format=2), 2)],
    ids=["uses nothing new", "begins to use it", "once used it"],
)
def test_the_snapshot_the_log_and_the_feed_get_the_games_format(snapshot, number):
    link = Recorder()
    asyncio.run(GameStore(link, Keys("test")).commit(snapshot, Commit(), [FeedEntry()], 0, None))
    assert snapshot.format == number
    for stored in (snapshot, Commit(format=number), FeedItem(format=number, entry={})):
        assert stored.SerializeToString() in link.command
