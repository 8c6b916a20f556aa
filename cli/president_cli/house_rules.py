"""Options as people type them on a command line: `revolution=deal`, `lead-card=qh`, `runs`."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from difflib import get_close_matches
from enum import Enum
from typing import Any, Final, TypeVar

from google.protobuf.json_format import MessageToDict

from president.v1 import rules_pb2
from president_bridge.rules import options_to_proto
from president_engine.playing_cards import card, card_name, rank_name
from president_engine.refusals import Reason, Refusal, quoted
from president_engine.rules import Rules, check_range

_T = TypeVar("_T")
_DEFAULTS: Final = {option.name: option.default for option in fields(Rules)}
_NONE: Final = ("", "none", "off")
_SWITCHES: Final = {
    "on": True,
    "off": False,
    "yes": True,
    "no": False,
    "true": True,
    "false": False,
    "1": True,
    "0": False,
}


def with_house_rules(rules: Rules, texts: Iterable[str]) -> Rules:
    return replace(rules, **read_options(texts))


def overrides(texts: Iterable[str]) -> rules_pb2.Rules | None:
    """Sets only the options that are named, since an older server refuses any that it does not know."""
    return options_to_proto(changes) if (changes := read_options(texts)) else None


def written_out(rules: Rules) -> dict[str, object]:
    """Every option, with a value that JSON can hold and `with_house_rules` can read."""
    values = {name: getattr(rules, name) for name in _DEFAULTS}
    values["lead_card"] = "" if rules.lead_card is None else card_name(rules.lead_card)
    return {name: value.name if isinstance(value, Enum) else value for name, value in values.items()}


def rules_from_proto(message: rules_pb2.Rules) -> Rules:
    """An option that is not set keeps its default."""
    options = MessageToDict(message, preserving_proto_field_name=True)
    return replace(Rules(), **{name: _value(name, str(value)) for name, value in options.items()})


def read_options(texts: Iterable[str]) -> dict[str, Any]:
    """Of two values for one option, the later counts."""
    changes: dict[str, Any] = {}
    for text in texts:
        written, equals, value = text.partition("=")
        name = _word(written)
        if name not in _DEFAULTS:
            close = get_close_matches(name[:40], _DEFAULTS, n=1)
            advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(_DEFAULTS)}"
            raise _invalid(f"{quoted(written)} is not a rule: {advice}")
        if not equals and not isinstance(_DEFAULTS[name], bool):
            raise _invalid(f"{name} needs a value: write {name}=VALUE")
        changes[name] = _value(name, value if equals else "on")
    return changes


def _value(name: str, text: str) -> Any:
    default = _DEFAULTS[name]
    if name == "lead_card":
        try:
            return None if _word(text) in _NONE else card(text)
        except Refusal as refusal:
            raise Refusal(refusal.reason, f"{refusal.message} (in {name})") from None
    if name == "skip_rank":
        return "" if _word(text) in _NONE else rank_name(text)
    if isinstance(default, bool):
        return _one_of(name, text, _SWITCHES, "on or off")
    if isinstance(default, Enum):
        members = {member.name.lower(): member for member in type(default)}
        return _one_of(name, _word(text).removeprefix(f"{name}_"), members, " or ".join(members))
    try:
        number = int(text)
    except ValueError:
        raise _invalid(f"{name} takes a whole number, not {quoted(text)}") from None
    check_range(name, number)
    return number


def _one_of(name: str, text: str, values: Mapping[str, _T], described: str) -> _T:
    if _word(text) not in values:
        raise _invalid(f"{name} takes {described}, not {quoted(text)}")
    return values[_word(text)]


def _word(text: str) -> str:
    return "_".join(text.lower().replace("-", " ").split())


def _invalid(message: str) -> Refusal:
    return Refusal(Reason.INVALID_RULES, message)
