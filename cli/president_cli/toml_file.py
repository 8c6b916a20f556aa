"""Reads an operator's TOML file of named tables, and reports a fault with its line."""

import re
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import accumulate
from operator import getitem
from pathlib import Path
from typing import Any, Final

from president_engine.refusals import quoted

_MOST_KILOBYTES: Final = 32


class Fault(Exception):
    """`keys` is the path to the invalid value in the TOML document."""

    def __init__(self, problem: str, *keys: str) -> None:
        self.problem, self.keys = problem, keys


def read_tables(path: str, take: Callable[[str, dict[str, Any]], object], is_secret: bool = False) -> None:
    """Passes each table to `take`, which may raise `Fault`. Raises `ValueError`, which quotes no secret file."""
    text = _text(Path(path))
    try:
        for name, table in tomllib.loads(text).items():
            if not isinstance(table, dict):
                raise Fault("each entry is a table, which begins with its name in square brackets", name)
            take(name, table)
    except tomllib.TOMLDecodeError as error:
        problem = re.sub(r".*\(at (.*)\)", r"see \1", str(error), flags=re.DOTALL) if is_secret else error
        raise ValueError(f"{path} is not TOML: {problem}") from None
    except RecursionError:
        raise ValueError(f"{path} is nested too deeply") from None
    except Fault as fault:
        place = f"{path}, line {_line_of(fault.keys, text)}" + ("" if is_secret else f", in {quoted(fault.keys[0])}")
        raise ValueError(f"{place}: {fault.problem}") from None


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_KILOBYTES * 1024 + 1)
        if len(data) > _MOST_KILOBYTES * 1024:
            raise ValueError(f"{path} is larger than {_MOST_KILOBYTES} KiB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise ValueError(f"{path} is not UTF-8 text") from None


def _line_of(keys: Sequence[str], text: str) -> int:
    """tomllib reports no positions, so this parses one more line at a time until the value appears."""
    for number, start in enumerate(accumulate(line + "\n" for line in text.split("\n")), 1):
        with suppress(tomllib.TOMLDecodeError, KeyError):
            reduce(getitem, keys, tomllib.loads(start))
            return number
    return 1
