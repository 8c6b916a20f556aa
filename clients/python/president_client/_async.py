"""The client and the session for asyncio."""

import asyncio
import inspect
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, Self

import grpc
from google.protobuf.message import Message

from president.v1.game_pb2 import Game
from president.v1.game_service_pb2 import GetGameResponse, WatchGameRequest, WatchGameResponse
from president.v1.moves_pb2 import Move
from president_client._client import BaseClient, Token, bearer, is_jwt
from president_client._errors import PresidentError
from president_client._session import BaseSession, Update


class AsyncClient(BaseClient):
    """A `Client` whose calls are awaited. Create it in the event loop that uses it. Its `token` may be async."""

    _grpc = grpc.aio

    async def send(self, request: Message) -> Any:
        """Makes the call that a ready-made request is for, and returns its response."""
        attempt, retries = self._prepare(request), self._retries()
        while True:
            try:
                return await attempt(await self._current_token())
            except grpc.RpcError as error:
                await asyncio.sleep(retries.pause_after(PresidentError.from_rpc(error)))

    def session(
        self,
        game_id: str,
        token: Token | None = None,
        *,
        after_sequence: int | None = None,
        include_signals: bool = False,
    ) -> "AsyncSession":
        """Returns a session for a game, with `token` or else this client's.

        `after_sequence=0` gives all events. `include_signals` adds updates for presence and signals.
        """
        return AsyncSession(self.with_options(token=token), game_id, after_sequence, include_signals=include_signals)

    async def close(self) -> None:
        """Closes the connection, and cancels the calls and sessions that are still running."""
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _current_token(self) -> object:
        token = self._token() if callable(self._token) else self._token
        return await token if inspect.isawaitable(token) else token

    async def _watch(self, request: WatchGameRequest) -> AsyncGenerator[WatchGameResponse, None]:
        stream = self._methods["WatchGame"](request, metadata=bearer(await self._current_token()))
        try:
            while (message := await asyncio.wait_for(stream.read(), self._silence)) is not grpc.aio.EOF:
                yield message
        except TimeoutError:
            none = grpc.aio.Metadata()
            raise grpc.aio.AioRpcError(grpc.StatusCode.CANCELLED, none, none, "the stream has gone silent") from None
        finally:
            stream.cancel()


class AsyncSession(BaseSession[AsyncClient]):
    """A `Session` for `async for`, from `AsyncClient.session`."""

    async def __aiter__(self) -> AsyncGenerator[Update, None]:
        retries = self._client._retries()
        while True:
            if update := self._connect(await self._fetch()):
                yield update
            try:
                async with aclosing(self._client._watch(self._watch_request())) as messages:
                    async for message in messages:
                        retries = self._client._retries()
                        if not self._take(message):
                            self._adopt((await self._fetch()).game)
                        if update := self._report(message):
                            yield update
                return
            except grpc.RpcError as error:
                await asyncio.sleep(retries.pause_after(PresidentError.from_rpc(error)))

    async def move(self, move: Move, turn_number: int | None = None) -> Game:
        """Answers `turn_number`, or else the view's turn, and returns the new view. Raises as `Session.move` does."""
        turn = turn_number or self.game.turn.number
        return self._adopt((await self._client.make_move(game_id=self.game.game_id, turn_number=turn, move=move)).game)

    async def send_signal(self, kind: str, text: str = "") -> None:
        """Sends an emote or a line of chat. Raises as `Session.send_signal` does."""
        await self._client._for_signals().send_signal(game_id=self.game.game_id, kind=kind, text=text)

    async def rematch(self) -> "AsyncSession":
        """Asks to play again, and returns the session of the next game. Raises `Conflict` if this one is not over."""
        rematch = await self._client.rematch(game_id=self.game.game_id)
        token = None if is_jwt(await self._client._current_token()) else rematch.credential.token
        return self._client.session(rematch.game.game_id, token, include_signals=self._include_signals)

    async def follow_rematch(self) -> "AsyncSession":
        """Waits until a player asks for a rematch, and returns its session."""
        while not self._adopt((await self._fetch()).game).next_game_id:
            await self._client.list_events(
                game_id=self.game.game_id, after_sequence=self.game.sequence, wait={"seconds": 25}
            )
        if self.game.you.player:
            return await self.rematch()
        return self._client.session(self.game.next_game_id, include_signals=self._include_signals)

    async def _fetch(self) -> GetGameResponse:
        return await self._client.get_game(game_id=self.game.game_id)
