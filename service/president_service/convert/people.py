"""Merges occupants' names and ids into views and events, neither of which stores them."""

from collections.abc import Sequence

from president.v1.events_pb2 import SeatChanged
from president.v1.game_pb2 import Newcomer, Player
from president_service.convert.audience import KEY_HOLDERS
from president_service.convert.events import private_part
from president_service.schema.store_pb2 import Commit, Occupant


def describe(occupant: Occupant, message: Player | Newcomer | SeatChanged) -> None:
    message.name, message.person_id = occupant.name, occupant.person_id
    if occupant.metadata:
        message.metadata.update(occupant.metadata)


def add_people(commit: Commit, occupants: Sequence[Occupant]) -> None:
    """Raises IndexError if an event names an occupant that the game lacks."""
    for logged in commit.events if commit.changes_seats else ():
        if logged.occupant:
            describe(occupants[logged.occupant - 1], logged.shared.seat_changed)
        if logged.newcomer:
            describe(occupants[logged.newcomer - 1], logged.shared.seat_changed.newcomer)
        if logged.starter:
            private_part(logged, KEY_HOLDERS).seat_changed.external_id = occupants[logged.starter - 1].person
