"""What one client can take of the proxy. It has TLS here, as it would on the internet."""

import operator
import socket
import time
from contextlib import ExitStack

import grpc
import pytest

from president.v1 import game_service_pb2 as pb
from president_service import limits
from tests.support.api import bearer, frames
from tests.support.processes import wait_until
from tests.support.websocket import opened
from tests.system.deploy.manifests import KEY
from tests.system.deploy.streams import playing
from tests.system.deploy.topology import Topology

pytestmark = pytest.mark.long

HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes.fromhex("000000 04 00 00000000")
STALLS = {
    "no request": b"",
    "half a head": b"GET /v1/presets HTTP/1.1\r\nHost: 127.0.0.1\r\n",
    "half a body": b"POST /v1/games HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 9\r\n\r\n{",
    "half a body that no replica sees": b"POST /metrics HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 9\r\n\r\n{",
    "no second request": b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n",
    "no request over HTTP/2": HTTP2_PREFACE,
}


@pytest.fixture(scope="module")
def shared_topology(tmp_path_factory):
    with Topology(tmp_path_factory.mktemp("compose"), tls=True) as topology:
        yield topology


def stall(proxy, sent):
    context = proxy.tls_context()
    context.set_alpn_protocols(["h2" if sent == HTTP2_PREFACE else "http/1.1"])
    connection = context.wrap_socket(socket.create_connection(("127.0.0.1", proxy.port)), server_hostname="127.0.0.1")
    connection.sendall(sent)
    return connection


def is_closed_by(deadline, connection):
    try:
        while True:
            connection.settimeout(max(0.1, deadline - time.monotonic()))
            if not connection.recv(65536):
                return True
    except OSError as error:
        return not isinstance(error, TimeoutError)


def test_stalled_connections_are_closed_but_quiet_streams_are_not(topology, service, http, created):
    game_id = created.game.game_id
    with ExitStack() as stack:
        _, move = stack.enter_context(playing(service, created))
        over_grpc = service.WatchGame(pb.WatchGameRequest(game_id=game_id), metadata=bearer(KEY), timeout=120)
        stack.callback(over_grpc.cancel)
        over_sse = frames(stack.enter_context(http.stream("GET", f"/v1/games/{game_id}:watch", headers=bearer(KEY))))
        over_socket = stack.enter_context(
            opened(topology.proxy.url, game_id, ssl=topology.proxy.tls_context(), origin=topology.proxy.url)
        )
        over_socket.send(token=KEY, watch={})
        assert next(over_grpc).HasField("game")

        stalled = {name: stack.enter_context(stall(topology.proxy, sent)) for name, sent in STALLS.items()}
        stalled["no handshake"] = stack.enter_context(socket.create_connection(("127.0.0.1", topology.proxy.port)))
        deadline = time.monotonic() + 75
        assert [name for name, connection in stalled.items() if not is_closed_by(deadline, connection)] == []

        events = move().events
        assert next(update.events for update in over_grpc if update.events)[-1].sequence == events[-1].sequence
        assert any(frame.get("id", "").startswith(f"{events[-1].sequence}-") for frame in over_sse)
        assert next(update.events for update in over_socket if update.events)[-1].sequence == events[-1].sequence
        over_socket.send(move={"turn_number": 1})
        assert any(update.HasField("move_status") for update in over_socket)


def test_the_proxy_refuses_a_head_beyond_the_limit(http):
    """No replica sees this path, so the answers are the proxy's own."""
    assert http.get("/metrics", headers={"cookie": "a" * (limits.HEAD_BYTES - 1024)}).status_code == 404
    assert http.get("/metrics", headers={"cookie": "a" * (limits.HEAD_BYTES + 16 * 1024)}).status_code == 431


def test_a_call_that_cannot_be_passed_on_takes_no_replica_out_of_use(topology, service):
    def call(metadata=()):
        return service.ListPresets.future(pb.ListPresetsRequest(), metadata=metadata, timeout=60).code()

    def calls_answered():
        return [each.metric("president_calls_total", method="ListPresets") for each in topology.replicas]

    too_large_for_a_replica = [("padding", "a" * 48 * 1024)]
    wait_until(lambda: call(too_large_for_a_replica) is grpc.StatusCode.UNAVAILABLE)
    before = calls_answered()
    assert {call() for _ in range(50)} == {grpc.StatusCode.OK}
    assert all(map(operator.gt, calls_answered(), before))
