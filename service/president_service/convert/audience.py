"""Who may see a private part of an event, as a set of bits. The bits are stored, so they are fixed."""

from typing import Final, TypeAlias

from president_engine.moves import Player

Audience: TypeAlias = int

SPECTATORS: Final = 0
KEY_HOLDERS: Final = 1
HOST: Final = 1 << 15
ALL_PLAYERS: Final = HOST - 2


def only(player: Player) -> Audience:
    return 1 << player
