"""The two gRPC transports, through the generated client."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import grpc
from google.protobuf.message import Message

from president.v1 import game_service_pb2 as api
from president.v1.game_service_pb2_grpc import GameServiceStub
from president.v1.moves_pb2 import Move
from president.v1.platform_service_pb2_grpc import PlatformServiceStub
from president_cli.address import Address
from president_cli.loadtest.client import Update, update_from
from president_client import PresidentError

_CHANNEL_OPTIONS = (
    # Without this, all of a process's channels to one address share a single connection.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_http_proxy", 0),
    # gRPC's own retries would keep errors out of the count.
    ("grpc.enable_retries", 0),
    ("grpc.max_reconnect_backoff_ms", 1000),
)


class UnaryClient:
    """Moves with `MakeMove` and watches with `WatchGame`."""

    def __init__(self, address: Address) -> None:
        target = f"dns:///{address.authority}"
        if address.tls:
            self._channel = grpc.aio.secure_channel(target, grpc.ssl_channel_credentials(), _CHANNEL_OPTIONS)
        else:
            self._channel = grpc.aio.insecure_channel(target, _CHANNEL_OPTIONS)
        self._stub = GameServiceStub(self._channel)  # type: ignore[no-untyped-call]
        self._stream: Any = None

    async def call(self, request: Message, token: str) -> Any:
        name = request.DESCRIPTOR.name.removesuffix("Request")
        method = getattr(self._stub, name, None) or getattr(PlatformServiceStub(self._channel), name)  # type: ignore[no-untyped-call]
        try:
            return await method(request, metadata=_bearer(token))
        except grpc.aio.AioRpcError as error:
            raise PresidentError.from_rpc(error) from None

    async def watch(self, token: str, request: api.WatchGameRequest) -> AsyncIterator[Update]:
        self._stream = self._stub.WatchGame(request, metadata=_bearer(token))
        return _updates(self._stream)

    async def move(self, game_id: str, token: str, turn: int, move: Move) -> None:
        await self.call(api.MakeMoveRequest(game_id=game_id, turn_number=turn, move=move), token)

    def stop_watching(self) -> None:
        if self._stream is not None:
            self._stream.cancel()

    async def close(self) -> None:
        await self._channel.close()


class StreamClient(UnaryClient):
    """Moves and watches on one `PlayGame` stream."""

    async def watch(self, token: str, request: api.WatchGameRequest) -> AsyncIterator[Update]:
        self._stream = self._stub.PlayGame(metadata=_bearer(token))
        await self._send(api.PlayGameRequest(watch=request))
        return _updates(self._stream)

    async def move(self, game_id: str, token: str, turn: int, move: Move) -> None:
        await self._send(api.PlayGameRequest(move=api.TurnMove(turn_number=turn, move=move)))

    async def _send(self, request: api.PlayGameRequest) -> None:
        # A write fails only once the stream is over, and its reader reports why.
        with suppress(asyncio.InvalidStateError, grpc.aio.AioRpcError):
            await self._stream.write(request)


def _bearer(token: str) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {token}"),) if token else ()


async def _updates(stream: AsyncIterator[api.WatchGameResponse | api.PlayGameResponse]) -> AsyncIterator[Update]:
    try:
        async for message in stream:
            yield update_from(message)
    except grpc.aio.AioRpcError as error:
        raise PresidentError.from_rpc(error) from None
