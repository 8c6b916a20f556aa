"""Changes to a seat: who is in it, whether they are away, and which tokens are valid for it."""

from collections.abc import Mapping
from typing import Final

from president.v1 import events_pb2 as pb
from president.v1.game_pb2 import (
    BOT_LEVEL_HEURISTIC,
    END_REASON_ABANDONED,
    PLAYER_KIND_BOT,
    PLAYER_KIND_OPEN,
    PLAYER_KIND_PERSON,
    BotLevel,
)
from president_engine.moves import NOBODY, Player
from president_service.convert.audience import HOST, KEY_HOLDERS
from president_service.convert.events import private_part
from president_service.errors import ApiError, Fault
from president_service.game.change import Change
from president_service.game.codes import new_invite_code, new_token_epoch
from president_service.game.stored import user_in
from president_service.limits.refusals import limited
from president_service.schema.store_pb2 import Seat

_MISSED_TURNS_UNTIL_AWAY: Final = 2
_FORMER_PLAYERS: Final = 64
"""How many a game remembers. Evicting a ban takes 64 accounts, and one more account evades a ban anyway."""


def person(name: str, external_id: str, metadata: Mapping[str, str] | None = None) -> Seat:
    return Seat(
        kind=PLAYER_KIND_PERSON, name=name, external_id=external_id, metadata=metadata, token_epoch=new_token_epoch()
    )


def bot(player: Player, level: BotLevel, name: str = "", metadata: Mapping[str, str] | None = None) -> Seat:
    return Seat(kind=PLAYER_KIND_BOT, bot=level, name=name or f"Bot {player}", metadata=metadata)


def occupy(change: Change, player: Player, occupant: Seat) -> None:
    """Fills an open seat, or replaces a bot."""
    _replace(change, player, occupant)
    if occupant.kind == PLAYER_KIND_PERSON:
        drop_former_player(change, occupant.external_id)
        change.grant(player)
        _announce(change, player, pb.SEAT_CHANGE_JOINED)
    else:
        _announce(change, player, pb.SEAT_CHANGE_BOT_SEATED)


def leave(change: Change, player: Player) -> None:
    change.refuse_if_over()
    _note_former_player(change, player, removed=False)
    _replace(change, player, bot(player, BOT_LEVEL_HEURISTIC) if change.state else Seat(kind=PLAYER_KIND_OPEN))
    _announce(change, player, pb.SEAT_CHANGE_LEFT)
    end_if_abandoned(change)


def remove_person(change: Change, player: Player, level: BotLevel) -> None:
    _note_former_player(change, player, removed=True)
    _replace(change, player, bot(player, level))
    change.seat(player).removed_in_deal = change.deal_number
    _announce(change, player, pb.SEAT_CHANGE_REMOVED)
    if change.snapshot.invite_code:
        # Whoever was removed knows the old code.
        change.snapshot.invite_code = new_invite_code()
        private_part(change.commit.events[-1], HOST).seat_changed.invite_code = change.snapshot.invite_code
    end_if_abandoned(change)


def hand_to_bot(change: Change, player: Player) -> None:
    """Replaces an erased person with a bot, without listing the person as a former player."""
    _replace(change, player, bot(player, BOT_LEVEL_HEURISTIC))
    _announce(change, player, pb.SEAT_CHANGE_REMOVED)


def set_away(change: Change, player: Player, away: bool) -> None:
    seat = change.seat(player)
    if seat.away != away:
        seat.away = away
        seat.missed_turns, seat.timed_out = 0, False
        _announce(change, player, pb.SEAT_CHANGE_WENT_AWAY if away else pb.SEAT_CHANGE_CAME_BACK)


def miss_turn(change: Change, player: Player) -> None:
    seat = change.seat(player)
    seat.missed_turns += 1
    if seat.missed_turns >= _MISSED_TURNS_UNTIL_AWAY:
        set_away(change, player, True)
        seat.timed_out = True


def end_if_abandoned(change: Change) -> None:
    shared = change.snapshot.shared
    if not shared.end_when_abandoned or change.is_over or (change.is_waiting and shared.seats_reserved):
        return
    if all(change.seat(player).timed_out for player in change.players_of_kind(PLAYER_KIND_PERSON)):
        change.end_game(END_REASON_ABANDONED)


def renew_credential(change: Change, player: Player, by_host: bool) -> None:
    seat = change.seat(player)
    if not seat.token_epoch:
        raise ApiError(Fault.NOT_A_PERSON, f"there is no person in seat {player} to give a credential to")
    if change.is_over:
        seat.final_epoch = seat.final_epoch or seat.token_epoch
    seat.token_epoch = new_token_epoch()
    _announce(
        change, player, pb.SEAT_CHANGE_CREDENTIAL_ISSUED_BY_HOST if by_host else pb.SEAT_CHANGE_CREDENTIAL_RENEWED
    )


def count_changes(change: Change, limit: int) -> None:
    """Adds this change to the count of each seat that it concerns, and refuses it if one is past `limit`."""
    for logged in change.commit.events:
        if player := logged.shared.seat_changed.player:
            seat = change.seat(player)
            seat.changes += 1
            if seat.changes > limit:
                message = f"seat {player} has changed as often as one game allows"
                raise limited("seat_changes", message, reason=Fault.TOO_MANY_SEAT_CHANGES)


def _replace(change: Change, player: Player, occupant: Seat) -> None:
    seat = change.seat(player)
    # Once the game has started, the seat keeps its `external_id`: its results belong to the person who began in it.
    external_id = seat.external_id if change.state else occupant.external_id
    changes, removed_in_deal = seat.changes, seat.removed_in_deal
    seat.CopyFrom(occupant)
    seat.external_id, seat.changes, seat.removed_in_deal = external_id, changes, removed_in_deal
    if occupant.kind == PLAYER_KIND_PERSON and occupant.external_id != external_id:
        seat.late_joiner = occupant.external_id


def _note_former_player(change: Change, player: Player, removed: bool) -> None:
    seat, former_players = change.seat(player), change.snapshot.former_players
    if user := user_in(seat):
        drop_former_player(change, user)
        held = player if change.state else NOBODY
        former_players.add(user=user, name=seat.name, player=held, deal_number=change.deal_number, removed=removed)
        if len(former_players) > _FORMER_PLAYERS:
            del former_players[0]
            change.snapshot.lists_everyone = False


def drop_former_player(change: Change, user: str) -> None:
    if former := change.former_player(user):
        change.snapshot.former_players.remove(former)


def _announce(change: Change, player: Player, what: pb.SeatChange) -> None:
    seat = change.seat(player)
    logged = change.new_event()
    logged.shared.seat_changed.CopyFrom(
        pb.SeatChanged(player=player, change=what, kind=seat.kind, name=seat.name, bot=seat.bot, away=seat.away)
    )
    logged.shared.seat_changed.metadata.update(seat.metadata)
    if seat.HasField("late_joiner"):
        logged.late_joiner = seat.late_joiner
    if seat.external_id:
        private_part(logged, KEY_HOLDERS).seat_changed.external_id = seat.external_id
    change.commit.changes_seats = True
