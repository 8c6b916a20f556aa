"""What a bot is, and the built-in ones in that form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeAlias

from president_engine.bots.at_random import random_move
from president_engine.bots.heuristic import heuristic_move, interrupting_move
from president_engine.bots.search import search_move
from president_engine.events import Event
from president_engine.moves import Move
from president_engine.views import View

Bot: TypeAlias = Callable[[View, Sequence[Event], Random], Move | None]
"""Chooses a move from one player's view, this deal's events as that player saw them, and a source of chance.

It is called on the player's turn, and also whenever the view has `interrupts`. Only then may it return None, to wait.
"""


class NoMove(ValueError):
    """A bot's answer was not a move."""


def ask(bot: Bot, view: View, events: Sequence[Event], rng: Random) -> Move | None:
    move: object = bot(view, events, rng)
    if isinstance(move, Move) or (move is None and not view.choices):
        return move
    raise NoMove(f"a bot must return a Move{'' if view.choices else ' or None'}, not {type(move).__name__}")


def legal_moves(view: View) -> list[Move]:
    """Returns every move that the viewer may make now, on turn or out of turn: weakest first, and the pass last.

    A large gift can be made in thousands of ways. `Choice.moves` yields them one at a time.

    >>> deal = ScriptedDeal((cards("3C 9H 9S"), cards("4C 5C"), cards("4D 5D")))
    >>> state, _ = new_game(Setup(Rules(), 3, 1, (deal,)))
    >>> [card_names(move.cards) for move in legal_moves(view(state, 1))]
    [['3C'], ['9H'], ['9S'], ['9H', '9S']]
    """
    return [move for choice in view.choices or view.interrupts for move in choice.moves()]


def random_bot(view: View, events: Sequence[Event], rng: Random) -> Move | None:
    """The `Bot` of `random_move`. It jumps in as the heuristic does."""
    return random_move(view, rng) if view.choices else interrupting_move(view)


def heuristic_bot(view: View, events: Sequence[Event], rng: Random) -> Move | None:
    """The `Bot` of `heuristic_move`. It jumps in whenever it can, unless that would leave it only jokers.

    >>> deal = ScriptedDeal((cards("3C 7C 7D"), cards("4C 5C"), cards("7H 7S 9C")))
    >>> state, _ = new_game(Setup(preset("american").rules, 3, 1, (deal,)))
    >>> state, events = apply(state, 1, Move(Action.PLAY, cards("7C 7D")))
    >>> card_names(heuristic_bot(view(state, 3), events, Random(1)).cards)
    ['7H', '7S']
    """
    return heuristic_move(view) if view.choices else interrupting_move(view)


@dataclass
class SearchBot:
    """The `Bot` of `search_move`. It thinks for `seconds` a move by `clock`, such as `time.thread_time`."""

    seconds: float
    clock: Callable[[], float]

    def __call__(self, view: View, events: Sequence[Event], rng: Random) -> Move | None:
        if not view.choices:
            return interrupting_move(view)
        deadline = self.clock() + self.seconds
        return search_move(view, events, rng, lambda: self.clock() < deadline)
