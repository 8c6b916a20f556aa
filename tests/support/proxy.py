"""A TCP proxy on loopback that fails when a test says so."""

import socket
import struct
import threading
import time
from collections import Counter
from contextlib import suppress


class Proxy:
    def __init__(self, target_port):
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self.connections = []
        self.replies_to_lose = Counter()
        """By bytes that the request holds. The request gets through, and its connection is cut when the reply comes."""
        self.requests_to_hang = set()
        """The same, for one request each, but the connection stays open and nothing more comes back on it."""
        self.requests_to_hold = set()
        """The same, but the request itself waits here, until the test sets the event that it then finds in `held`."""
        self.held = []
        self.lost_replies = []
        self.latency = 0
        """Seconds added to each reply."""
        self.replication_lag = 0
        """The same, but only for what a Redis primary sends to its replicas."""
        self.requests = []
        """All that clients have sent, in the pieces in which it came."""
        self._doomed, self._muted, self._replicas = set(), set(), set()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Resets every connection that is open now."""
        for connection in list(self.connections):
            _reset(*connection)

    def silence(self):
        """Every connection that is open now stays open, but carries nothing more."""
        self._muted.update(*self.connections)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _reset(self._listener)
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                try:
                    server = socket.create_connection(self._target)
                except OSError:
                    client.close()
                    continue
                self.connections.append((client, server))
                for ends in (client, server, True), (server, client, False):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink, is_request):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while data := source.recv(1 << 20):
                if is_request:
                    self.requests.append(data)
                    if b"PSYNC" in data:
                        self._replicas.add(source)
                else:
                    time.sleep(self.replication_lag if sink in self._replicas else self.latency)
                if sink in self._doomed:
                    self.lost_replies.append(data)
                    return _reset(source, sink)
                for marker in [marker for marker in +self.replies_to_lose if marker in data]:
                    self.replies_to_lose[marker] -= 1
                    self._doomed.add(source)
                for marker in [marker for marker in list(self.requests_to_hang) if marker in data]:
                    self.requests_to_hang.discard(marker)
                    self._muted.add(source)
                for marker in [marker for marker in list(self.requests_to_hold) if marker in data]:
                    self.requests_to_hold.discard(marker)
                    self.held.append(released := threading.Event())
                    released.wait()
                if sink not in self._muted:
                    sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
        return source.close()


def _reset(*ends):
    for end in ends:
        with suppress(OSError):
            end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            end.shutdown(socket.SHUT_RD)  # Wakes the thread that reads it.
        end.close()
