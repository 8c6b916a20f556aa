"""One connection to one Redis server."""

import asyncio
import ssl
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias, cast

import hiredis

Argument: TypeAlias = bytes | str | int
OnReply: TypeAlias = Callable[[Any], None]
OnLost: TypeAlias = Callable[[Exception], None]


class RedisError(Exception):
    """An error reply. Every other failure of Redis is an OSError."""

    @property
    def code(self) -> str:
        """The reply's first word, such as NOPERM."""
        return str(self).partition(" ")[0]


class Endpoint(NamedTuple):
    host: str
    """With no port, the path of a Unix socket."""
    port: int = 0


@dataclass(frozen=True)
class Login:
    """How to open a connection. The fields are named as a Redis URL's options are."""

    username: str = ""
    password: str = field(default="", repr=False)
    db: int = 0
    client_name: str = ""
    uses_tls: bool = False
    ssl_ca_certs: str = ""
    ssl_certfile: str = ""
    ssl_keyfile: str = ""
    ssl_check_hostname: bool = True
    ssl_cert_reqs: ssl.VerifyMode = ssl.CERT_REQUIRED

    def commands(self) -> Iterator[tuple[Argument, ...]]:
        if self.username or self.password:
            yield ("AUTH", self.username, self.password) if self.username else ("AUTH", self.password)
        if self.client_name:
            yield "CLIENT", "SETNAME", self.client_name
        if self.db:
            yield "SELECT", self.db

    def tls(self) -> ssl.SSLContext | None:
        """Reads the files each time, so that a renewed certificate needs no restart."""
        if not self.uses_tls:
            return None
        if self.ssl_ca_certs:
            self._context.load_verify_locations(self.ssl_ca_certs)
        if self.ssl_certfile:
            self._context.load_cert_chain(self.ssl_certfile, self.ssl_keyfile or None)
        return self._context

    @cached_property
    def _context(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        context.check_hostname = self.ssl_check_hostname and self.ssl_cert_reqs != ssl.CERT_NONE
        context.verify_mode = self.ssl_cert_reqs
        # From Python 3.13 this is on, and refuses the certificates of Google Cloud's Redis, which lack an extension.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        return context


class Wire(asyncio.Protocol):
    """An error reply reaches `on_reply` as a RedisError. After `close` or `on_lost`, neither is called again."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._login_replies = asyncio.Queue[Any]()
        self._on_reply: OnReply = self._login_replies.put_nowait
        self._on_lost: OnLost = self._login_replies.put_nowait
        self._is_closed = False
        self._replies = hiredis.Reader(replyError=RedisError)

    async def open(self, login: Login, on_reply: OnReply, on_lost: OnLost) -> None:
        loop = asyncio.get_running_loop()
        if self.endpoint.port:
            await loop.create_connection(lambda: self, *self.endpoint, ssl=login.tls())
        else:
            await loop.create_unix_connection(lambda: self, self.endpoint.host)
        try:
            for command in login.commands():
                self.write(packed(*command))
                if isinstance(reply := await self._login_replies.get(), Exception):
                    raise reply
            if self._is_closed:
                raise ConnectionError("the connection was closed")
        except BaseException:
            self.close()
            raise
        self._on_reply, self._on_lost = on_reply, on_lost

    def write(self, commands: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(commands)

    def close(self) -> None:
        self._is_closed = True
        self._transport.abort()

    def fail(self, cause: str) -> None:
        if not self._is_closed:
            self.close()
            self._on_lost(ConnectionError(cause))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._replies.feed(data)
        try:
            while not self._is_closed and (reply := self._replies.gets()) is not False:
                self._on_reply(reply)
        except hiredis.ProtocolError:
            self.fail("what answers at that address is not Redis")

    def connection_lost(self, exc: Exception | None) -> None:
        self.fail(str(exc or "the connection was closed"))


def packed(*command: Argument) -> bytes:
    return hiredis.pack_command(command)  # type: ignore[arg-type,no-any-return]
