"""Reads from the log's seat events who was in a seat."""

from typing import Final

from president.v1.events_pb2 import SEAT_CHANGE_LEFT, SEAT_CHANGE_REMOVED
from president.v1.game_pb2 import DEPARTURE_LEFT, DEPARTURE_REMOVED, PLAYER_KIND_PERSON
from president_service.schema.store_pb2 import LoggedEvent

DEPARTURES: Final = {SEAT_CHANGE_LEFT: DEPARTURE_LEFT, SEAT_CHANGE_REMOVED: DEPARTURE_REMOVED}


def user_after(logged: LoggedEvent) -> str:
    """The external id of the person who holds the seat after a seat event, or "" if there is none."""
    if logged.shared.seat_changed.kind != PLAYER_KIND_PERSON:
        return ""
    if logged.HasField("late_joiner"):
        return logged.late_joiner
    return "".join(part.event.seat_changed.external_id for part in logged.private_parts)
