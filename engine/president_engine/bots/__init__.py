"""Bots. Each is given one player's view and events, never the state."""

from enum import Enum, auto

from president_engine.bots.at_random import random_move
from president_engine.bots.heuristic import heuristic_move
from president_engine.bots.interface import Bot, SearchBot, heuristic_bot, legal_moves, random_bot
from president_engine.bots.search import search_move

__all__ = [
    "Bot",
    "BotLevel",
    "SearchBot",
    "heuristic_bot",
    "heuristic_move",
    "legal_moves",
    "random_bot",
    "random_move",
    "search_move",
]


class BotLevel(Enum):
    """Names a bot: `RANDOM` for `random_move`, `HEURISTIC` for `heuristic_move`, `SEARCH` for `search_move`."""

    RANDOM = auto()
    HEURISTIC = auto()
    SEARCH = auto()
