"""Reading a request from ProtoJSON or a query string.

Protobuf's own parser is several times slower, accepts some wrong shapes, and does not list an enum's values in errors.
This one reads only the types of field that our requests have.

A reader's error message starts with a space. Each enclosing reader prefixes its part of the field's path, so the path
is built only for a bad request.
"""

import codecs
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from typing import Any, Final, NamedTuple, TypeAlias

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message

from president_bridge.descriptors import EnumType, Field, MessageType
from president_engine.refusals import quoted
from president_service import limits
from president_service.convert.enums import not_in_enum
from president_service.errors import ApiError, malformed
from president_service.transports.protobuf_input import check_counts

Reader: TypeAlias = Callable[[Any], Any]
"""Turns a JSON value into what a message's constructor takes."""

_INT32: Final = range(-(2**31), 2**31)
_INTEGER: Final = re.compile(r"[-+]?[0-9]{1,20}")
_NUMBER: Final = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_DURATION: Final = re.compile(r"[-+]?[0-9]++(?:\.[0-9]*+)?s")
_FLAGS: Final = {"true": True, "1": True, "false": False, "0": False}


def parse(request_type: type[Message], body: bytes, source: str = "the body") -> Message:
    """An empty body is an empty request."""
    try:
        return _request(request_type, _decode(body, source) if body.strip() else {}, source)
    except RecursionError:
        raise malformed(source, "is nested far deeper than any request") from None


def parse_query(request_type: type[Message], parameters: Iterable[tuple[str, str]]) -> Message:
    members = _members(request_type.DESCRIPTOR)
    values = _without_repeats(parameters)
    for name, text in values.items():
        if name in members and members[name].read is _boolean:
            values[name] = _FLAGS.get(text.lower(), text)
    return _request(request_type, values, "the query")


def _decode(body: bytes, source: str) -> Any:
    try:
        text = body.removeprefix(codecs.BOM_UTF8).decode()
        if len(text) > limits.REQUEST_OBJECTS:  # Each value takes at least a character.
            _count_values(text)
        return _DECODER.decode(text)
    except UnicodeDecodeError as error:
        raise malformed(source, f"is not JSON in UTF-8: byte {error.start + 1} is in another encoding") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise malformed(source, f"is not JSON in UTF-8: {error.msg} at {place}") from None
    except ValueError:
        raise malformed(source, "holds a number with too many digits") from None


def _count_values(text: str) -> None:
    """Counts objects and values by the `{`, `[` and `,` outside strings, which is far cheaper than decoding."""
    marks = "".join(text.replace("\\\\", "").replace('\\"', "").split('"')[::2])
    objects = marks.count("{")
    check_counts(objects, values=objects + marks.count("[") + marks.count(","))


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    values = {}
    for name, value in pairs:
        if name in values:
            raise malformed(quoted(name), "is given twice")
        values[name] = value
    return values


_DECODER: Final = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _request(request_type: type[Message], value: Any, source: str) -> Message:
    try:
        return request_type(**_object(request_type.DESCRIPTOR, value))
    except ApiError as error:
        is_in_field = error.message.startswith(".")
        raise ApiError(error.reason, error.message[1:] if is_in_field else source + error.message) from None


def _wrong(problem: str) -> ApiError:
    return malformed("", problem)


def _within(step: str, error: ApiError) -> ApiError:
    return ApiError(error.reason, step + error.message)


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
    read: Reader
    if field.type in _SCALARS:
        read = _SCALARS[field.type]
    elif field.enum_type:
        numbers = {key: each.number for each in field.enum_type.values for key in (each.name, each.number)}
        read = partial(_enum, field.enum_type, numbers)
    elif message and message.full_name == "google.protobuf.Duration":
        read = _duration
    elif message and not is_map and message.file.package != "google.protobuf":
        read = partial(_object, message)
    else:
        raise NotImplementedError(f"json_input.py has no reader for the type of {field.full_name}")
    return partial(_list, read) if field.is_repeated else read


def _object(message: MessageType, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _wrong("must be a JSON object")
    members = _members(message)
    fields: dict[str, Any] = {}
    for key, item in value.items():
        if key not in members:
            known = ", ".join(field.json_name for field in message.fields) or "none"
            raise _wrong(f"has no field {key[:64]!r}; its fields are: {known}")
        name, read, excludes = members[key]
        try:
            if name in fields:
                raise _wrong("is given twice, in two spellings")
            for other in excludes:
                if item is not None and fields.get(other) is not None:
                    raise _wrong(f"cannot be given together with {other}")
            fields[name] = None if item is None else read(item)
        except ApiError as error:
            raise _within(f".{key}", error) from None
    return fields


def _list(read: Reader, value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise _wrong("must be a list")
    items = []
    try:
        for item in value:
            items.append(read(item))
    except ApiError as error:
        raise _within(f"[{len(items)}]", error) from None
    return items


def _string_map(value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        raise _wrong("must be a JSON object of strings")
    for key, item in value.items():
        try:
            _string(key)
            _string(item)
        except ApiError as error:
            raise _within(f"[{quoted(key)}]", error) from None
    return value


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise _wrong("must be a string")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise _wrong("holds half of a surrogate pair, which is not text") from None
    return value


def _boolean(value: Any) -> bool:
    if not isinstance(value, bool):
        raise _wrong("must be true or false")
    return value


def _int32(value: Any) -> int:
    # A float holds every 32-bit integer exactly, and costs the same whatever the exponent.
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        value = float(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or value not in _INT32:
        raise _wrong("must be a whole number that fits in 32 bits")
    return value


_SCALARS: Final[dict[int, Reader]] = {
    FieldDescriptor.TYPE_BOOL: _boolean,
    FieldDescriptor.TYPE_INT32: _int32,
    FieldDescriptor.TYPE_STRING: _string,
}


def _enum(enum: EnumType, numbers: dict[Any, int], value: Any) -> int:
    if isinstance(value, str) and _INTEGER.fullmatch(value):
        value = int(value)
    if type(value) not in (str, int, float) or value not in numbers:
        raise not_in_enum("", enum)
    return numbers[value]


def _duration(value: Any) -> Duration:
    # The pattern comes first because protobuf misreads some other forms: "1.5e-1s" as 1.05 s.
    if isinstance(value, str) and _DURATION.fullmatch(value):
        with suppress(ValueError):
            duration = Duration()
            duration.FromJsonString(value)
            return duration
    raise _wrong('must be seconds written as a string, such as "30s" or "0.5s"')
