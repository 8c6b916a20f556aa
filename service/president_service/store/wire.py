"""Reads Redis's replies straight from a socket. The client library's streams cost a tenth of a move's CPU."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeAlias, cast

import hiredis
from redis._parsers import BaseParser
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import InvalidResponse

OnReply: TypeAlias = Callable[[Any], None]
OnLost: TypeAlias = Callable[[Exception], None]


class Wire(asyncio.Protocol):
    """An error reply reaches `on_reply` as an exception. After `close` or `on_lost`, neither is called again."""

    @staticmethod
    async def open(connection: AbstractConnection, on_reply: OnReply, on_lost: OnLost) -> "Wire":
        """The library finds the server, starts TLS and logs in. Then this takes over its socket."""
        try:
            await connection.connect()  # type: ignore[no-untyped-call]
            return Wire(connection, on_reply, on_lost)
        except BaseException:
            await connection.disconnect(nowait=True)
            raise

    def __init__(self, connection: AbstractConnection, on_reply: OnReply, on_lost: OnLost) -> None:
        self._connection = connection  # The library closes a connection that is garbage.
        self._on_reply = on_reply
        self._on_lost = on_lost
        self._is_closed = False
        self._replies = hiredis.Reader(protocolError=InvalidResponse, replyError=BaseParser.parse_error)
        if not connection._writer or connection._writer.is_closing():
            raise _closed()
        self._transport = cast(asyncio.Transport, connection._writer.transport)
        self._transport.set_protocol(self)

    def write(self, commands: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(commands)

    def close(self) -> None:
        self._is_closed = True
        self._transport.abort()

    def data_received(self, data: bytes) -> None:
        self._replies.feed(data)
        while not self._is_closed and (reply := self._replies.gets()) is not False:
            self._on_reply(reply)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._on_lost(RedisConnectionError(str(exc)) if exc else _closed())


def _closed() -> RedisConnectionError:
    return RedisConnectionError("the connection was closed")
