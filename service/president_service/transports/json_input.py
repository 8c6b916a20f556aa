"""Reads a request from a JSON body or a query string."""

import codecs
import json
from collections.abc import Iterable
from typing import Final

from google.protobuf.message import Message

from president_bridge import proto_json
from president_service import limits
from president_service.errors import malformed
from president_service.transports.protobuf_input import check_counts

_FLAGS: Final = {"true": True, "1": True, "false": False, "0": False}


def parse(request_type: type[Message], body: bytes, source: str = "the body") -> Message:
    """An empty body is an empty request."""
    try:
        text = body.removeprefix(codecs.BOM_UTF8).decode()
        if len(text) > limits.REQUEST_OBJECTS:  # Each value takes at least a character.
            _count_values(text)
        return proto_json.read(request_type, proto_json.decode(text) if body.strip() else {})
    except proto_json.Misfit as misfit:
        raise malformed(misfit.path or source, misfit.problem) from None
    except UnicodeDecodeError as error:
        raise malformed(source, f"is not JSON in UTF-8: byte {error.start + 1} is in another encoding") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise malformed(source, f"is not JSON in UTF-8: {error.msg} at {place}") from None
    except ValueError:
        raise malformed(source, "holds a number with too many digits") from None
    except RecursionError:
        raise malformed(source, "is nested far deeper than any request") from None


def parse_query(request_type: type[Message], parameters: Iterable[tuple[str, str]]) -> Message:
    fields = request_type.DESCRIPTOR.fields
    flags = {name for field in fields if field.type == field.TYPE_BOOL for name in (field.name, field.json_name)}
    typed = ((name, _FLAGS.get(text.lower(), text) if name in flags else text) for name, text in parameters)
    try:
        return proto_json.read(request_type, proto_json.without_repeats(typed))
    except proto_json.Misfit as misfit:
        raise malformed(misfit.path or "the query", misfit.problem) from None


def _count_values(text: str) -> None:
    """Counts objects and values by the `{`, `[` and `,` outside strings, which is far cheaper than decoding."""
    marks = "".join(text.replace("\\\\", "").replace('\\"', "").split('"')[::2])
    objects = marks.count("{")
    check_counts(objects, values=objects + marks.count("[") + marks.count(","))
