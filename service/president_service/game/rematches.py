"""Planning a rematch, and seating the players who agree to it."""

from copy import deepcopy
from datetime import timedelta
from typing import Final

from president.v1.game_pb2 import (
    BOT_LEVEL_HEURISTIC,
    PLAYER_KIND_BOT,
    PLAYER_KIND_OPEN,
    REMATCH_BY_CONSENT,
    REMATCH_OFF,
)
from president_engine.moves import Player
from president_service import limits
from president_service.errors import ApiError, Fault, not_allowed
from president_service.game import lobby, seats
from president_service.game.change import Change
from president_service.game.codes import game_id_from
from president_service.game.stored import StoredGame, user_in
from president_service.schema.store_pb2 import Grant, Seat, Snapshot

_TIME_TO_CONSENT: Final = timedelta(seconds=30)
_NOT_INHERITED: Final = (
    *("scripted", "listed", "start_after", "start_time"),
    *("create_time", "status", "end_reason", "sequence", "results", "next_game_id"),
)


def plan(game: StoredGame, asker: Player) -> Snapshot:
    """The next game, with the same settings and people. With REMATCH_BY_CONSENT, only `asker` is seated at first."""
    old = game.snapshot
    if old.shared.rematch == REMATCH_OFF:
        raise not_allowed("this game has no rematch: it was created with `rematch` set to REMATCH_OFF")
    if not game.is_over:
        raise ApiError(Fault.GAME_NOT_OVER, "a rematch has to wait until this game is over")
    if not game.state:
        raise ApiError(Fault.GAME_NOT_OVER, "this game was never played, so create a new one instead of a rematch")
    shared = deepcopy(old.shared)
    for field in _NOT_INHERITED:
        shared.ClearField(field)
    shared.game_id = game_id_from(old.seat_key)
    if shared.rematch == REMATCH_BY_CONSENT:
        shared.seats_reserved = True
        shared.start_after.FromTimedelta(_TIME_TO_CONSENT)
        shared.fill_with = shared.fill_with or BOT_LEVEL_HEURISTIC
    return Snapshot(
        shared=shared,
        seats=[
            _carried_over(game, player)
            if not seat.token_epoch or player == asker or not shared.seats_reserved
            else Seat(kind=PLAYER_KIND_OPEN)
            for player, seat in enumerate(old.seats, 1)
        ],
        labels=old.labels,
        host_key=old.host_key,
        host_user=old.host_user,
        among_strangers=old.among_strangers,
        previous_game_id=game.game_id,
        pool=old.pool if old.HasField("pool") else None,
    )


def link(change: Change, next_game_id: str) -> None:
    if not change.snapshot.shared.next_game_id:
        change.snapshot.shared.next_game_id = next_game_id
        change.new_event().shared.rematch_created.next_game_id = next_game_id


def consent(change: Change, before: StoredGame, player: Player) -> None:
    """Seats a player of the previous game in the seat reserved for them. Does nothing if they are seated already."""
    person = _carried_over(before, player)
    is_seated = change.player_with(person.token_epoch) or change.player_of(person.external_id)
    if is_seated or not change.snapshot.shared.seats_reserved:
        return
    change.refuse_if_over()
    if not change.is_waiting:
        raise ApiError(Fault.GAME_ALREADY_STARTED, "the rematch has started without you")
    lobby.join(change, player, person)
    seats.count_changes(change, limits.SEAT_CHANGES)


def grant_for(before: StoredGame, player: Player) -> Grant:
    return Grant(player=player, token_epoch=_carried_over(before, player).token_epoch)


def _carried_over(game: StoredGame, player: Player) -> Seat:
    """A person keeps their token epoch, so that their old token finds their new seat."""
    seat = game.seat(player)
    if seat.kind == PLAYER_KIND_BOT:
        return seats.bot(player, seat.bot, seat.name, seat.metadata)
    if not seat.token_epoch:  # The person has been erased.
        return seats.bot(player, BOT_LEVEL_HEURISTIC)
    person = seats.person(seat.name, user_in(seat), seat.metadata)
    person.token_epoch = seat.final_epoch or seat.token_epoch
    return person
