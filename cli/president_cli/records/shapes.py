"""Checks JSON against a message type. Protobuf's parser accepts some wrong shapes, and its errors may name no field."""

import json
from collections.abc import Iterator
from typing import Any, Final

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.timestamp_pb2 import Timestamp

_LONGEST_QUOTE: Final = 60
_TAKES: Final = {
    FieldDescriptor.TYPE_BOOL: "true or false",
    FieldDescriptor.TYPE_INT32: "a whole number that fits 32 bits",
    FieldDescriptor.TYPE_STRING: "text",
    FieldDescriptor.TYPE_MESSAGE: "a time such as 2026-01-31T12:00:00Z",
}


def misfits(value: object, descriptor: Any, path: str = "") -> Iterator[str]:
    """Yields a message for each bad field, with its path, such as `deals[0].dealer`, and the values that it takes."""
    if not isinstance(value, dict):
        yield f"{path} takes an object, not {_quoted(value)}"
        return
    for name, held in value.items():
        field = descriptor.fields_by_camelcase_name.get(name) or descriptor.fields_by_name.get(name)
        place = f"{path}.{name}" if path else name
        if not field:
            yield f"{path or 'a record'} has no field named {_quoted(name)}"
        elif held is None:
            continue
        elif not field.is_repeated:
            yield from _misfits_of_one(held, field, place)
        elif isinstance(held, list):
            for index, each in enumerate(held):
                yield from _misfits_of_one(each, field, f"{place}[{index}]")
        else:
            yield f"{place} takes a list, not {_quoted(held)}"


def _misfits_of_one(value: object, field: Any, path: str) -> Iterator[str]:
    if field.message_type and field.message_type is not Timestamp.DESCRIPTOR:
        yield from misfits(value, field.message_type, path)
    elif field.enum_type:
        if not any(str(value) in (each.name, str(each.number)) for each in field.enum_type.values):
            names = ", ".join(each.name for each in field.enum_type.values[1:])
            yield f"{path} takes one of {names}, not {_quoted(value)}"
    elif not _fits(value, field):
        yield f"{path} takes {_TAKES[field.type]}, not {_quoted(value)}"


def _fits(value: object, field: Any) -> bool:
    blank = message_factory.GetMessageClass(field.containing_type)()
    try:
        json_format.ParseDict({field.name: [value] if field.is_repeated else value}, blank)
    except (json_format.ParseError, OverflowError):
        return False
    return True


def _quoted(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    written = json.dumps(value, ensure_ascii=False)
    return written if len(written) <= _LONGEST_QUOTE else f"{written[:_LONGEST_QUOTE]}…"
