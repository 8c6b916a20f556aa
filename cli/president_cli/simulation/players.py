"""The bots that can take a seat: the built-in ones, and any that is named as `module:function`."""

import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from time import thread_time

from president_engine.bots import Bot, BotLevel, SearchBot, heuristic_bot, random_bot
from president_engine.refusals import quoted


class BadBot(Exception):
    """Its message names the bot and its fault."""


def bot_name(word: str) -> str:
    """Returns a bot's canonical name, under which the report groups its results."""
    level = BotLevel.__members__.get(word.upper().removeprefix("BOT_LEVEL_"))
    if level is None and ":" not in word:
        known = ", ".join(each.name.lower() for each in BotLevel)
        raise BadBot(f"{quoted(word)} is not a bot: name one of {known}, or a module:function, for each seat")
    return level.name.lower() if level else word


@cache
def load(name: str, think_seconds: float) -> Bot:
    """Each process loads a bot by its name, so that a bot need not pickle."""
    # CPU time, so that a busy machine makes a run slower without making the bot weaker.
    built_in: dict[str, Bot] = {
        "random": random_bot,
        "heuristic": heuristic_bot,
        "search": SearchBot(think_seconds, thread_time),
    }
    return built_in.get(name) or _imported(name)


def _imported(name: str) -> Bot:
    """Imports `module:function` from the current folder, or `path/to/file.py:function`."""
    module, _, function = name.rpartition(":")
    folder = Path.cwd()
    if module.endswith(".py"):
        folder, module = Path(module).absolute().parent, Path(module).stem
    sys.path.insert(0, str(folder))
    try:
        bot: Bot = getattr(import_module(module), function)
    except Exception as error:
        raise BadBot(f"cannot load {name!r}: {type(error).__name__}: {error}") from None
    if not callable(bot):
        raise BadBot(f"{name!r} is not a function")
    return bot
