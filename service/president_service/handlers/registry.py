"""Finds each method's handler by its name: `get_game`, in any of the modules below, handles `GetGame`."""

from collections.abc import Callable
from inspect import getmembers, isfunction
from typing import Any, Final

from president_service.handlers import (
    creation,
    joining,
    listing,
    people,
    platform,
    playing,
    queueing,
    rematching,
    seating,
    watching,
)

HANDLERS: Final[dict[str, Callable[..., Any]]] = {
    name.title().replace("_", ""): function
    for module in (creation, joining, listing, people, platform, playing, queueing, rematching, seating, watching)
    for name, function in getmembers(module, isfunction)
    if function.__module__ == module.__name__ and not name.startswith("_")
}
