"""Parses a `GameRecord` from a file in UTF-8 or UTF-16."""

import json
from typing import IO, Any, Final

from president.v1.game_service_pb2 import ExportGameResponse
from president.v1.record_pb2 import GameRecord
from president_bridge import proto_json

_NEWEST_FORMAT: Final = 1
_MOST_MEGABYTES: Final = 64
_LONGEST_QUOTE: Final = 200


class BadRecord(Exception):
    """Its message says where the fault is."""


def read_record(file: IO[bytes]) -> GameRecord:
    """Reads ProtoJSON: a bare record, or the whole response of ExportGame."""
    try:
        document = _document(_text(file))
        _check_format(document.get("record", document))
        # An unknown field is refused, since it may be a rule that this version would quietly leave out.
        if "record" in document:
            return proto_json.read(ExportGameResponse, document).record
        return proto_json.read(GameRecord, document)
    except proto_json.Misfit as misfit:
        fault = ", not ".join([f"{misfit.path or 'a record'} {misfit.problem}", *map(_quoted, misfit.found)])
        raise BadRecord(f"it does not fit the record format: {fault}") from None


def _text(file: IO[bytes]) -> str:
    data = file.read(_MOST_MEGABYTES * 2**20 + 1)
    if len(data) > _MOST_MEGABYTES * 2**20:
        raise BadRecord(f"it is over {_MOST_MEGABYTES} MB, which no record is")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise BadRecord(f"byte {error.start + 1} is not valid text: save the file as UTF-8 or UTF-16") from None


def _document(text: str) -> dict[str, Any]:
    if not text.strip():
        raise BadRecord("it is empty")
    try:
        document = proto_json.decode(text)
    except json.JSONDecodeError as error:
        raise BadRecord(f"it is not JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except (ValueError, RecursionError):
        raise BadRecord("it is not a game record: its JSON is too deep, or a number too long") from None
    match document:
        case {"error": {"message": str(message)}}:
            raise BadRecord(f"it holds the server's error in place of a record: {message[:_LONGEST_QUOTE]}")
        case dict():
            return document
    raise BadRecord("it is not a game record, which is a JSON object")


def _check_format(record: object) -> None:
    """Runs before the other checks, whose errors would mislead for a record in a newer format."""
    match record:
        case {"formatVersion": written} | {"format_version": written} if written:
            version = proto_json.read(GameRecord, {"formatVersion": written})
            if version.format_version > _NEWEST_FORMAT:
                raise BadRecord(
                    f"it has format {version.format_version}, but this version of president reads only format "
                    f"{_NEWEST_FORMAT}: upgrade president"
                )
            if version.format_version > 0:
                return
    raise BadRecord("it is not a game record: it has no valid formatVersion, which is a whole number from 1")


def _quoted(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    written = json.dumps(value, ensure_ascii=False)
    return written if len(written) <= _LONGEST_QUOTE else f"{written[:_LONGEST_QUOTE]}…"
