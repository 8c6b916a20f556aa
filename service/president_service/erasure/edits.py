"""Erases one person from a game's snapshot and from its log. Each function says whether it found anything."""

from typing import Final

from president_service.convert.people import user_after
from president_service.game import seats
from president_service.game.change import Change
from president_service.game.stored import user_in
from president_service.schema.store_pb2 import Commit

_NO_NAME: Final = "Former player"


def erase_from_game(change: Change, user: str) -> bool:
    snapshot = change.snapshot
    found = snapshot.host_user == user or change.former_player(user) is not None
    if snapshot.host_user == user:
        snapshot.host_user = ""
    seats.drop_former_player(change, user)
    for player, seat in enumerate(snapshot.seats, 1):
        is_theirs = user_in(seat) == user
        if seat.external_id == user:
            seat.external_id, found = "", True
        if is_theirs:
            seat.name, seat.token_epoch, seat.final_epoch, found = _NO_NAME, "", "", True
            seat.ClearField("metadata")
            if seat.HasField("late_joiner"):
                seat.late_joiner = ""
            if not change.is_over:
                seats.hand_to_bot(change, player)
    if change.commit.events:
        seats.end_if_abandoned(change)
    return found


def erase_from_commit(commit: Commit, user: str) -> bool:
    found = False
    for logged in commit.events:
        if not logged.shared.HasField("seat_changed"):
            continue
        if user_after(logged) == user:
            logged.shared.seat_changed.name, found = _NO_NAME, True
            logged.shared.seat_changed.ClearField("metadata")
            if logged.HasField("late_joiner"):
                logged.late_joiner = ""
        for part in logged.private_parts:
            if part.event.seat_changed.external_id == user:
                part.event.seat_changed.external_id, found = "", True
    return found
