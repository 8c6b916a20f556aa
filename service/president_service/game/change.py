"""One change to a game, collected in memory until it is committed."""

import random

from president.v1.game_pb2 import END_REASON_COMPLETED, GAME_STATUS_ABORTED, GAME_STATUS_FINISHED, EndReason
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_ENDED, FeedEntry, FeedEntryKind
from president_engine.moves import Player
from president_service.convert import tally
from president_service.game.stored import StoredGame
from president_service.schema.store_pb2 import Commit, Grant, LoggedEvent, Snapshot


class Change(StoredGame):
    """A private copy of a game, with the events added so far. It is discarded on a refusal or a commit conflict."""

    __slots__ = ("before", "commit", "feed", "grants", "now_ms")

    def __init__(self, before: StoredGame, now_ms: int) -> None:
        super().__init__(Snapshot(), before.state)
        self.snapshot.CopyFrom(before.snapshot)
        self.before = before
        self.now_ms = now_ms
        self.commit = Commit(
            id=random.randbytes(8), parent=before.snapshot.commit_id, first_sequence=before.sequence + 1
        )
        self.commit.time.seconds = now_ms // 1000
        self.commit.time.nanos = now_ms % 1000 * 1_000_000
        self.snapshot.commit_id = self.commit.id
        self.feed: list[FeedEntry] = []
        self.grants: list[Grant] = []

    @property
    def is_empty(self) -> bool:
        return not self.commit.events and not self.commit.removes_game

    def new_event(self) -> LoggedEvent:
        self.snapshot.shared.sequence += 1
        return self.commit.events.add()

    def grant(self, player: Player) -> None:
        """Notes that the caller gets this seat's credential."""
        self.grants.append(Grant(player=player, token_epoch=self.seat(player).token_epoch))

    def report(self, kind: FeedEntryKind) -> FeedEntry:
        """Puts the latest event in the platform's feed. The players' tallies are added at the commit."""
        shared = self.snapshot.shared
        entry = FeedEntry(
            game_id=shared.game_id,
            sequence=shared.sequence,
            time=self.commit.time,
            kind=kind,
            preset=shared.preset,
            labels=self.snapshot.labels,
            end_reason=shared.end_reason,
            previous_game_id=self.snapshot.previous_game_id,
            pool=self.snapshot.pool,
            scripted=shared.scripted,
        )
        for player, seat in enumerate(self.snapshot.seats, 1):
            entry.players.add(number=player, kind=seat.kind, bot=seat.bot, external_id=seat.external_id, away=seat.away)
        if self.state and shared.results:
            for listed, points in zip(entry.players, self.state.points, strict=True):
                listed.points, listed.place = points, 1 + sum(other > points for other in self.state.points)
        self.feed.append(entry)
        return entry

    def update_tally(self) -> None:
        """Counts the change's events, and adds the counts to its feed entries. Call it once, before the commit."""
        tally.count(self.snapshot.tally, self.commit)
        for entry in self.feed:
            for player, seat in zip(entry.players, self.snapshot.tally.seats, strict=True):
                player.departure = seat.departure
                player.moves, player.automatic_moves = seat.moves, seat.automatic_moves

    def end_game(self, reason: EndReason) -> None:
        shared = self.snapshot.shared
        ended = self.new_event().shared.game_ended
        shared.status = ended.status = GAME_STATUS_FINISHED if reason == END_REASON_COMPLETED else GAME_STATUS_ABORTED
        shared.end_reason = ended.reason = reason
        shared.paused = False
        self.commit.ends_game = True
        self.report(FEED_ENTRY_KIND_GAME_ENDED)

    def remove_game(self, reason: EndReason) -> None:
        if not self.is_over:
            self.end_game(reason)
        self.commit.removes_game = True
