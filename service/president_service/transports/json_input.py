"""Reading a request from ProtoJSON or a query string.

Protobuf's own parser is several times slower, accepts some wrong shapes, and does not list an enum's values in errors.
So the kinds of field that our requests have are read here, and only other kinds are passed to it.

A reader's error message starts with a space. Each enclosing reader puts its own step of the path in front, so a good
request builds no paths.
"""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from typing import Any, Final, NamedTuple, TypeAlias

from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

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
        text = body.decode(json.detect_encoding(body), "surrogatepass")
        if len(text) > limits.REQUEST_OBJECTS:  # Each value takes at least a character.
            _count_values(text)
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise malformed(source, f"is not JSON: {error.msg} at line {error.lineno}, column {error.colno}") from None
    except ValueError:
        raise malformed(source, "is not JSON in UTF-8, or holds a number of absurd length") from None


def _count_values(text: str) -> None:
    """Counts the punctuation outside strings, which is far cheaper than decoding: a value follows each mark."""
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
    """By both spellings of their names."""
    members = {}
    for field in message.fields:
        oneof = field.containing_oneof.fields if field.containing_oneof else []
        excludes = tuple(other.name for other in oneof if other != field)
        members[field.json_name] = members[field.name] = _Member(field.name, _field_reader(field), excludes)
    return members


def _field_reader(field: Field) -> Reader:
    if field.message_type and field.message_type.GetOptions().map_entry:
        if all(part.type == FieldDescriptor.TYPE_STRING for part in field.message_type.fields):
            return _string_map
    elif read := _value_reader(field):
        return partial(_list, read) if field.is_repeated else read
    return partial(_read_by_protobuf, field)


def _value_reader(field: Field) -> Reader | None:
    if field.enum_type:
        numbers = {key: each.number for each in field.enum_type.values for key in (each.name, each.number)}
        return partial(_enum, field.enum_type, numbers)
    if not field.message_type:
        return _SCALARS.get(field.type)
    if field.message_type.file.package != "google.protobuf":
        return partial(_object, field.message_type)
    return _duration if field.message_type.name == "Duration" else None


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


def _read_by_protobuf(field: Field, value: Any) -> Any:
    holder = GetMessageClass(field.containing_type)()  # type: ignore[arg-type]
    try:
        json_format.Parse(json.dumps({field.name: value}), holder)
    except json_format.ParseError:
        raise _wrong("is not a value of its type, as ProtoJSON writes it") from None
    return getattr(holder, field.name)
