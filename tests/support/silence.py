"""Players whose link goes dead with no FIN and no reset, as a phone's does when it loses its signal."""

import ctypes
import socket
import struct
from contextlib import ExitStack, closing
from types import SimpleNamespace

from president.v1.game_service_pb2 import WatchGameRequest
from tests.support.api import Grpc, bearer
from tests.support.proxy import Proxy
from tests.support.websocket import opened
from tests.support.wire import Transport

KINDS = ("websocket", "grpc", "sse", "connect", "grpc-web")
_SO_ATTACH_FILTER = 26
_ACCEPT_NOTHING = ctypes.create_string_buffer(struct.pack("HBBI", 0x06, 0, 0, 0))
"""A BPF program of one instruction: return 0."""


class Links(ExitStack):
    """Opens players' streams, and closes them all on exit. `http` is a client of `http_port`."""

    def __init__(self, http, http_port, grpc_port):
        super().__init__()
        self._http, self._http_port, self._grpc_port = http, http_port, grpc_port

    def open(self, kind, game_id, token):
        """Returns a function that makes the stream's client go silent."""
        if kind == "websocket":
            relay = self.enter_context(Proxy(self._http_port))
            self.enter_context(opened(f"http://{relay.address}", game_id, max_queue=None)).send(token=token, watch={})
            return relay.silence
        if kind == "grpc":
            relay = self.enter_context(Proxy(self._grpc_port))
            client = self.enter_context(closing(Grpc(SimpleNamespace(grpc_address=relay.address))))
            self.enter_context(client.watch(token, game_id=game_id))
            return relay.silence
        # These have no ping, so only TCP can tell, and a relay would acknowledge the packets.
        if kind == "sse":
            request = self._http.build_request("GET", f"/v1/games/{game_id}:watch", headers=bearer(token))
        else:
            watch = WatchGameRequest(game_id=game_id).SerializeToString()
            request = Transport(kind, "proto").build(self._http, "WatchGame", watch, bearer(token))
        response = self.enter_context(closing(self._http.send(request, stream=True)))
        return lambda: drop_packets(response.extensions["network_stream"].get_extra_info("socket"))


def drop_packets(connection):
    """Linux then discards all that comes to this socket, before TCP can acknowledge it."""
    program = struct.pack("HP", 1, ctypes.addressof(_ACCEPT_NOTHING))
    connection.setsockopt(socket.SOL_SOCKET, _SO_ATTACH_FILTER, program)
