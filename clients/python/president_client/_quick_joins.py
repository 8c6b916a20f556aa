"""QuickJoin for asyncio, which gives up the seat if it is cancelled: its caller has no id with which to leave."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeAlias

from president.v1.game_service_pb2 import QuickJoinResponse
from president_client._errors import PresidentError

Leave: TypeAlias = Callable[[QuickJoinResponse], Awaitable[object]]


class QuickJoins:
    """One connection's calls. A person who asks twice gets the same seat, so cancelling one must spare the other."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._running: set[asyncio.Task[QuickJoinResponse]] = set()
        self._giving_up: set[asyncio.Task[None]] = set()
        self._given = ""
        """The token of the last seat that a caller was given."""

    async def join(self, ask: Callable[[], Coroutine[Any, Any, QuickJoinResponse]], leave: Leave) -> QuickJoinResponse:
        await self.settled()
        self._running.add(asked := asyncio.create_task(ask()))
        try:
            joined = await asyncio.shield(asked)
        except asyncio.CancelledError:
            self._giving_up.add(task := asyncio.create_task(self._give_up(asked, leave)))
            task.add_done_callback(self._giving_up.remove)
            raise
        finally:
            self._running.remove(asked)
        self._given = joined.credential.token
        return joined

    async def settled(self) -> None:
        """Waits until the cancelled calls have given up their seats, or have run out of time."""
        if self._giving_up:
            await asyncio.wait(self._giving_up)

    async def _give_up(self, asked: asyncio.Task[QuickJoinResponse], leave: Leave) -> None:
        with suppress(PresidentError, TimeoutError):
            async with asyncio.timeout(self._timeout):
                joined = await asked
                await asyncio.gather(*map(asyncio.shield, self._running), return_exceptions=True)
                game, credential = joined.game, joined.credential
                # A person who asks while they play is given that game, which this call did not start.
                was_playing = game.turn.number > 1 and game.players[credential.player - 1].person_id
                if not was_playing and credential.token not in ("", self._given):
                    await leave(joined)
