"""An operator's own presets, from a TOML file with a table for each."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import accumulate, takewhile
from operator import getitem
from pathlib import Path
from typing import Any, Final

from president_cli.house_rules import read_options
from president_engine import PRESETS, Preset, Refusal, Rules, preset
from president_engine.presets import canonical_name
from president_engine.refusals import quoted
from president_engine.rules import fewest_players

_MOST_KILOBYTES: Final = 32
_FIELDS: Final = {"base": str, "title": str, "description": str, "rules": dict}


class _Fault(Exception):
    """`keys` is the path to the invalid value in the TOML document."""

    def __init__(self, problem: str, *keys: str) -> None:
        self.problem, self.keys = problem, keys


def read_presets(path: str) -> tuple[Preset, ...]:
    """The built-in presets, and then the file's. Raises `ValueError`, with the line at fault."""
    presets, text = list(PRESETS), _text(Path(path))
    try:
        for name, table in tomllib.loads(text).items():
            presets.append(_preset(name, table, presets))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not TOML: {error}") from None
    except RecursionError:
        raise ValueError(f"{path} is nested too deeply") from None
    except _Fault as fault:
        place = f"{path}, line {_line_of(fault.keys, text)}, in {quoted(fault.keys[0])}"
        raise ValueError(f"{place}: {fault.problem}") from None
    return tuple(presets)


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


def _preset(key: str, table: object, earlier: Sequence[Preset]) -> Preset:
    name = canonical_name(key)
    if not isinstance(table, dict):
        raise _Fault("each preset is a table, which begins with its name in square brackets", key)
    if not re.fullmatch(r"[a-z0-9_]{1,40}", name):
        raise _Fault("a name is 1 to 40 letters from a to z, digits and underscores", key)
    if any(each.name == name for each in earlier):
        raise _Fault("there is a preset of this name already", key)
    for field, value in table.items():
        if field not in _FIELDS:
            raise _Fault(f"{quoted(field)} is none of {', '.join(_FIELDS)}: options go under rules", key, field)
        if not isinstance(value, _FIELDS[field]):
            raise _Fault(f"{field} takes {'a table of options' if field == 'rules' else 'text in quotes'}", key, field)
    with _blaming(key, "base"):
        base = preset(table.get("base", PRESETS[0].name), earlier)
    rules = _rules(key, base, table.get("rules", {}))
    counts = list(takewhile(partial(_can_play, rules), range(fewest_players(rules), base.max_players + 1)))
    return Preset(name, table.get("title", key), table.get("description", ""), counts[0], counts[-1], rules)


def _rules(key: str, base: Preset, written: dict[str, Any]) -> Rules:
    options: dict[str, Any] = {}
    spellings: dict[str, str] = {}
    for option, value in written.items():
        with _blaming(key, "rules", option):
            options |= (read := read_options([f"{option}={value}"]))
        spellings |= dict.fromkeys(read, option)
    try:
        rules = replace(base.rules, **options)
        rules.check_player_count(fewest_players(rules))
    except Refusal as refusal:
        # When two options conflict, report the line of the later one.
        named = [spelling for option, spelling in spellings.items() if re.search(rf"\b{option}\b", refusal.message)]
        raise _Fault(refusal.message, key, "rules", *named[-1:]) from None
    return rules


def _can_play(rules: Rules, count: int) -> bool:
    with suppress(Refusal):
        rules.check_player_count(count)
        return True
    return False


@contextmanager
def _blaming(*keys: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise _Fault(refusal.message, *keys) from None


def _line_of(keys: Sequence[str], text: str) -> int:
    """tomllib reports no positions, so this parses one more line at a time until the value appears."""
    for number, start in enumerate(accumulate(line + "\n" for line in text.split("\n")), 1):
        with suppress(tomllib.TOMLDecodeError, KeyError):
            reduce(getitem, keys, tomllib.loads(start))
            return number
    return 1
