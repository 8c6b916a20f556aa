"""Counts each seat's moves and notes its departures, from the events in the log, for the feed."""

from president.v1 import events_pb2 as pb
from president.v1.game_pb2 import DEPARTURE_UNSPECIFIED, PLAYER_KIND_PERSON
from president_service.convert.events import mover_of
from president_service.convert.people import DEPARTURES
from president_service.schema.store_pb2 import Commit, LoggedEvent, SeatTally, Tally


def count(tally: Tally, commit: Commit) -> None:
    """Adds a commit's events to the tally. Commits must be counted in order."""
    for logged in commit.events:
        event = logged.shared
        match event.WhichOneof("payload"):
            case "seat_changed":
                _note_seat_change(tally, logged)
            case "game_created":
                tally.seats.extend(SeatTally() for _ in event.game_created.game.players)
            case "game_started":
                have_people = [tally.seats[player - 1].has_person for player in event.game_started.lobby_numbers]
                tally.CopyFrom(Tally(started=True, seats=[SeatTally(has_person=each) for each in have_people]))
            case str(kind) if (player := mover_of(event)) and not logged.is_auto_pass:
                seat = tally.seats[player - 1]
                seat.moves += 1
                seat.automatic_moves += getattr(event, kind).automatic or not seat.has_person


def _note_seat_change(tally: Tally, logged: LoggedEvent) -> None:
    changed = logged.shared.seat_changed
    seat = tally.seats[changed.player - 1]
    seat.has_person = changed.kind == PLAYER_KIND_PERSON
    if changed.change == pb.SEAT_CHANGE_JOINED and not logged.HasField("late_joiner"):
        seat.departure = DEPARTURE_UNSPECIFIED
    elif tally.started and not seat.departure:
        seat.departure = DEPARTURES.get(changed.change, DEPARTURE_UNSPECIFIED)
