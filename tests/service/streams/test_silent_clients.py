"""A client that has gone without closing its stream is cut off, and one that is only quiet or slow is not."""

import json
import sys
import time
from contextlib import closing

import pytest
from websockets.frames import Frame, Opcode
from websockets.protocol import CLIENT, Protocol

from tests.support.listeners import Listeners
from tests.support.processes import wait_until
from tests.support.replicas import BOT, Replica
from tests.support.silence import KINDS, Links
from tests.support.sockets import answer, complaints, connect, limited
from tests.support.tables import people

SILENCE = 3
HANDSHAKE = (
    "GET /v1/games/{}:play HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


@pytest.fixture
def replica(start, shared_redis):
    return start(Replica, *shared_redis(), "--heartbeat=1s", "--max-streams=100", waits={"client_silence": SILENCE})


def watching(replica, table, **watch):
    """A WebSocket that does nothing unless the test does it."""
    connection = connect(replica, HANDSHAKE.format(table.id).encode())
    assert answer(connection)[0] == 101
    connection.sendall(Frame(Opcode.TEXT, json.dumps({"watch": watch}).encode()).serialize(mask=True))
    return connection


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has TCP_USER_TIMEOUT and socket filters")
def test_on_every_transport_a_quiet_player_stays_and_a_silent_one_goes(replica):
    table = replica.create(*people(len(KINDS)))
    with closing(Listeners()) as listen, Links(replica.rest.http, replica.http_port, replica.grpc_port) as links:
        silencers = [links.open(kind, table.id, table.tokens[player]) for player, kind in enumerate(KINDS, 1)]
        spectator = listen(replica, table).sees(*table.tokens)
        time.sleep(2 * SILENCE)
        assert spectator.since(*table.tokens) == []
        for silence in silencers:
            silence()
        spectator.sees(timeout=15)
    assert limited(replica, "client_silence") == 1
    assert not complaints(replica)


def test_a_socket_that_never_reads_is_cut_off_and_a_slow_one_with_a_backlog_is_not(replica):
    table = replica.create(*[BOT] * 4, deal_count=100, bot_delay={}, deal_pause={})
    wait_until(lambda: replica.view(table).sequence > 2500, interval=0.1)
    last = table.call("SetPaused", table.host, paused=True).game.sequence
    client, events, start = Protocol(CLIENT, max_size=None), [], time.monotonic()
    with watching(replica, table), watching(replica, table, after_sequence=0) as slow:
        while len(events) < last:
            data = slow.recv(2048)
            assert data
            client.receive_data(data)
            messages = [json.loads(each.data) for each in client.events_received() if each.opcode is Opcode.TEXT]
            events += [event for message in messages for event in message["events"]]
            slow.sendall(b"".join(client.data_to_send()))
            time.sleep(0.04 if time.monotonic() < start + 2 * SILENCE else 0)
        assert time.monotonic() > start + 2 * SILENCE
        assert limited(replica, "client_silence") == 1
        assert replica.metric("president_open_streams") == 1
