"""Converts a game of formats 1 to 3, which kept people's names and ids in its seats and its log, to have occupants.

The result depends only on what is stored, so replicas that convert a game at once agree.
"""

from collections.abc import Callable
from copy import deepcopy

from president.v1.events_pb2 import SEAT_CHANGE_JOINED, SEAT_CHANGE_REMOVED
from president.v1.game_pb2 import DEPARTURE_UNSPECIFIED, PLAYER_KIND_OPEN, PLAYER_KIND_PERSON
from president_service.convert.events import last_sequence, mover_of
from president_service.convert.record import DEPARTURES
from president_service.schema.store_pb2 import (
    STAY_INVITED,
    STAY_LEFT,
    STAY_REMOVED,
    STAY_SEATED,
    Commit,
    LoggedEvent,
    Occupant,
    Seat,
    Snapshot,
)
from president_service.store.formats import encode


class Conversion:
    """Takes a game's whole log, in order, and then `finish`. Raises LookupError if the log and snapshot disagree."""

    def __init__(self, old: Snapshot, person_id: Callable[[str], str]) -> None:
        self.old = old
        self.snapshot = deepcopy(old)
        """It keeps its old format number until it is stored."""
        self.commits: dict[int, bytes] = {}
        """The commits that named people, without their names and ids, by last sequence."""
        self._person_id = person_id
        self._seats: list[Seat] = []
        self._deal_number = 0

    def add(self, commit: Commit) -> None:
        for sequence, logged in enumerate(commit.events, commit.first_sequence):
            event = logged.shared
            match event.WhichOneof("payload"):
                case "game_created":
                    self._seats = [Seat() for _ in event.game_created.game.players]
                case "game_started":
                    self._seats = [self._seats[player - 1] for player in event.game_started.lobby_numbers]
                    for player, seat in enumerate(self._seats, 1):
                        self._occupant(seat.occupant).player = player
                case "game_ended":
                    self.snapshot.end_ms = commit.time.ToMilliseconds()
                case "deal_started":
                    self._deal_number = event.deal_started.deal_number
                case "seat_changed":
                    self._change_seat(logged, sequence)
                    commit.changes_seats = True
                case str(kind) if (player := mover_of(event)) and not logged.is_auto_pass:
                    seat = self._seats[player - 1]
                    seat.moves += 1
                    seat.automatic_moves += getattr(event, kind).automatic or not seat.occupant
        self.snapshot.shared.update_time.CopyFrom(commit.time)
        if commit.changes_seats:
            self.commits[last_sequence(commit)] = encode(commit)

    def finish(self) -> None:
        snapshot, shared = self.snapshot, self.snapshot.shared
        if len(self._seats) != len(snapshot.seats):
            raise LookupError
        for seat, counted in zip(snapshot.seats, self._seats, strict=True):
            if seat.kind == PLAYER_KIND_PERSON:
                self._take_person_from(seat, counted.occupant)
            for field in ("external_id", "token_epoch", "late_joiner", "removed_in_deal", "final_epoch"):
                seat.ClearField(field)
            seat.MergeFrom(counted)
        if not shared.HasField("allow_hints"):
            shared.allow_hints = shared.allow_autoplay = True
        if snapshot.host_user:
            host = self._host()
            snapshot.host.person, snapshot.host.occupant_id = snapshot.host_user, host.id
        # Who else made a game was not stored. Taking it for a key's keeps its results and its listing as they were.
        snapshot.made_by_key = not snapshot.host_user
        snapshot.among_strangers |= snapshot.HasField("pool")
        snapshot.revision = snapshot.commit_id + b"converted"
        for field in ("host_user", "former_players", "lists_everyone", "tally"):
            snapshot.ClearField(field)

    def invite(self, previous: Snapshot) -> None:
        """For a rematch by consent: the people for whom its open seats are kept were stored only in the game before."""
        for player, (seat, before) in enumerate(zip(self.snapshot.seats, previous.seats, strict=False), 1):
            if seat.kind == PLAYER_KIND_OPEN and before.occupant:
                old = previous.occupants[before.occupant - 1]
                if old.token_epoch:
                    invited = self._enrol(old.person, player)
                    invited.MergeFrom(Occupant(name=old.name, metadata=old.metadata, previous_id=old.id))
                    invited.stay, invited.previous_epoch = STAY_INVITED, old.token_epoch

    def _change_seat(self, logged: LoggedEvent, sequence: int) -> None:
        changed = logged.shared.seat_changed
        seat = self._seats[changed.player - 1]
        if changed.change == SEAT_CHANGE_JOINED:
            starters_id = "".join(part.event.seat_changed.external_id for part in logged.private_parts)
            occupant = self._enrol(
                logged.late_joiner if logged.HasField("late_joiner") else starters_id, changed.player
            )
            occupant.MergeFrom(Occupant(name=changed.name, metadata=changed.metadata, first_sequence=sequence))
            occupant.joined_late = bool(self._deal_number)
            seat.occupant = len(self.snapshot.occupants)
            if not logged.HasField("late_joiner"):
                seat.departure = DEPARTURE_UNSPECIFIED
        elif changed.change in DEPARTURES:
            occupant = self._occupant(seat.occupant)
            occupant.stay = STAY_REMOVED if changed.change == SEAT_CHANGE_REMOVED else STAY_LEFT
            occupant.last_sequence, occupant.last_deal, seat.occupant = sequence, self._deal_number, 0
            if self._deal_number:
                seat.departure = seat.departure or DEPARTURES[changed.change]
        if not self._deal_number:
            seat.starter = seat.occupant

        logged.occupant, logged.starter, changed.host = seat.occupant, seat.starter, self._host().player
        if seat.occupant:
            changed.ClearField("name")
            changed.ClearField("metadata")
        logged.ClearField("late_joiner")
        for part in logged.private_parts:
            part.event.seat_changed.ClearField("external_id")

    def _take_person_from(self, seat: Seat, number: int) -> None:
        if not number:
            raise LookupError
        occupant = self._occupant(number)
        occupant.id = seat.final_epoch or seat.token_epoch or occupant.id
        occupant.token_epoch = seat.token_epoch
        occupant.previous_id = occupant.id  # If this is a rematch, the token epoch came from the game before.
        seat.ClearField("name")
        seat.ClearField("metadata")

    def _enrol(self, person: str, player: int) -> Occupant:
        occupants = self.snapshot.occupants
        occupant_id = f"old{len(occupants) + 1}"
        return occupants.add(
            id=occupant_id, person=person, person_id=self._person_id(person), player=player, stay=STAY_SEATED
        )

    def _host(self) -> Occupant:
        seated = (self._occupant(seat.occupant) for seat in self._seats)
        return next((each for each in seated if each.person and each.person == self.snapshot.host_user), Occupant())

    def _occupant(self, number: int) -> Occupant:
        return self.snapshot.occupants[number - 1] if number else Occupant()
