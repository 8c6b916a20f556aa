"""Runs bots' turns, timeouts and expiry when they are due.

The durable timer is the due time in Redis. The process that sets it also arms a local timer, to be prompt, and every
process sweeps Redis for overdue games. Firing twice is harmless, since the work is an ordinary commit.
"""

import asyncio
import contextvars
from typing import Final

from president_service import metrics
from president_service.errors import ApiError, Fault
from president_service.game.change import Change
from president_service.game.play import do_what_is_due, searching_player
from president_service.game.stored import StoredGame
from president_service.logs import log, new_request_id, request_id
from president_service.runtime.games import Games, now_ms
from president_service.runtime.search import Searcher
from president_service.store.due import DueTimes
from president_service.store.keys import SHARDS

_SWEEP_INTERVAL: Final = 1.0
_GRACE_MS: Final = 250
"""How overdue a game must be before a sweep claims it, so that the local timer normally fires first."""
_CLAIM_MS: Final = 5_000
_CLAIMS_PER_SHARD: Final = 16
_FAULT_PAUSE_MS: Final = 60_000
_WORKERS: Final = 4
"""Kept low: however many bots are due, a person's call waits behind at most this many moves."""


class Timers:
    def __init__(self, games: Games, due_times: DueTimes, searcher: Searcher) -> None:
        self._games = games
        self._due_times = due_times
        self._searcher = searcher
        self._armed: dict[str, asyncio.TimerHandle] = {}
        self._queue: asyncio.Queue[str] = asyncio.Queue()
        self._queued: set[str] = set()
        self._no_context = contextvars.Context()

    def arm(self, game: StoredGame) -> None:
        """Sets the local timer for the server's next move. Expiry is left to the sweep, which is prompt enough."""
        if timer := self._armed.pop(game.game_id, None):
            timer.cancel()
        if game.snapshot.move_due_ms and not game.is_over:
            delay = (game.snapshot.move_due_ms - now_ms()) / 1000
            self._armed[game.game_id] = asyncio.get_running_loop().call_later(
                delay, self._fire, game.game_id, context=self._no_context
            )

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            # A worker is idle while it waits for a search, so there is an extra one for each search process.
            for _ in range(_WORKERS + self._searcher.processes):
                tasks.create_task(self._work())
            while True:
                await asyncio.sleep(_SWEEP_INTERVAL)
                if self._queue.qsize() < len(SHARDS) * _CLAIMS_PER_SHARD:
                    await asyncio.gather(*map(self._sweep, SHARDS))

    async def _sweep(self, shard: int) -> None:
        now = now_ms()
        try:
            overdue = await self._due_times.claim(shard, now - _GRACE_MS, now + _CLAIM_MS, _CLAIMS_PER_SHARD)
        except ApiError:
            return  # Readiness reports an outage, and the next sweep tries again.
        for game_id in overdue:
            self._enqueue(game_id)

    def _fire(self, game_id: str) -> None:
        del self._armed[game_id]
        self._enqueue(game_id)

    def _enqueue(self, game_id: str) -> None:
        if game_id not in self._queued:
            self._queued.add(game_id)
            self._queue.put_nowait(game_id)

    async def _work(self) -> None:
        while True:
            game_id = await self._queue.get()
            self._queued.remove(game_id)
            request_id.set(new_request_id())
            try:
                await self._run_or_postpone(game_id)
            except ApiError as error:
                log.debug("timer_left_for_the_sweep", game_id=game_id, reason=error.reason)

    async def _run_or_postpone(self, game_id: str) -> None:
        try:
            await self._run_due_work(game_id)
        except Exception as error:
            reason = error.reason if isinstance(error, ApiError) else Fault.INTERNAL
            if reason is Fault.STORE_UNAVAILABLE:
                raise
            if reason is Fault.GAME_NOT_FOUND:
                await self._games.remove_orphaned_keys(game_id)
            else:
                log.exception("timer_failed", game_id=game_id, reason=reason)
                await self._due_times.postpone(game_id, now_ms() + _FAULT_PAUSE_MS)

    async def _run_due_work(self, game_id: str) -> None:
        game = self._games.cached(game_id) or await self._games.load(game_id)
        player = searching_player(game, now_ms())
        move = await self._searcher.move(game, player) if player else None
        due_ms = 0

        def decide(change: Change) -> None:
            nonlocal due_ms
            due_ms = change.snapshot.move_due_ms
            if change.state == game.state:
                do_what_is_due(change, move)
            elif not searching_player(change, change.now_ms):
                do_what_is_due(change)

        outcome = await self._games.change(game_id, decide)
        if not outcome.changed:
            self.arm(outcome.game)
        elif due_ms:
            metrics.TIMER_LAG.observe((now_ms() - due_ms) / 1000)
