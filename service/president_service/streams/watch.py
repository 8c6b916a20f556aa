"""One viewer's stream of one game, with no gap and no repeat.

The log in Redis is the source of truth. A commit from the inbox is forwarded directly only if its parent is the last
commit sent; in every other case the stream reads the log.
"""

import asyncio
import random
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import closing, nullcontext
from functools import partial
from typing import Final

from president.v1.game_service_pb2 import WatchGameRequest, WatchGameResponse
from president_service import limits
from president_service.auth.caller import Caller
from president_service.auth.permissions import Role, admit
from president_service.auth.shares import Share
from president_service.convert.events import add_events, last_sequence
from president_service.errors import ApiError, Fault, StoreUnavailable
from president_service.game.stored import StoredGame
from president_service.game.views import game_view
from president_service.runtime.games import Games
from president_service.schema.store_pb2 import Commit
from president_service.streams.broadcast import Broadcast, Outlet, Update, encoded
from president_service.streams.hub import Hub
from president_service.streams.inbox import HeartbeatTimer, Inbox, holder_of
from president_service.streams.rooms import Rooms, Visit

_FAR_BEHIND: Final = 32
"""Events. A stream that lacks more waits its turn to read them."""
_PAGE_COMMITS: Final = 64
"""Keeps a page of ordinary moves, as JSON, within the 64 KiB that Godot takes in one message."""
_DELIVERY_SECONDS: Final = 0.25


def heartbeat_from(games: Games) -> Update:
    return encoded(WatchGameResponse(heartbeat=True, server_time=games.server_time()))


class Watch:
    def __init__(
        self,
        games: Games,
        game: StoredGame,
        caller: Caller,
        share: Share,
        request: WatchGameRequest,
        outlet: Outlet | None,
    ) -> None:
        self._games = games
        self._outlet = outlet
        self.game_id = game.game_id
        self._caller = caller
        self._share = share
        self._viewer = admit(Role.VIEWER, game, caller)
        self._include_game = request.include_game
        self._include_signals = request.include_signals
        self._opening: AsyncIterator[Update | None] = self._open(game, request.HasField("after_sequence"))
        self._inbox = Inbox(holder_of(self._viewer, caller))
        self._injected: tuple[Update, asyncio.Future[None]] | None = None
        # The client's position. A cursor gives a sequence but no commit id, so the id is unknown at first.
        self._sequence = request.after_sequence
        self._commit_id = b""
        self._is_over = False
        self._shown: StoredGame | None = None
        """With `include_game`, the game that the last view was made from."""
        self._owes_view = False
        self._owes_time = True

    async def updates(self, hub: Hub, rooms: Rooms, heartbeat: float) -> AsyncGenerator[Update | None, None]:
        """The first item is None if the stream is open but has nothing to send yet."""
        inbox = self._inbox
        with (
            hub.listen(self.game_id, inbox, self._share),
            closing(HeartbeatTimer(inbox, heartbeat)) as timer,
            closing(Visit(rooms, self.game_id, self._include_signals, inbox.wake)) as visit,
        ):
            if self._outlet and not self._include_game:
                inbox.shortcut = partial(self._send_at_once, self._outlet, timer)
            async for update in self._opening:
                yield update
            while not self._is_over:
                if inbox.error:
                    raise inbox.error
                if self._injected:
                    (injected, sent), self._injected = self._injected, None
                    yield injected
                    sent.set_result(None)
                elif inbox.broadcasts:
                    if update := self._forward(inbox.broadcasts.pop(0)):
                        timer.reset()
                        yield update
                elif timer.is_due:
                    # Pub/sub can lose a commit silently, so each heartbeat also checks the log.
                    inbox.is_behind = True
                    timer.reset()
                    yield heartbeat_from(self._games)
                elif inbox.is_behind:
                    async for update in self._try_to_catch_up(visit):
                        timer.reset()
                        yield update
                elif update := visit.next_update():
                    yield update
                else:
                    await inbox.wait()

    async def inject(self, update: Update) -> None:
        """Sends a message between the game's updates, and waits until it is sent. Only one task may call it at once."""
        sent = asyncio.get_running_loop().create_future()
        self._injected = (update, sent)
        self._inbox.wake()
        await asyncio.shield(sent)

    def fail(self, error: Exception) -> None:
        self._inbox.fail(error)

    async def _open(self, game: StoredGame, has_cursor: bool) -> AsyncIterator[Update | None]:
        if not has_cursor:
            yield self._jump_to(game)
        elif self._sequence != game.sequence:
            async for update in self._catch_up(game, in_pages=True):
                yield update
        elif game.is_over:
            self._is_over = True
        else:
            view = self._jump_to(game)
            self._owes_time = not self._include_game
            yield view if self._include_game else None

    def _send_at_once(self, outlet: Outlet, timer: HeartbeatTimer, broadcast: Broadcast) -> bool:
        if outlet.is_writable() and broadcast.is_ordinary and (update := self._forward(broadcast)):
            timer.reset()
            outlet.send(update)
            return True
        return False

    def _forward(self, broadcast: Broadcast) -> Update | None:
        if broadcast.follows == self._commit_id:
            if not self._include_game:
                self._sequence, self._commit_id = broadcast.last_sequence, broadcast.id
                self._is_over = broadcast.ends_game
                return broadcast.update_for(self._viewer.audience)
            commit = broadcast.commit
            if commit.removes_game and self._shown:
                return self._advance([commit], self._shown.removed_by(commit))
            game = self._games.cached(self.game_id)
            if game and game.snapshot.commit_id == commit.id:
                return self._advance([commit], game)
        self._inbox.is_behind = True
        return None

    async def _try_to_catch_up(self, visit: Visit) -> AsyncIterator[Update]:
        self._inbox.is_behind = False
        try:
            game = await self._games.load(self.game_id)
            self._viewer = admit(Role.VIEWER, game, self._caller)
            self._inbox.holder = holder_of(self._viewer, self._caller)
            visit.follow_seats(game, self._viewer.player)
            async for update in self._catch_up(game, in_pages=False):
                yield update
        except StoreUnavailable:
            # Stay open through an outage: a new stream has no commit id, so it could not detect a failover's rollback.
            self._inbox.is_behind = True
            await asyncio.sleep(random.uniform(0.25, 1))
        except ApiError as error:
            if error.reason is not Fault.GAME_NOT_FOUND:
                raise
            # The commit that removed the game is not in any log, but it may still be on its way through pub/sub.
            await asyncio.sleep(_DELIVERY_SECONDS)
            if not self._inbox.broadcasts:
                raise

    async def _catch_up(self, game: StoredGame, in_pages: bool) -> AsyncIterator[Update]:
        while self._sequence < game.sequence and (updates := await self._read_page(game, in_pages)):
            for update in updates:
                yield update
        if self._commit_id != game.snapshot.commit_id:
            yield self._jump_to(game, reset=True)

    async def _read_page(self, game: StoredGame, as_one: bool) -> list[Update]:
        """Encodes it at once, as a slow client may be long in taking it. Empty if it does not follow what was sent."""
        async with self._share.slow_calls if game.sequence - self._sequence > _FAR_BEHIND else nullcontext():
            commits, size = await self._games.read_log(game.snapshot, self._sequence, _PAGE_COMMITS)
            if size > limits.LARGE_MESSAGE_BYTES:
                await self._share.pace(size=size)
        if self._commit_id and commits[0].parent != self._commit_id:
            return []
        # A user's stream outlives their seat, and events alone cannot give a client a new hand or take the old one.
        self._owes_view |= bool(self._caller.user) and any(commit.changes_seats for commit in commits)
        return [
            self._advance(part, game if part[-1].id == game.snapshot.commit_id else None)
            for part in ([commits] if as_one or self._owes_view else [[commit] for commit in commits])
        ]

    def _advance(self, commits: Sequence[Commit], reached: StoredGame | None = None) -> Update:
        """`reached` is the game after these commits, if they bring the client up to date."""
        update = WatchGameResponse()
        for commit in commits:
            add_events(update, commit, self._viewer.audience, self._sequence)
        self._sequence = last_sequence(commits[-1])
        self._commit_id = commits[-1].id
        if reached:
            self._is_over = reached.is_over
            if self._include_game or self._owes_view:
                self._add_view(update, reached)
        return encoded(update)

    def _jump_to(self, game: StoredGame, reset: bool = False) -> Update:
        self._sequence = game.sequence
        self._commit_id = game.snapshot.commit_id
        self._is_over = game.is_over
        update = WatchGameResponse(reset=reset)
        self._add_view(update, game)
        return encoded(update)

    def _add_view(self, update: WatchGameResponse, game: StoredGame) -> None:
        update.game.CopyFrom(game_view(game, self._viewer))
        if self._owes_time:
            update.server_time.CopyFrom(self._games.server_time())
        self._shown = game if self._include_game else None
        self._owes_view = self._owes_time = False
