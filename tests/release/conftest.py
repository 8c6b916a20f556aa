from contextlib import closing

import pytest

from tests.release.goldens import FLAGS
from tests.support.api import Grpc, Rest
from tests.support.processes import Server
from tests.support.stores import Node


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    """A module's own, since cursors hold the key prefix and so golden files cannot be restored under another."""
    started = Node(tmp_path_factory.mktemp("redis"), "--appendonly", "no", "--rdbcompression", "no").start()
    yield started
    started.kill()


@pytest.fixture(scope="module")
def server(redis, tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("server"), "--redis-url", redis.url, *FLAGS).start()
    yield started
    started.kill()
    assert '"reason": "INTERNAL"' not in started.output()


@pytest.fixture(scope="module")
def rest(server):
    with closing(Rest(server)) as client:
        yield client


@pytest.fixture(scope="module")
def rpc(server):
    with closing(Grpc(server)) as client:
        yield client
