"""What a player does, and what a player may do."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Final, TypeAlias

from president_engine.cards import Cards

Player: TypeAlias = int
"""A player's number, from 1."""

NOBODY: Final = 0


class Action(Enum):
    PLAY = auto()
    PASS = auto()
    GIVE = auto()
    DRAW = auto()


@dataclass(slots=True, unsafe_hash=True)
class Move:
    """A play has `cards` and perhaps `joker_as`; a gift has `cards`; a draw has `positions`, from 0; a pass, nothing."""

    action: Action
    cards: Cards = ()
    joker_as: Cards = ()
    positions: tuple[int, ...] = ()


@dataclass(slots=True, unsafe_hash=True)
class Choice:
    """A family of legal moves: all of `required`, plus any `pick` cards of `pool`.

    A draw takes any `pick` of the `position_count` positions in the hand of `donor`.
    """

    action: Action
    required: Cards = ()
    pool: Cards = ()
    pick: int = 0
    joker_as: Cards = ()
    donor: Player = NOBODY
    position_count: int = 0

    def first_move(self) -> Move:
        """The weakest move of this choice."""
        if self.position_count:
            return Move(self.action, positions=tuple(range(self.pick)))
        return Move(self.action, self.required + self.pool[: self.pick], self.joker_as)
