"""The gRPC settings that docs/generated.md recommends notice a link that has gone silent."""

import re

import grpc
import pytest

from president.v1.game_service_pb2 import WatchGameRequest
from president.v1.game_service_pb2_grpc import GameServiceStub
from tests.support.proxy import Proxy
from tests.support.tables import Table, people
from tests.support.tools import ROOT

SPEED_UP = 4
"""The server refuses pings that are less than 5 s apart, and the library's own ping timeout stays at a minute."""


def documented_options():
    manual = (ROOT / "docs/generated.md").read_text()
    rows = re.findall(r"^\|[^|]+\| (\d+) s \| (`grpc\.[^|]+)\|", manual, re.MULTILINE)
    times = {name: int(seconds) * 1000 // SPEED_UP for seconds, cell in rows for name in re.findall("`(.+?)`", cell)}
    return times | dict.fromkeys(re.findall(r"set `(grpc\.\S+)` to 0", manual), 0)


def test_a_watcher_with_the_documented_settings_notices_a_silent_link(server, rest):
    table = Table(rest, players=people(3))
    with (
        Proxy(server.grpc_port) as proxy,
        grpc.insecure_channel(proxy.address, documented_options().items()) as channel,
    ):
        stream = GameServiceStub(channel).WatchGame(WatchGameRequest(game_id=table.id), timeout=50)
        next(stream)
        proxy.silence()
        with pytest.raises(grpc.RpcError) as ending:
            list(stream)
    assert ending.value.code() is grpc.StatusCode.UNAVAILABLE
