"""A TCP proxy on loopback that loses replies and cuts connections when a test says so."""

import contextlib
import socket
import threading


class LossyProxy:
    def __init__(self, target_port):
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._muted = set()
        self._markers = set()
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def lose_first_reply_to(self, marker):
        """The first request that holds `marker` gets through, and nothing comes back on its connection."""
        self._markers.add(marker)

    def cut_connections(self):
        for end in list(self._sockets):
            _hang_up(end)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for end in [self._listener, *self._sockets]:
            _hang_up(end)
            end.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                try:
                    server = socket.create_connection(self._target)
                except ConnectionError:
                    client.close()
                    continue
                self._sockets += [client, server]
                for source, sink in (client, server), (server, client):
                    source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    threading.Thread(target=self._relay, args=(source, sink), daemon=True).start()

    def _relay(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if found := {marker for marker in list(self._markers) if marker in data}:
                    self._markers -= found
                    self._muted.add(source)
                if sink not in self._muted:
                    sink.sendall(data)
        _hang_up(sink)


def _hang_up(end):
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
