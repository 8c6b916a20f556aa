"""Lengths of time as people type them: `30`, `500ms`, `.5 s`, `5min`, `1h`, `7d`."""

import math
import re
from datetime import timedelta
from string import ascii_lowercase
from typing import Final

_MILLISECONDS_IN: Final = {"ms": 1, "s": 1000, "m": 60_000, "min": 60_000, "h": 3_600_000, "d": 86_400_000}


def duration(text: str, *, unit: str = "s", shortest: str = "0", longest: str = "3650d") -> float:
    """Returns the time in `unit`, which is also the unit of a bare number. Raises `ValueError`."""
    length = _length(text, unit)
    if not length >= 0:
        raise ValueError(f"{text!r} is not a duration such as 500ms, 30s, 10m, 12h or 7d")
    if length < _length(shortest, unit):
        raise ValueError(f"it must be at least {shortest}")
    if length > _length(longest, unit):
        raise ValueError(f"it may be at most {longest}")
    return length


def time_span(text: str) -> timedelta:
    return timedelta(seconds=duration(text))


def rounded(span: timedelta) -> str:
    """A length of time to show, in one unit: `90 s`, `12 min`, `5 h` or `3 d`."""
    seconds = max(0.0, span.total_seconds())
    for unit in "d", "h", "min":
        if (count := seconds * 1000 / _MILLISECONDS_IN[unit]) >= 2:
            return f"{round(count)} {unit}"
    return f"{math.ceil(seconds)} s"


def number_and_unit(text: str) -> tuple[float, str]:
    """Commas may separate thousands. Text that is not a number gives NaN, which fails every range check."""
    typed = text.strip().lower()
    number = typed.rstrip(ascii_lowercase + "/")
    try:
        return float(re.sub(r",(?=\d{3}\b)", "", number)), typed.removeprefix(number)
    except ValueError:
        return math.nan, ""


def _length(text: str, unit: str) -> float:
    number, typed_unit = number_and_unit(text)
    return number * _MILLISECONDS_IN.get(typed_unit or unit, math.nan) / _MILLISECONDS_IN[unit]
