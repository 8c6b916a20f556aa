"""Bots. Each is given one player's view and events, never the state."""

from enum import Enum, auto

from president_engine.bots.heuristic import heuristic_move
from president_engine.bots.random_bot import random_move
from president_engine.bots.search import search_move

__all__ = ["BotLevel", "heuristic_move", "random_move", "search_move"]


class BotLevel(Enum):
    """Names a bot: `RANDOM` for `random_move`, `HEURISTIC` for `heuristic_move`, `SEARCH` for `search_move`."""

    RANDOM = auto()
    HEURISTIC = auto()
    SEARCH = auto()
