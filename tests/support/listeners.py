"""Streams that are read in the background, on each transport that carries presence and signals."""

import json
import queue
import socket
import struct
import threading
from contextlib import suppress

from google.protobuf.json_format import MessageToDict, Parse

from president.v1 import game_service_pb2 as pb
from president_client import PresidentError
from tests.support.api import bearer, frames, route, typed_errors
from tests.support.processes import wait_until
from tests.support.tables import request_id
from tests.support.wire import Transport

TRANSPORTS = ("sse", "grpc", "play", "connect")


class Listener:
    """It never reconnects. `updates` has what came, and `frames` the same as SSE sent it."""

    def __init__(self, replica, game_id, token="", transport="grpc", **fields):
        self.updates, self.frames, self.error = [], [], None
        request = pb.WatchGameRequest(game_id=game_id, **{"include_signals": True} | fields)
        stream = getattr(self, f"_open_{transport}")(replica, request, bearer(token))
        self._thread = threading.Thread(target=self._read, args=[stream], daemon=True)
        self._thread.start()
        if request.include_signals:
            self.wait(lambda: self.presences)

    @property
    def presences(self):
        return [list(update.presence.connected) for update in self.updates if update.HasField("presence")]

    @property
    def signals(self):
        signals = (update.signal for update in self.updates if update.HasField("signal"))
        return [(signal.player, signal.kind, signal.text) for signal in signals]

    @property
    def events(self):
        return [event for update in self.updates for event in update.events]

    def wait(self, condition, **options):
        wait_until(lambda: not self._thread.is_alive() or condition(), **options)
        assert condition(), self.error
        return self

    def sees(self, *players, **options):
        """Waits until just these are connected."""
        return self.wait(lambda: self.presences[-1] == list(players), **options)

    def since(self, *players):
        """Each presence after the first with just these connected."""
        return self.presences[self.presences.index(list(players)) + 1 :]

    def ending(self):
        wait_until(lambda: not self._thread.is_alive())
        return self.error

    def send(self, **message):
        self._outbox.put(pb.PlayGameRequest(**message))

    def _read(self, stream):
        try:
            with typed_errors():
                for update in stream:
                    self.updates.append(update)
        except (PresidentError, AssertionError) as error:  # `typed_errors` does not expect a cancelled call.
            self.error = error

    def _open_grpc(self, replica, request, headers):
        stream = replica.rpc.games.WatchGame(request, metadata=headers)
        self.close = stream.cancel
        return stream

    def _open_play(self, replica, request, headers):
        self._outbox = queue.SimpleQueue()
        self.send(watch=request)
        stream = replica.rpc.games.PlayGame(iter(self._outbox.get, None), metadata=headers)
        stream.add_done_callback(lambda _: self._outbox.put(None))
        self.close = stream.cancel
        return stream

    def _open_sse(self, replica, request, headers):
        verb, path, options = route("WatchGame", MessageToDict(request))
        http = replica.rest.http
        return self._sse_updates(self._send(http, http.build_request(verb, path, headers=headers, **options)))

    def _open_connect(self, replica, request, headers):
        http = replica.rest.http
        built = Transport("connect", "proto").build(http, "WatchGame", request.SerializeToString(), headers)
        return _connect_updates(self._send(http, built))

    def _send(self, http, request):
        response = http.send(request, stream=True)
        connection = response.extensions["network_stream"].get_extra_info("socket")

        def close():
            with suppress(OSError):
                if self._thread.is_alive():
                    connection.shutdown(socket.SHUT_RDWR)

        self.close = close
        return response

    def _sse_updates(self, response):
        for frame in frames(response):
            assert frame.get("event") != "status", json.loads(frame["data"])
            self.frames.append(frame)
            yield Parse(frame["data"], pb.WatchGameResponse())


def _connect_updates(response):
    unread = b""
    for chunk in response.iter_bytes():
        unread += chunk
        while len(unread) >= 5 and len(unread) >= (end := 5 + struct.unpack_from(">I", unread, 1)[0]):
            if not unread[0]:
                yield pb.WatchGameResponse.FromString(unread[5:end])
            unread = unread[end:]


class Listeners(list):
    """Opens streams, and closes them all when it is closed."""

    def __call__(self, replica, table, who="", transport="grpc", **fields):
        """`who` is a token, or a player's number."""
        self.append(Listener(replica, table.id, table.tokens.get(who, who), transport, **fields))
        return self[-1]

    def close(self):
        for listener in self:
            listener.close()


def flush(table, player, *listeners):
    """Sends a signal, and waits until each has it. By then they have whatever was published before it."""
    mark = request_id()
    table.call("SendSignal", player, kind="mark", text=mark)
    for listener in listeners:
        listener.wait(lambda: any(text == mark for _, _, text in listener.signals))  # noqa: B023
