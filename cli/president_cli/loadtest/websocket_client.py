"""The two WebSocket transports. Games are set up over REST."""

import json
from collections.abc import AsyncIterator
from contextlib import suppress

from google.protobuf.json_format import MessageToJson
from google.protobuf.message import DecodeError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from president.v1.game_service_pb2 import PlayGameRequest, PlayGameResponse, TurnMove, WatchGameRequest
from president.v1.moves_pb2 import Move
from president_cli.loadtest import json_messages
from president_cli.loadtest.client import Update, update_from
from president_cli.loadtest.http_connection import tls_context
from president_cli.loadtest.rest_client import RestClient
from president_client import PresidentError, Unavailable


class WebSocketClient(RestClient):
    """Moves and watches on one WebSocket, in binary."""

    _subprotocols: tuple[Subprotocol, ...] | None = (Subprotocol("president.v1.proto"),)
    _socket: ClientConnection | None = None

    async def watch(self, token: str, request: WatchGameRequest) -> AsyncIterator[Update]:
        address = self._address
        try:
            self._socket = await connect(
                f"{'wss' if address.tls else 'ws'}://{address.authority}{address.path}/v1/games/{request.game_id}:play",
                ssl=tls_context() if address.tls else None,
                subprotocols=self._subprotocols,
                compression=None,
                max_size=None,
                open_timeout=None,
                ping_interval=None,
                proxy=None,
            )
        except InvalidStatus as error:
            raise json_messages.refusal(error.response.status_code, bytes(error.response.body)) from None
        except (OSError, WebSocketException) as error:
            raise Unavailable("UNAVAILABLE", str(error)) from None
        await self._send(self._opening(PlayGameRequest(token=token, watch=request)))
        return self._updates(self._socket)

    async def move(self, game_id: str, token: str, turn: int, move: Move) -> None:
        await self._send(self._move(turn, move))

    def stop_watching(self) -> None:
        if self._socket is not None:
            self._socket.transport.abort()

    async def _send(self, message: bytes | str) -> None:
        # A write fails only once the socket is closed, and its reader reports why.
        with suppress(ConnectionClosed):
            if self._socket is not None:
                await self._socket.send(message)

    async def _updates(self, socket: ClientConnection) -> AsyncIterator[Update]:
        try:
            while update := self._read(await socket.recv(decode=False)):
                yield update
        except ConnectionClosed:
            raise Unavailable("UNAVAILABLE", "the server closed the connection") from None
        except (DecodeError, *json_messages.FAULTS) as error:
            raise json_messages.malformed(error) from None

    def _opening(self, request: PlayGameRequest) -> bytes | str:
        return request.SerializeToString()

    def _move(self, turn: int, move: Move) -> bytes | str:
        return PlayGameRequest(move=TurnMove(turn_number=turn, move=move)).SerializeToString()

    def _read(self, data: bytes) -> Update | None:
        """None at the end of the game."""
        message = PlayGameResponse.FromString(data)
        if message.end.code:
            raise PresidentError.from_status(message.end)
        return None if message.HasField("end") else update_from(message)


class JsonWebSocketClient(WebSocketClient):
    _subprotocols = None

    def _opening(self, request: PlayGameRequest) -> str:
        return MessageToJson(request, indent=None)

    def _move(self, turn: int, move: Move) -> str:
        return json.dumps({"move": json_messages.turn_move(turn, move)})

    def _read(self, data: bytes) -> Update | None:
        message = json.loads(data)
        status = message.get("end") or message.get("moveStatus", {}).get("status")
        if status and status["code"]:
            raise json_messages.error_from(status)
        return None if "end" in message else json_messages.update_from(message)
