"""Reading a request from ProtoJSON or a query string.

Protobuf's own parser is several times slower, accepts some wrong shapes, and does not list an enum's values in errors.
This covers the kinds of field that our requests have.
"""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any, Final

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message

from president_engine.refusals import quoted
from president_service.convert.descriptors import EnumType, Field, MessageType
from president_service.convert.enums import not_in_enum
from president_service.errors import ApiError, Fault, malformed

_INT32: Final = range(-(2**31), 2**31)
_INTEGER: Final = re.compile(r"-?[0-9]{1,10}")
_DURATION: Final = re.compile(r"(-?)([0-9]{1,11})(?:\.([0-9]{1,9}))?s")
_FLAGS: Final = {"true": True, "1": True, "false": False, "0": False}


def parse(request_type: type[Message], body: bytes) -> Message:
    """An empty body is an empty request."""
    try:
        value = _DECODER.decode(body.decode(json.detect_encoding(body), "surrogatepass")) if body.strip() else {}
    except json.JSONDecodeError as error:
        raise malformed("the body", f"is not JSON: {error.msg} at line {error.lineno}, column {error.colno}") from None
    except RecursionError:
        raise malformed("the body", "is nested far deeper than any request") from None
    except ValueError:
        raise malformed("the body", "is not JSON in UTF-8, or holds a number of absurd length") from None
    return request_type(**_fields(value, request_type.DESCRIPTOR, ""))


def parse_query(request_type: type[Message], parameters: Iterable[tuple[str, str]]) -> Message:
    fields = _by_name(request_type.DESCRIPTOR)
    values = _without_repeats(parameters)
    for name, text in values.items():
        if name in fields and fields[name].type == FieldDescriptor.TYPE_BOOL:
            values[name] = _FLAGS.get(text.lower(), text)
        elif name in fields and fields[name].type == FieldDescriptor.TYPE_ENUM and _INTEGER.fullmatch(text):
            values[name] = int(text)
    return request_type(**_fields(values, request_type.DESCRIPTOR, ""))


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    values = {}
    for name, value in pairs:
        if name in values:
            raise malformed(quoted(name), "is given twice")
        values[name] = value
    return values


_DECODER: Final = json.JSONDecoder(object_pairs_hook=_without_repeats)


@cache
def _members(enum: EnumType) -> dict[str | int, int]:
    return {key: member.number for member in enum.values for key in (member.name, member.number)}


@cache
def _by_name(message: MessageType) -> dict[str, Field]:
    return {name: field for field in message.fields for name in (field.json_name, field.name)}


def _fields(value: Any, message: MessageType, path: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise malformed(path or "the body", "must be a JSON object")
    known = _by_name(message)
    fields: dict[str, Any] = {}
    for name, item in value.items():
        field = known.get(name)
        if field is None:
            raise _unknown_field(name, message, path)
        field_path = f"{path}.{name}" if path else name
        if field.name in fields:
            raise malformed(field_path, "is given twice, in two spellings")
        fields[field.name] = None if item is None else _field(item, field, field_path)
    return fields


def _field(value: Any, field: Field, path: str) -> Any:
    if not field.is_repeated:
        return _single(value, field, path)
    if field.message_type and field.message_type.GetOptions().map_entry:
        if not isinstance(value, dict):
            raise malformed(path, "must be a JSON object of strings")
        return {_string(key, path): _string(item, f"{path}[{quoted(key)}]") for key, item in value.items()}
    if not isinstance(value, list):
        raise malformed(path, "must be a list")
    return [_single(item, field, f"{path}[{index}]") for index, item in enumerate(value)]


def _single(value: Any, field: Field, path: str) -> Any:
    if field.enum_type:
        return _enum(value, field.enum_type, path)
    if field.message_type:
        is_duration = field.message_type.full_name == Duration.DESCRIPTOR.full_name
        return _duration(value, path) if is_duration else _fields(value, field.message_type, path)
    if field.type == FieldDescriptor.TYPE_STRING:
        return _string(value, path)
    if field.type == FieldDescriptor.TYPE_INT32:
        return _integer(value, path)
    if not isinstance(value, bool):
        raise malformed(path, "must be true or false")
    return value


def _string(value: Any, path: str) -> str:
    if not isinstance(value, str):
        raise malformed(path, "must be a string")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise malformed(path, "holds half of a surrogate pair, which is not text") from None
    return value


def _integer(value: Any, path: str) -> int:
    if (isinstance(value, str) and _INTEGER.fullmatch(value)) or (isinstance(value, float) and value.is_integer()):
        value = int(value)
    if type(value) is not int or value not in _INT32:
        raise malformed(path, "must be a whole number that fits in 32 bits")
    return value


def _enum(value: Any, enum: EnumType, path: str) -> int:
    if type(value) not in (str, int) or value not in _members(enum):
        raise not_in_enum(path, enum)
    return _members(enum)[value]


def _duration(value: Any, path: str) -> Duration:
    parts = _DURATION.fullmatch(value) if isinstance(value, str) else None
    if parts is None:
        raise malformed(path, 'must be seconds written as a string, such as "30s" or "0.5s"')
    minus, seconds, fraction = parts.groups("")
    return Duration(seconds=int(minus + seconds), nanos=int(minus + fraction.ljust(9, "0")))


def _unknown_field(name: str, message: MessageType, path: str) -> ApiError:
    known = ", ".join(field.json_name for field in message.fields) or "none"
    shown = repr(name[:64])
    return ApiError(Fault.MALFORMED_REQUEST, f"{path or 'the request'} has no field {shown}; its fields are: {known}")
