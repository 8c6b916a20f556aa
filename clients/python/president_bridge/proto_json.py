"""Reads a message from ProtoJSON, for the service's requests and for exported records.

Protobuf's own parser is several times slower, accepts some wrong shapes, and does not list an enum's values in errors.
This one reads only the types of field that our messages have.
"""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from typing import Any, Final, NamedTuple, TypeAlias, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from president_bridge.descriptors import EnumType, Field, MessageType
from president_engine.refusals import quoted

M = TypeVar("M", bound=Message)
Reader: TypeAlias = Callable[[Any], Any]
"""Turns a JSON value into what a message's constructor takes."""

_INT32: Final = range(-(2**31), 2**31)
_INTEGER: Final = re.compile(r"[-+]?[0-9]{1,20}")
_NUMBER: Final = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_DURATION: Final = re.compile(r"[-+]?[0-9]++(?:\.[0-9]*+)?s")


class Misfit(Exception):
    """`path` leads to the value at fault, as in `players[0].bot`. `found` holds that value, if it is the trouble."""

    def __init__(self, problem: str, *found: object, path: str = "") -> None:
        self.problem, self.found, self.path = problem, found, path

    def within(self, step: str) -> "Misfit":
        """Each enclosing reader adds its step, so that a path is built only for bad input."""
        self.path = step + ("." if self.path[:1] not in "[" else "") + self.path
        return self


def without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    values = {}
    for name, value in pairs:
        if name in values:
            raise Misfit("is given twice", path=quoted(name))
        values[name] = value
    return values


decode: Final = json.JSONDecoder(object_pairs_hook=without_repeats).decode


def read(kind: type[M], value: Any) -> M:
    """`value` is decoded JSON. Raises `Misfit`."""
    return kind(**_object(kind.DESCRIPTOR, value))


class _Member(NamedTuple):
    name: str
    read: Reader
    excludes: tuple[str, ...]
    """The other fields of its oneof."""


@cache
def _members(message: MessageType) -> dict[str, _Member]:
    """A message's fields, by both their proto names and their JSON names."""
    members = {}
    for field in message.fields:
        oneof = field.containing_oneof.fields if field.containing_oneof else []
        excludes = tuple(other.name for other in oneof if other != field)
        members[field.json_name] = members[field.name] = _Member(field.name, _field_reader(field), excludes)
    return members


def _field_reader(field: Field) -> Reader:
    message = field.message_type
    is_map = message and message.GetOptions().map_entry
    if message and is_map and all(part.type == FieldDescriptor.TYPE_STRING for part in message.fields):
        return _string_map
    if field.enum_type:
        numbers = {key: each.number for each in field.enum_type.values for key in (each.name, each.number)}
        read_one: Reader = partial(_enum, field.enum_type, numbers)
    elif message and not is_map and message.file.package != "google.protobuf":
        read_one = partial(_object, message)
    elif (kind := message.full_name if message else field.type) in _READERS:
        read_one = _READERS[kind]
    else:
        raise NotImplementedError(f"proto_json.py has no reader for the type of {field.full_name}")
    return partial(_list, read_one) if field.is_repeated else read_one


def _object(message: MessageType, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Misfit("must be a JSON object", value)
    members = _members(message)
    fields: dict[str, Any] = {}
    for key, item in value.items():
        if key not in members:
            known = ", ".join(field.json_name for field in message.fields) or "none"
            raise Misfit(f"has no field {key[:64]!r}; its fields are: {known}")
        name, read_value, excludes = members[key]
        try:
            if name in fields:
                raise Misfit("is given twice, in two spellings")
            for other in excludes:
                if item is not None and fields.get(other) is not None:
                    raise Misfit(f"cannot be given together with {other}")
            fields[name] = None if item is None else read_value(item)
        except Misfit as misfit:
            raise misfit.within(key) from None
    return fields


def _list(read_item: Reader, value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise Misfit("must be a list", value)
    items = []
    try:
        for item in value:
            items.append(read_item(item))
    except Misfit as misfit:
        raise misfit.within(f"[{len(items)}]") from None
    return items


def _string_map(value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        raise Misfit("must be a JSON object of strings", value)
    for key, item in value.items():
        try:
            _string(key)
            _string(item)
        except Misfit as misfit:
            raise misfit.within(f"[{quoted(key)}]") from None
    return value


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise Misfit("must be a string", value)
    try:
        value.encode()
    except UnicodeEncodeError:
        raise Misfit("holds half of a surrogate pair, which is not text") from None
    return value


def _boolean(value: Any) -> bool:
    if not isinstance(value, bool):
        raise Misfit("must be true or false", value)
    return value


def _int32(value: Any) -> int:
    # A float holds every 32-bit integer exactly, and costs the same whatever the exponent.
    number = float(value) if isinstance(value, str) and _NUMBER.fullmatch(value) else value
    if isinstance(number, float) and number.is_integer():
        number = int(number)
    if type(number) is not int or number not in _INT32:
        raise Misfit("must be a whole number that fits in 32 bits", value)
    return number


def _enum(enum: EnumType, numbers: dict[Any, int], value: Any) -> int:
    if isinstance(value, str) and _INTEGER.fullmatch(value):
        value = int(value)
    if type(value) not in (str, int, float) or value not in numbers:
        raise Misfit(must_be_in(enum), value)
    return numbers[value]


def must_be_in(enum: EnumType) -> str:
    return f"must be one of {', '.join(value.name for value in enum.values if value.number)}"


def _time(kind: type[Duration | Timestamp], example: str, value: Any) -> Duration | Timestamp:
    # The pattern comes first because protobuf misreads some other forms of duration: "1.5e-1s" as 1.05 s.
    if isinstance(value, str) and (kind is Timestamp or _DURATION.fullmatch(value)):
        with suppress(ValueError, OverflowError):
            time = kind()
            time.FromJsonString(value)
            return time
    raise Misfit(f"must be {example}", value)


_READERS: Final[dict[int | str, Reader]] = {
    FieldDescriptor.TYPE_BOOL: _boolean,
    FieldDescriptor.TYPE_INT32: _int32,
    FieldDescriptor.TYPE_STRING: _string,
    "google.protobuf.Duration": partial(_time, Duration, 'seconds written as a string, such as "30s" or "0.5s"'),
    "google.protobuf.Timestamp": partial(_time, Timestamp, "a time such as 2026-01-31T12:00:00Z"),
}
