import signal
from contextlib import closing

import pytest

from tests.support.api import Grpc, Rest
from tests.support.identity import KEY, Provider
from tests.support.processes import RedisServer, Server
from tests.support.websocket import WebSocket


def pytest_configure():
    """A background job ignores SIGINT, and so would the programs that the tests interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Long files go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.get_closest_marker("long") is None)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server in loopback mode, shared by all tests that leave it running."""
    started = Server(tmp_path_factory.mktemp("server")).start()
    yield started
    started.stop()


@pytest.fixture(scope="session")
def rest(server):
    with closing(Rest(server)) as client:
        yield client


@pytest.fixture(scope="session")
def rpc(server):
    with closing(Grpc(server)) as client:
        yield client


@pytest.fixture(scope="session")
def websocket(server):
    with closing(WebSocket(server)) as client:
        yield client


@pytest.fixture(scope="session")
def websocket_json(server):
    with closing(WebSocket(server, is_binary=False)) as client:
        yield client


@pytest.fixture
def http(rest):
    return rest.http


@pytest.fixture(params=["rest", "rpc"])
def api(request):
    """Each transport in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["rest", "rpc", "websocket", "websocket_json"])
def any_api(request):
    """The WebSocket too, for tests of streams and moves."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def provider():
    with closing(Provider()) as started:
        yield started


@pytest.fixture(scope="session")
def app_server(tmp_path_factory, provider):
    """One server that has `provider`'s users, the key KEY, and no rate limits."""
    unlimited = ("--create-rate", "0", "--join-rate", "0", "--lookup-rate", "0")
    started = Server(tmp_path_factory.mktemp("server"), *provider.flags, "--api-key", KEY, *unlimited).start()
    yield started
    started.stop()


@pytest.fixture
def start_server(tmp_path_factory):
    """Starts servers with the given flags, and stops them after the test."""
    started = []

    def start(*flags, env=None):
        started.append(Server(tmp_path_factory.mktemp("server"), *flags, env=env))
        return started[-1].start()

    yield start
    for each in started:
        each.stop()


@pytest.fixture
def redis_server(tmp_path_factory):
    started = RedisServer(tmp_path_factory.mktemp("redis")).start()
    yield started
    started.kill()
