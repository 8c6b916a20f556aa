"""Rules and presets, to and from protobuf. An option has the same name in both, so a new one needs no code here."""

from dataclasses import fields, replace
from typing import Any, Final

from president.v1 import rules_pb2
from president_engine.playing_cards import card, card_name
from president_engine.presets import Preset
from president_engine.rules import Rules
from president_service.convert.enums import EnumMap

_DEFAULTS: Final = Rules()
_ENUMS: Final[dict[str, EnumMap[Any]]] = {
    option.name: EnumMap(type(getattr(_DEFAULTS, option.name)), option.enum_type)
    for option in rules_pb2.Rules.DESCRIPTOR.fields
    if option.enum_type
}


def rules_to_proto(rules: Rules) -> rules_pb2.Rules:
    options = {option.name: getattr(rules, option.name) for option in fields(rules) if option.init}
    options |= {name: enum_map.to_proto(options[name]) for name, enum_map in _ENUMS.items()}
    options["lead_card"] = "" if rules.lead_card is None else card_name(rules.lead_card)
    return rules_pb2.Rules(**options)


def rules_from_proto(message: rules_pb2.Rules, base: Rules = _DEFAULTS) -> Rules:
    """`base`, overridden by each option that `message` sets."""
    options = {option.name: value for option, value in message.ListFields()}
    options |= {name: _ENUMS[name].required(options[name], f"rules.{name}") for name in _ENUMS if name in options}
    if "lead_card" in options:
        options["lead_card"] = card(message.lead_card) if message.lead_card.strip() else None
    return replace(base, **options)


def preset_to_proto(preset: Preset) -> rules_pb2.Preset:
    return rules_pb2.Preset(
        name=preset.name,
        title=preset.title,
        description=preset.description,
        min_players=preset.min_players,
        max_players=preset.max_players,
        rules=rules_to_proto(preset.rules),
    )
