"""A network that can be made to fail, between two processes on loopback."""

import selectors
import socket
import struct
import threading
from contextlib import suppress

from president_service.store.games import _COMMIT

_RESET_ON_CLOSE = struct.pack("ii", 1, 0)


class Wire:
    """Passes bytes between its own port and `target_port`."""

    def __init__(self, target_port):
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}"
        self.commit_replies_to_lose = 0
        self.lost_replies = []
        self._generation = 0
        self._silenced = -1
        self._is_closed = False
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Resets every connection that is open now."""
        self._generation += 1

    def silence(self):
        """Every connection that is open now stays open, but carries nothing more."""
        self._silenced = self._generation
        self._generation += 1

    def kill(self):
        self._is_closed = True
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=(self._listener.accept()[0],), daemon=True).start()

    def _carry(self, client):
        born = self._generation
        loses_reply = False
        with suppress(OSError), client, socket.create_connection(self._target) as server:
            selector = selectors.PollSelector()
            for end in (client, server):
                end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                selector.register(end, selectors.EVENT_READ)
            while not self._is_closed and (born == self._generation or born <= self._silenced):
                for key, _ in selector.select(0.05):
                    if not (data := key.fileobj.recv(1 << 20)):
                        return
                    if born <= self._silenced:
                        continue
                    if key.fileobj is client:
                        if self.commit_replies_to_lose > 0 and _COMMIT._sha.encode() in data:
                            self.commit_replies_to_lose -= 1
                            loses_reply = True
                        server.sendall(data)
                    elif loses_reply:
                        self.lost_replies.append(data)
                        return
                    else:
                        client.sendall(data)
