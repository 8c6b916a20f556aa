"""Who may sit with whom: nobody with a person they avoid, and no address in so many seats that it knows every hand."""

from collections import Counter

from president_engine.moves import Player
from president_service.game.stored import StoredGame
from president_service.schema.store_pb2 import Occupant


def is_avoided(game: StoredGame, person: Occupant) -> bool:
    """Whether the person avoids someone at the table, or the other way round."""
    others = (each for each in game.seated() if each.person != person.person)
    return any(each.person_id in person.avoid or person.person_id in each.avoid for each in others)


def would_crowd(game: StoredGame, player: Player, address: str) -> bool:
    """Whether taking this seat would give the address more than half of them."""
    held = {player} | {each for each, its_address in _claims(game) if its_address == address}
    return bool(address) and game.snapshot.among_strangers and 2 * len(held) > len(game.snapshot.seats)


def is_crowded(game: StoredGame) -> bool:
    most = max(Counter(address for _, address in _claims(game)).values(), default=0)
    return game.snapshot.among_strangers and 2 * most > len(game.snapshot.seats)


def _claims(game: StoredGame) -> set[tuple[Player, str]]:
    """A seat that was left in play still counts, since its last occupant can take it back and see its cards."""
    return {
        (player, occupant.address)
        for player, seat in enumerate(game.snapshot.seats, 1)
        for occupant in (game.last_occupant(player), game.occupant(seat.newcomer))
        if occupant and occupant.address
    }
