"""Which seat a person gets, and when. Nobody gets to see a second hand of a deal."""

import hashlib

from president.v1.game_pb2 import PLAYER_KIND_BOT, PLAYER_KIND_OPEN
from president_engine.moves import NOBODY, Player
from president_service import limits
from president_service.errors import ApiError, Fault, not_allowed
from president_service.game import forfeits, lobby, seats
from president_service.game.change import Change
from president_service.game.stored import StoredGame
from president_service.game.strangers import is_avoided, would_crowd
from president_service.limits.refusals import limited
from president_service.schema.store_pb2 import STAY_REMOVED, Occupant


def join(change: Change, person: Occupant, wanted: Player, by_key: bool) -> None:
    """Seats a person who has no seat, or promises them one."""
    change.refuse_if_over()
    own_seat = seat_to_return_to(change, person.person, wanted)
    player = own_seat or _bots_seat(change, wanted, by_key) or lobby.open_seat(change, wanted)
    check_room_for(change, person, player)
    occupant = seats.enrol(change, person, player)
    if not change.state or own_seat or (by_key and not has_held_other_hand(change, person.person, player)):
        lobby.join(change, occupant)
        return
    if change.deal_number == change.snapshot.shared.deal_count:
        raise ApiError(Fault.GAME_FULL, "a bot's seat is handed over only at the next deal, and this deal is the last")
    if change.seat(player).newcomer:
        raise ApiError(Fault.SEAT_TAKEN, f"seat {player} is promised to someone else")
    seats.promise(change, occupant)
    change.grant(occupant)


def check_may_return(game: StoredGame, person: str) -> None:
    stays = game.stays_of(person)
    if any(each.last_deal and forfeits.is_closed(game, each.player) for each in stays):
        raise not_allowed("you have forfeited this game, and cannot return")
    if was_removed(game, person):
        raise not_allowed("you were removed from this game, and cannot join it again")
    if any(each.last_deal for each in stays) and not game.snapshot.shared.allow_autoplay:
        raise not_allowed("you left this game and cannot return: it was created with `allow_autoplay` set to false")


def was_removed(game: StoredGame, person: str) -> bool:
    stays = game.stays_of(person)
    return stays[-1].stay == STAY_REMOVED if stays else bar_for(game, person) in game.snapshot.barred


def bar_for(game: StoredGame, person: str) -> bytes:
    return hashlib.blake2b(person.encode(), key=game.snapshot.seat_key, digest_size=8, person=b"bar").digest()


def seat_to_return_to(game: StoredGame, person: str, wanted: Player) -> Player:
    """The seat that the person left in play, if nobody has had it since, or else NOBODY."""
    for player in _replaceable_bots(game) if person else ():
        is_theirs = (last := game.last_occupant(player)) and last.person == person
        if is_theirs and wanted in (NOBODY, player) and not has_held_other_hand(game, person, player):
            return player
    return NOBODY


def check_room_for(game: StoredGame, person: Occupant, player: Player) -> None:
    """A game keeps all its occupants, so their number is limited, in a way that refuses only whoever used it up."""
    if would_crowd(game, player, person.address):
        raise not_allowed("among strangers, players from one address who are not signed in may hold half the seats")
    if game.is_waiting and is_avoided(game, person):
        raise not_allowed("someone at this table is not to be seated with you")
    occupants = game.snapshot.occupants
    from_address = [each for each in occupants if person.address and each.address == person.address]
    own = game.stays_of(person.person) if person.person else [each for each in from_address if not each.person]
    if person.previous_id and not person.person:
        own = [each for each in occupants if each.previous_id == person.previous_id]
    for stays, limit, who in (
        (own, limits.PERSON_STAYS, "one person"),
        (from_address, limits.ADDRESS_STAYS, "people from one address"),
        (occupants, limits.STAYS, "people"),
    ):
        if len(stays) >= limit:
            message = f"{who} may join a game at most {limit} times"
            raise limited("stays", message, reason=Fault.TOO_MANY_SEAT_CHANGES)


def _bots_seat(game: StoredGame, wanted: Player, by_key: bool) -> Player:
    """The seat in which the person replaces a bot, or NOBODY if they are to take an open seat."""
    shared, bots = game.snapshot.shared, _replaceable_bots(game)
    if wanted in bots and (shared.allow_late_join or by_key):
        return wanted
    are_reserved = shared.seats_reserved and not by_key
    has_open_seat = bool(game.players_of_kind(PLAYER_KIND_OPEN))
    free = [player for player in bots if not game.seat(player).newcomer]
    if free and not wanted and shared.allow_late_join and (are_reserved or not has_open_seat):
        # Prefer a seat that nobody may want back.
        return min(free, key=lambda player: bool((last := game.last_occupant(player)) and last.person))
    if has_open_seat and are_reserved:
        raise ApiError(Fault.GAME_FULL, "this rematch's open seats are reserved for the players of the game before")
    return NOBODY


def _replaceable_bots(game: StoredGame) -> list[Player]:
    return [player for player in game.players_of_kind(PLAYER_KIND_BOT) if not forfeits.is_closed(game, player)]


def has_held_other_hand(game: StoredGame, person: str, player: Player) -> bool:
    return any(each.last_deal == game.deal_number and each.player != player for each in game.stays_of(person))
