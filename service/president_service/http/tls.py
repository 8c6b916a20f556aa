"""A connection over TLS."""

import ssl
from contextlib import suppress
from typing import Any, Final

from president_service.http.connection import Connection

_RECORD_BYTES: Final = 16 * 1024


class TlsConnection(Connection):
    """Does its own TLS. The event loop's would hide a connection from every limit until its handshake was done."""

    def __init__(self, context: ssl.SSLContext, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        self._has_shaken_hands = False

    def data_received(self, data: bytes) -> None:
        if not self.session:
            super().data_received(data)
            return
        plain, has_ended = bytearray(), False
        try:
            # In slices, so that the incoming buffer stays small.
            for start in range(0, len(data), _RECORD_BYTES):
                self._incoming.write(data[start : start + _RECORD_BYTES])
                self._decrypt_into(plain)
        except ssl.SSLError:
            has_ended = True
        self._flush()
        if plain:
            super().data_received(bytes(plain))
        if has_ended:
            self.eof_received()

    def write(self, data: bytes) -> None:
        if not self._has_shaken_hands:
            return
        records = []
        with suppress(ssl.SSLError):  # Either side has ended the connection.
            # In slices, since the outgoing buffer grows to the largest write, and never shrinks.
            for start in range(0, len(data), _RECORD_BYTES):
                self._tls.write(data[start : start + _RECORD_BYTES])
                records.append(self._outgoing.read())
        super().write(b"".join(records))

    def close(self) -> None:
        # This writes our `close_notify`, and then raises because the client's has not come.
        with suppress(ssl.SSLError):
            self._tls.unwrap()
        self._flush()
        super().close()

    def _decrypt_into(self, plain: bytearray) -> None:
        """Raises SSLError if the client has ended the connection, or broken the protocol."""
        with suppress(ssl.SSLWantReadError):
            if not self._has_shaken_hands:
                self._tls.do_handshake()
                self._has_shaken_hands = True
            while record := self._tls.read(_RECORD_BYTES):
                plain += record
            raise ssl.SSLZeroReturnError

    def _flush(self) -> None:
        if self._outgoing.pending:
            super().write(self._outgoing.read())
