"""The bots that can take a seat, behind one signature."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from time import thread_time

from president_engine.bots import BotLevel, heuristic_move, random_move, search_move
from president_engine.events import Event
from president_engine.moves import Move
from president_engine.views import View

Strategy = Callable[[View, Iterable[Event], Random], Move]
"""Chooses a move from a player's view and this deal's events, as that player saw them."""


@dataclass(frozen=True)
class Bot:
    """Bots with the same name are reported together. The strategy must pickle."""

    name: str
    strategy: Strategy


def bot(level: BotLevel, think_seconds: float) -> Bot:
    strategies: dict[BotLevel, Strategy] = {
        BotLevel.RANDOM: _random,
        BotLevel.HEURISTIC: _heuristic,
        BotLevel.SEARCH: _Search(think_seconds),
    }
    return Bot(level.name.lower(), strategies[level])


def _random(view: View, _events: Iterable[Event], rng: Random) -> Move:
    return random_move(view, rng)


def _heuristic(view: View, _events: Iterable[Event], _rng: Random) -> Move:
    return heuristic_move(view)


@dataclass(frozen=True)
class _Search:
    seconds: float

    def __call__(self, view: View, events: Iterable[Event], rng: Random) -> Move:
        # CPU time, so that a busy machine makes a run slower without making the bot weaker.
        deadline = thread_time() + self.seconds
        return search_move(view, list(events), rng, lambda: thread_time() < deadline)
