"""Where one viewer stands in a game's log, and the updates that move them on, with no gap and no repeat."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Final

from president.v1.game_service_pb2 import WatchGameRequest, WatchGameResponse
from president_service.auth.caller import Caller
from president_service.auth.permissions import Role, admit
from president_service.convert.payloads import events_for
from president_service.convert.spliced import Spliced
from president_service.convert.wire import ShownEvent
from president_service.game.stored import StoredGame
from president_service.game.views import game_view, sight_of
from president_service.limits.meters import Meter
from president_service.runtime.games import Games
from president_service.schema.log import Commit
from president_service.streams.broadcast import Broadcast, Send
from president_service.streams.commit_ids import id_at, public_id

_STAY_MS = 5 * 60_000
_FAR_BEHIND: Final = 32
"""Events. A stream that lacks more counts as a slow call while it reads them."""
_PAGE_COMMITS: Final = 64
"""Keeps a page of ordinary moves, as JSON, within the 64 KiB that Godot takes in one message."""
_HELD_COMMITS: Final = 8
"""For a page that goes out as one update for each commit. A slow client holds them all, at a kilobyte each."""


class Cursor:
    """Every update that it makes counts as sent."""

    def __init__(self, games: Games, game: StoredGame, caller: Caller, meter: Meter, request: WatchGameRequest) -> None:
        self._games = games
        self._game_id = game.game_id
        self._caller = caller
        self._meter = meter
        self._include_game = request.include_game
        self._admit(game)
        self._erasures = game.snapshot.erasures
        self._stay_ms = _STAY_MS if request.stay_after_end else 0
        self._end_ms = 0
        """When the game ended, once the client has been told."""
        self._sequence = request.after_sequence
        self._commit_id = request.after_commit_id
        """The public id of the commit with event `_sequence`. Empty at first, if the client gave only a sequence."""
        self._shown: StoredGame | None = None
        """With `include_game`, the game that the last view was made from."""
        self._owes_view = False
        self._owes_time = True

    @property
    def is_at_end(self) -> bool:
        return bool(self._end_ms) and self._has_outstayed(self._end_ms)

    async def open(self, game: StoredGame, is_resuming: bool, send: Send) -> None:
        """Sends None if the client lacks nothing, and the game goes on."""
        if not is_resuming:
            await send(self._jump_to(game))
        elif self._sequence != game.sequence or self._commit_id not in ("", public_id(game.progress.commit_id)):
            await self.catch_up(game, send, in_pages=True)
        elif game.is_over and self._has_outstayed(game.snapshot.end_ms):
            self._end_ms = game.snapshot.end_ms
        else:
            view = self._jump_to(game)
            self._owes_time = not self._include_game
            await send(view if self._include_game else None)

    def forward(self, broadcast: Broadcast) -> Spliced | None:
        """None if the commit does not follow the last one sent, or cannot be sent without loading the game."""
        if broadcast.follows != self._commit_id:
            return None
        commit = broadcast.commit
        if commit.removes_game:
            self._stay_ms = 0
        if not self._include_game:
            self._sequence, self._commit_id = broadcast.last_sequence, broadcast.id
            if commit.ends_game:
                self._end_ms = commit.time_ms
            return broadcast.update_for(self.viewer.audience)
        if commit.removes_game and self._shown:
            return self._advance([commit], self._shown.removed_by(commit))
        game = self._games.cache.get(self._game_id)
        return self._advance([commit], game) if game and game.progress.commit_id == commit.id else None

    async def reload(self) -> StoredGame:
        """Checks the viewer's credential again too."""
        game = await self._games.load(self._game_id)
        self._admit(game)
        return game

    async def catch_up(self, game: StoredGame, send: Send, in_pages: bool) -> None:
        while self._sequence < game.sequence and (updates := await self._read_page(game, in_pages)):
            for update in updates:
                await send(update)
        # After an erasure, the client must drop the events that named the person.
        if self._commit_id != public_id(game.progress.commit_id) or self._erasures != game.snapshot.erasures:
            await send(self._jump_to(game, reset=True))

    def _has_outstayed(self, end_ms: int) -> bool:
        return not self._stay_ms or self._games.server_time().ToMilliseconds() >= end_ms + self._stay_ms

    def _admit(self, game: StoredGame) -> None:
        self.viewer = admit(Role.VIEWER, game, self._caller)
        self._sight = sight_of(game, self.viewer)
        own = self.viewer.occupant
        self._may_change_seat = bool(self._caller.user or (own and own.joined_late))

    async def _read_page(self, game: StoredGame, as_one: bool) -> list[Spliced]:
        """Empty if the page does not follow what was sent."""
        limit = _PAGE_COMMITS if as_one else _HELD_COMMITS
        async with self._meter.slow_calls if game.sequence - self._sequence > _FAR_BEHIND else nullcontext():
            await self._meter.pace()
            commits = (await self._games.read_log(game, self._sequence, limit)).commits
        if self._commit_id and id_at(self._sequence, commits[0]) != self._commit_id:
            return []
        # Events alone cannot give a client a new hand, or take the old one.
        self._owes_view |= self._may_change_seat and any(commit.changes_seats for commit in commits)
        return [
            self._advance(part, game if part[-1].id == game.progress.commit_id else None)
            for part in ([commits] if as_one or self._owes_view else [[commit] for commit in commits])
        ]

    def _advance(self, commits: Sequence[Commit], reached: StoredGame | None = None) -> Spliced:
        """`reached` is the game after these commits, if they bring the client up to date."""
        events = [event for commit in commits for event in events_for(commit, self._sight, self._sequence)]
        self._sequence, self._commit_id = commits[-1].last_sequence, public_id(commits[-1].id)
        if reached:
            self._end_ms = reached.snapshot.end_ms
            if self._include_game or self._owes_view:
                return self._with_view(events, reached)
        return Spliced(events, self._commit_id)

    def _jump_to(self, game: StoredGame, reset: bool = False) -> Spliced:
        self._sequence, self._erasures = game.sequence, game.snapshot.erasures
        self._commit_id = public_id(game.progress.commit_id)
        self._end_ms = game.snapshot.end_ms
        return self._with_view((), game, reset)

    def _with_view(self, events: Sequence[ShownEvent], game: StoredGame, reset: bool = False) -> Spliced:
        time = self._games.server_time() if self._owes_time else None
        other_fields = WatchGameResponse(game=game_view(game, self.viewer), reset=reset, server_time=time)
        self._shown = game if self._include_game else None
        self._owes_view = self._owes_time = False
        return Spliced(events, self._commit_id, other_fields.SerializeToString(), game.sequence)
