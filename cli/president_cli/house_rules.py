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
from president_engine.typed_text import plain_form

_T = TypeVar("_T")
_DEFAULTS: Final = {option.name: option.default for option in fields(Rules)}
_NONE: Final = ("", "none", "off")
_SWITCHES: Final = dict.fromkeys(("on", "yes", "true", "1"), True) | dict.fromkeys(("off", "no", "false", "0"), False)


def with_house_rules(rules: Rules, texts: Iterable[str]) -> Rules:
    return replace(rules, **read_options(texts))


def overrides(texts: Iterable[str]) -> rules_pb2.Rules | None:
    """Sets only the options that are named, so that the server takes the rest from the preset."""
    return options_to_proto(changes) if (changes := read_options(texts)) else None


def written_out(rules: Rules) -> dict[str, object]:
    """Every option, with a value that JSON can hold and `with_house_rules` can read."""
    values = {name: getattr(rules, name) for name in _DEFAULTS}
    values["lead_card"] = "" if rules.lead_card is None else card_name(rules.lead_card)
    return {name: value.name if isinstance(value, Enum) else value for name, value in values.items()}


def differences(rules: Rules, base: Rules | None) -> list[str]:
    """Each option that differs from `base`, as `name=value`. With no `base`, every option."""
    usual = written_out(base) if base else {}
    return [f"{name}={value}".lower() for name, value in written_out(rules).items() if value != usual.get(name)]


def checked_rules(message: rules_pb2.Rules) -> Rules:
    """Validates a message's options as if they had been typed. An option that is not set keeps its default."""
    options = MessageToDict(message, preserving_proto_field_name=True)
    return replace(Rules(), **{name: _value(name, str(value)) for name, value in options.items()})


def read_options(texts: Iterable[str]) -> dict[str, Any]:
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
        chosen = _value(name, value if equals else "on")
        if changes.setdefault(name, chosen) != chosen:
            raise _invalid(f"{name} is given two different values")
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
    return "_".join(plain_form(text).lower().replace("-", " ").split())


def _invalid(message: str) -> Refusal:
    return Refusal(Reason.INVALID_RULES, message)
