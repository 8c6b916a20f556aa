"""An operator's own presets, from a TOML file with a table for each."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any, Final

from president_cli.house_rules import read_options
from president_cli.toml_file import Fault, read_tables
from president_engine import PRESETS, Preset, Refusal, Rules, preset
from president_engine.presets import canonical_name
from president_engine.refusals import quoted
from president_engine.rules import fewest_players

_FIELDS: Final = {"base": str, "title": str, "description": str, "rules": dict}


def read_presets(path: str) -> tuple[Preset, ...]:
    """The built-in presets, and then the file's. Raises `ValueError`, with the line at fault."""
    presets = list(PRESETS)
    read_tables(path, lambda name, table: presets.append(_preset(name, table, presets)))
    return tuple(presets)


def _preset(key: str, table: dict[str, Any], earlier: Sequence[Preset]) -> Preset:
    name = canonical_name(key)
    if not re.fullmatch(r"[a-z0-9_]{1,40}", name):
        raise Fault("a name is 1 to 40 letters from a to z, digits and underscores", key)
    if any(each.name == name for each in earlier):
        raise Fault("there is a preset of this name already", key)
    for field, value in table.items():
        if field not in _FIELDS:
            raise Fault(f"{quoted(field)} is none of {', '.join(_FIELDS)}: options go under rules", key, field)
        if not isinstance(value, _FIELDS[field]):
            raise Fault(f"{field} takes {'a table of options' if field == 'rules' else 'text in quotes'}", key, field)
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
        raise Fault(refusal.message, key, "rules", *named[-1:]) from None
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
        raise Fault(refusal.message, *keys) from None
