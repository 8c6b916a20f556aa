import signal
from contextlib import ExitStack, closing, contextmanager

import pytest

from tests.support.api import Grpc, Rest
from tests.support.identity import KEY, Provider
from tests.support.platform import KEY as PLATFORM_KEY
from tests.support.processes import RedisServer, Server, with_defaults
from tests.support.proxy import Proxy
from tests.support.replicas import Replica
from tests.support.scopes import keys_flags, queues_flags
from tests.support.stores import ClusterNode, Node, Security, form_cluster
from tests.support.tables import request_id
from tests.support.websocket import WebSocket


def pytest_configure():
    """A background job ignores SIGINT, and so would the programs that the tests interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Long files go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.get_closest_marker("long") is None)


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    """Gives the flags for a new key prefix in the one Redis that a worker's tests share. Nothing may disturb it."""
    started = RedisServer(tmp_path_factory.mktemp("redis")).start()
    yield lambda: ("--redis-url", started.url, "--key-prefix", request_id())
    started.kill()


@pytest.fixture(scope="session")
def serving(tmp_path_factory, shared_redis):
    """Runs a server for a `with` block. Unless it is given a Redis, it has a prefix of its own in the shared one."""

    @contextmanager
    def serving(*flags, shares_redis=True, **options):
        redis = shared_redis() if shares_redis and "--redis-url" not in flags else ()
        flags = with_defaults(dict(zip(redis[::2], redis[1::2], strict=True)), flags)
        server = Server(tmp_path_factory.mktemp("server"), *flags, **options)
        try:
            yield server.start()
        finally:
            server.stop()

    return serving


@pytest.fixture(scope="session")
def server(serving):
    """One server in loopback mode, shared by all tests that leave it running."""
    with serving() as started:
        yield started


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
def app_server(serving, provider):
    """One server that has `provider`'s users, the key KEY, and no rate limits."""
    unlimited = ("--create-rate", "0", "--join-rate", "0", "--lookup-rate", "0")
    with serving(*provider.flags, "--api-key", KEY, *unlimited) as started:
        yield started


@pytest.fixture(scope="session")
def app(app_server):
    """A gRPC client of the server that has users."""
    with closing(Grpc(app_server)) as client:
        yield client


@pytest.fixture(scope="session")
def app_rest(app_server):
    with closing(Rest(app_server)) as client:
        yield client


@pytest.fixture
def new_user(provider):
    """Gives the token of a user who has never called before."""
    return lambda: provider.token(request_id())


@pytest.fixture(scope="session")
def platform_server(serving):
    """Has a key, and is public too, so that there are callers of both kinds."""
    flags = ("--api-key", PLATFORM_KEY, "--public", "--lookup-rate", "0", "--create-rate", "0")
    with serving(*flags) as started:
        yield started


@pytest.fixture(scope="session")
def ranked_server(serving, provider, tmp_path_factory):
    """Has `provider`'s users, the key KEY, the keys and queues of `scopes.py`, and no custom games."""
    folder = tmp_path_factory.mktemp("ranked")
    flags = (*keys_flags(folder), *queues_flags(folder), "--no-custom-games", "--log-streams", "--lookup-rate", "0")
    with serving(*provider.flags, "--api-key", KEY, "--join-rate", "0", *flags) as started:
        yield started


@pytest.fixture(scope="session")
def ranked(ranked_server):
    """A gRPC client of the server that has keys with scopes."""
    with closing(Grpc(ranked_server)) as client:
        yield client


@pytest.fixture
def start_server(serving):
    """Starts servers as `serving` does, and stops them after the test."""
    with ExitStack() as stack:
        yield lambda *flags, **options: stack.enter_context(serving(*flags, **options))


@pytest.fixture
def redis_server(tmp_path_factory):
    """For a test that looks into its Redis, or disturbs it."""
    started = RedisServer(tmp_path_factory.mktemp("redis")).start()
    yield started
    started.kill()


@pytest.fixture
def start(tmp_path_factory):
    """Starts a process of the given class in a folder of its own, and kills it after the test."""
    started = []

    def start(kind, *arguments, **options):
        started.append(kind(tmp_path_factory.mktemp(kind.__name__), *arguments, **options))
        return started[-1].start()

    yield start
    for process in reversed(started):
        process.kill()
    for replica in started:
        if isinstance(replica, Replica):
            replica.check_and_close()


@pytest.fixture
def store(start):
    """A Redis that has put on disk whatever it has acknowledged."""
    return start(Node, "--appendfsync", "always")


@pytest.fixture
def proxy(store):
    with Proxy(store.port) as proxy:
        yield proxy


@pytest.fixture
def replica(start, store):
    return start(Replica, "--redis-url", store.url)


@pytest.fixture
def cluster(start):
    return form_cluster([start(ClusterNode, "--appendfsync", "always") for _ in range(3)])


@pytest.fixture(scope="session")
def security(tmp_path_factory):
    return Security(tmp_path_factory.mktemp("tls"))
