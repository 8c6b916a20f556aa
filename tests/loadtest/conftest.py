import socket
import threading
from contextlib import suppress

import pytest

from president_cli.address import Address


class Relay:
    """Stands between the players and a server, to count their connections and to cut them."""

    def __init__(self, target):
        self._target = target
        self._door = socket.create_server(("127.0.0.1", 0))
        self.address = Address("127.0.0.1", self._door.getsockname()[1])
        self.connections = []
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def close(self):
        with suppress(OSError):
            self._door.shutdown(socket.SHUT_RDWR)
        self._door.close()
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                player, _ = self._door.accept()
                server = socket.create_connection((self._target.host, self._target.port))
                self.connections.append(player)
                for ends in (player, server), (server, player):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
        source.close()


@pytest.fixture(params=["stream", "unary", "rest"])
def transport(request):
    return request.param


@pytest.fixture
def address(server, transport):
    return Address.parse(server.http_url if transport == "rest" else server.grpc_address, default_port=0)


@pytest.fixture
def relay(address):
    relay = Relay(address)
    yield relay
    relay.close()
