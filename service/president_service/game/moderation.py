"""Reporting, banning and erasing a person, in one game."""

from typing import Final

from president.v1.game_pb2 import PLAYER_KIND_OPEN, ReportReason
from president.v1.game_service_pb2 import SEAT_LOSS_BANNED, SEAT_LOSS_REMOVED
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_PLAYER_REPORTED, Report
from president_engine.moves import Player
from president_service.errors import ApiError, Fault, malformed
from president_service.game import joining, lobby, seats
from president_service.game.change import Change
from president_service.schema.store_pb2 import STAY_INVITED, STAY_PROMISED, STAY_REMOVED, STAY_SEATED

_NO_NAME: Final = "Former player"


def report(change: Change, senders_seat: Player, player: Player, reason: ReportReason) -> None:
    sender = change.occupant(change.seat(senders_seat).occupant)
    if player == senders_seat:
        raise malformed("player", "is your own seat, and you cannot report yourself")
    if not (reported := change.last_occupant(player)):
        raise ApiError(Fault.NOT_A_PERSON, f"no person has played in seat {player}, and a bot cannot be reported")
    if sender.person and sender.person == reported.person:
        raise malformed("player", "is the seat that you left, and you cannot report yourself")
    numbers = {change.number_of(each) for each in change.stays_of(reported.person) or [reported]}
    if all(numbers.isdisjoint(each.reported) for each in change.stays_of(sender.person) or [sender]):
        sender.reported.append(change.number_of(reported))
        notice = change.notify(FEED_ENTRY_KIND_PLAYER_REPORTED, player, reported.person or reported.result_id)
        notice.report.CopyFrom(Report(reason=reason, player=sender.player, external_id=sender.person))
        change.feed[-1].is_forgettable, change.is_edited = False, True


def ban(change: Change, person: str) -> None:
    if change.is_over:
        return
    _stop_waiting_for(change, person)
    for occupant in change.stays_of(person):
        if occupant.stay in (STAY_SEATED, STAY_PROMISED):
            seats.remove(change, occupant, SEAT_LOSS_BANNED)
        elif occupant.stay == STAY_INVITED:
            occupant.stay, change.is_edited = STAY_REMOVED, True
    _finish(change, person)


def erase(change: Change, person: str, keep_results: bool) -> None:
    """With `keep_results`, a removal stands, and a key's game names the person in the feed until it ends."""
    snapshot = change.snapshot
    keeps_id = keep_results and snapshot.made_by_key and change.state and not change.is_over
    stays = [
        each for each in snapshot.occupants if each.person == person or (each.result_id == person and not keeps_id)
    ]
    if keep_results and change.stays_of(person) and joining.was_removed(change, person):
        snapshot.barred.append(joining.bar_for(change, person))
    _stop_waiting_for(change, person)
    for occupant in stays:
        if occupant.stay in (STAY_SEATED, STAY_PROMISED) and not change.is_over:
            seats.vacate(change, occupant, SEAT_LOSS_REMOVED)
        elif occupant.stay != STAY_SEATED:
            occupant.stay = STAY_REMOVED
        for field in ("person", "person_id", "metadata", "address", "avoid", "token_epoch", "previous_epoch"):
            occupant.ClearField(field)
        occupant.name, occupant.result_id = _NO_NAME, person if keeps_id else ""
    if stays:
        snapshot.erasures += 1
        change.is_edited = True
    _finish(change, person)


def _stop_waiting_for(change: Change, person: str) -> None:
    """Gives a bot the seat that a rematch keeps for them."""
    for occupant in change.invited() if change.is_waiting else ():
        if occupant.person == person and change.seat(occupant.player).kind == PLAYER_KIND_OPEN:
            seats.seat_bot(change, occupant.player, seats.bot(occupant.player, change.snapshot.shared.fill_with))


def _finish(change: Change, person: str) -> None:
    if change.commit.events:
        lobby.after_departure(change)
    if change.snapshot.host.person == person:
        seats.replace_host(change)
        change.is_edited = True
