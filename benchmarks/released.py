"""The released engine beside today's, in one process, and its bots as rivals for `president simulate`:

president simulate search benchmarks.released:heuristic benchmarks.released:heuristic benchmarks.released:heuristic
"""

import atexit
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random
from time import thread_time
from types import ModuleType
from typing import Any, Final

import president_engine
from president_engine import Event, Move, View
from tools import release

THINK_SECONDS: Final = 0.045


@cache
def engine(module: str = "") -> Any:
    """The released `president_engine`, or one of its modules."""
    if module:
        return import_module(f"{engine().__name__}.{module}")
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    release.extract(folder)
    package = (folder / "engine/president_engine").rename(folder / "engine/released_engine")
    for file in package.rglob("*.py"):
        file.write_text(file.read_text().replace("president_engine", package.name))
    sys.path.append(str(package.parent))
    return import_module(package.name)


def translated(value: Any, into: ModuleType) -> Any:
    """The same value in the other engine's types, without the fields that only one of them has."""
    if isinstance(value, Enum):
        return getattr(into, type(value).__name__)[value.name]
    if isinstance(value, tuple | list):
        return type(value)(translated(each, into) for each in value)
    if not is_dataclass(value):
        return value
    kind = getattr(into, type(value).__name__)
    shared = [field.name for field in fields(kind) if hasattr(value, field.name)]
    return kind(**{name: translated(getattr(value, name), into) for name in shared})


def heuristic(view: View, events: Sequence[Event], rng: Random) -> Move:
    move: Move = translated(engine("bots").heuristic_move(translated(view, engine())), president_engine)
    return move


def search(view: View, events: Sequence[Event], rng: Random) -> Move:
    seen = translated([view, list(events)], engine())
    deadline = thread_time() + THINK_SECONDS
    move: Move = translated(engine("bots").search_move(*seen, rng, lambda: thread_time() < deadline), president_engine)
    return move
