"""Printing a response as canonical ProtoJSON, with zero values and empty lists.

It gives what protobuf's own printer gives, several times faster, by working out once what each field needs.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, Final, TypeAlias

import orjson
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from president_bridge.descriptors import Field, MessageType
from president_service.convert.moves import CACHED_CHOICES

Converter: TypeAlias = Callable[[Any], Any]

_RECURRING: Final = (
    *("Choice", "DealResult", "Duration", "Play", "Player", "Rules", "Timestamp", "Turn"),
    *("CardsPlayed", "Passed", "TrickEnded"),
)
"""Message types whose values often repeat from one response to the next, so their JSON form is cached."""
_NOT_FINITE: Final = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}
_SCALARS: Final[dict[int, Converter | None]] = {
    FieldDescriptor.TYPE_BOOL: None,
    FieldDescriptor.TYPE_STRING: None,
    FieldDescriptor.TYPE_INT32: None,
    FieldDescriptor.TYPE_INT64: str,
    FieldDescriptor.TYPE_DOUBLE: lambda number: _NOT_FINITE.get(str(number), number),
}


def to_json(message: Message) -> bytes:
    return orjson.dumps(to_dict(message))


def to_dict(message: Message) -> Any:
    """The result shares parts with a cache, so the caller must not modify it."""
    return _converter(message.DESCRIPTOR)(message)


@cache
def _converter(message: MessageType) -> Converter:
    if message.full_name in ("google.protobuf.Timestamp", "google.protobuf.Duration"):
        return lambda time: time.ToJsonString()
    if message.full_name == "google.protobuf.Any":
        return MessageToDict

    plan = {field: (field.json_name, _field_converter(field)) for field in message.fields}
    zeros = {field.json_name: _zero(field) for field in message.fields if not field.has_presence}

    def convert(value: Message) -> dict[str, Any]:
        printed = zeros.copy()
        for field, item in value.ListFields():
            name, converter = plan[field]
            printed[name] = converter(item) if converter else item
        return printed

    return convert


@cache
def _caching_converter(message: MessageType) -> Converter:
    parse = GetMessageClass(message).FromString
    convert = _converter(message)
    cached = lru_cache(CACHED_CHOICES if message.name == "Choice" else 2048)(lambda encoded: convert(parse(encoded)))
    return lambda value: cached(value.SerializeToString())


def _field_converter(field: Field) -> Converter | None:
    """None for a value that is printed as it is."""
    if _is_map(field):
        return dict
    single = _value_converter(field)
    if not field.is_repeated:
        return single
    return list if single is None else lambda items: list(map(single, items))


def _value_converter(field: Field) -> Converter | None:
    if field.message_type:
        return (_caching_converter if field.message_type.name in _RECURRING else _converter)(field.message_type)
    if field.enum_type:
        names = {value.number: value.name for value in field.enum_type.values}
        return lambda number: names.get(number, number)
    if field.type not in _SCALARS:
        raise NotImplementedError(f"{field.full_name} is of a type that the API does not use")
    return _SCALARS[field.type]


def _zero(field: Field) -> Any:
    if field.is_repeated:
        return {} if _is_map(field) else []
    converter = _value_converter(field)
    return converter(field.default_value) if converter else field.default_value


def _is_map(field: Field) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)
