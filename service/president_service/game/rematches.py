"""Planning a rematch, and seating the players who agree to it."""

from collections.abc import Container
from copy import deepcopy
from datetime import timedelta
from typing import Final

from president.v1.game_pb2 import (
    BOT_LEVEL_HEURISTIC,
    PLAYER_KIND_BOT,
    PLAYER_KIND_OPEN,
    PLAYER_KIND_PERSON,
    REMATCH_BY_CONSENT,
    REMATCH_OFF,
)
from president_engine.moves import Player
from president_service.errors import ApiError, Fault, not_allowed
from president_service.game import joining, lobby, seats
from president_service.game.change import Change
from president_service.game.stored import StoredGame
from president_service.schema.store_pb2 import (
    STAY_INVITED,
    STAY_LEFT,
    STAY_REMOVED,
    Grant,
    Occupant,
    Seat,
    Snapshot,
)

_TIME_TO_CONSENT: Final = timedelta(seconds=30)
_NOT_INHERITED: Final = (
    *("scripted", "listed", "start_after", "start_time"),
    *("create_time", "status", "end_reason", "sequence", "results", "next_game_id"),
)


def plan(game: StoredGame, asker: Player, banned: Container[str]) -> Snapshot:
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
    if shared.rematch == REMATCH_BY_CONSENT:
        shared.seats_reserved = True
        shared.start_after.FromTimedelta(_TIME_TO_CONSENT)
        shared.fill_with = shared.fill_with or BOT_LEVEL_HEURISTIC
    plan = Snapshot(
        shared=shared,
        labels=old.labels,
        host=old.host if old.HasField("host") else None,
        host_key=old.host_key,
        host_epoch=old.host_epoch,
        made_by_key=old.made_by_key,
        among_strangers=old.among_strangers,
        previous_game_id=game.game_id,
        pool=old.pool if old.HasField("pool") else None,
    )
    for player, seat in enumerate(old.seats, 1):
        occupant = game.occupant(seat.occupant)
        if seat.kind == PLAYER_KIND_BOT:
            plan.seats.append(Seat(kind=seat.kind, bot=seat.bot, name=seat.name, metadata=seat.metadata))
        elif not occupant.token_epoch or occupant.person in banned:  # An erased person has no token.
            plan.seats.append(seats.bot(player, BOT_LEVEL_HEURISTIC))
        else:
            plan.seats.add(kind=PLAYER_KIND_OPEN if shared.seats_reserved and player != asker else PLAYER_KIND_PERSON)
            plan.occupants.append(_invitation(occupant, occupant.id))
    return plan


def create(change: Change, plan: Snapshot) -> None:
    change.sequel = Change(StoredGame(Snapshot()), change.now_ms)
    lobby.create(change.sequel, plan)
    change.snapshot.shared.next_game_id = plan.shared.game_id
    change.new_event().shared.rematch_created.next_game_id = plan.shared.game_id


def accept(change: Change, before: Occupant) -> None:
    """Seats a player of the previous game, unless they are seated already, and grants their credential."""
    if seated := change.occupant_who_is(before.person):
        change.grants.append(
            Grant(player=seated.player, token_epoch=seated.id if seated.previous_id == before.id else "")
        )
        return
    stays = [each for each in change.snapshot.occupants if each.previous_id == before.id]
    if not stays or stays[-1].stay == STAY_REMOVED:
        raise ApiError(Fault.BAD_CREDENTIAL, "your seat in the rematch has ended, or has a new credential")
    last = stays[-1]
    if last.stay not in (STAY_INVITED, STAY_LEFT) or not change.snapshot.shared.seats_reserved:
        # The stay's first credential, so that the old game's token cannot fetch one that has replaced it.
        change.grants.append(Grant(player=last.player, token_epoch=last.id))
        return
    change.refuse_if_over()
    if not change.is_waiting:
        raise ApiError(Fault.GAME_ALREADY_STARTED, "the rematch has started without you")
    player = lobby.open_seat(change, last.player)
    if last.stay == STAY_LEFT:
        joining.check_room_for(change, last, player)
        last = seats.enrol(change, _invitation(last, before.id), player)
    lobby.join(change, last)


def _invitation(occupant: Occupant, previous_id: str) -> Occupant:
    return Occupant(
        stay=STAY_INVITED,
        previous_id=previous_id,
        player=occupant.player,
        person=occupant.person,
        person_id=occupant.person_id,
        name=occupant.name,
        metadata=occupant.metadata,
        address=occupant.address,
    )
