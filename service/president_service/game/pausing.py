"""Pausing and resuming a game in play."""

from president_service import limits
from president_service.errors import Fault
from president_service.game import clock
from president_service.game.change import Change
from president_service.limits.refusals import limited


def set_paused(change: Change, paused: bool) -> None:
    change.in_play()
    snapshot = change.snapshot
    if snapshot.shared.paused == paused:
        return
    if paused and snapshot.pauses >= limits.SEAT_CHANGES:
        raise limited("pauses", f"a game may be paused at most {limits.SEAT_CHANGES} times", reason=Fault.NOT_ALLOWED)
    event = change.new_event().shared.pause_changed
    snapshot.shared.paused = event.paused = paused
    if paused:
        snapshot.pauses += 1
        snapshot.paused_at_ms = change.now_ms
    else:
        snapshot.turn_start_ms += max(0, change.now_ms - snapshot.paused_at_ms)
        clock.write_deadline(change, event)
