"""Checks on single fields of a request."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Final
from unicodedata import category

from google.protobuf.descriptor import EnumDescriptor
from google.protobuf.duration_pb2 import Duration

from president.v1.game_pb2 import BOT_LEVEL_HEURISTIC, BotLevel
from president_bridge.proto_json import must_be_in
from president_service import limits
from president_service.errors import game_not_found, malformed
from president_service.game import codes

_CONTROLS: Final = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
"""Control characters, line separators, and the embeddings, overrides and isolates of text direction."""
_VISIBLE_CATEGORIES: Final = ("L", "N", "P", "S", "Mc", "Co")
_GROWING_PLANES: Final = range(0x10000, 0x40000)
"""Where Unicode adds emoji and scripts. A character there may be unassigned only in this Python's tables."""
_BLANKS: Final = "\u115f\u1160\u3164\uffa0\u2800\ufffc\U00013441\U00013442\U0001d159"
"""Letters and symbols that draw nothing, which no property of `unicodedata` tells apart: fillers and placeholders."""


def game_id(typed: str) -> str:
    if not typed:
        raise malformed("game_id", "is required")
    if codes.is_game_id(typed):
        return typed
    normalized = codes.normalize(typed)
    if not codes.is_game_id(normalized):
        raise game_not_found()
    return normalized


def text(value: str, field: str, longest: int) -> str:
    if len(value) > longest:
        raise malformed(field, f"has {len(value)} characters, but may have at most {longest}")
    return value


def name(typed: str, field: str) -> str:
    """Drops what could rearrange the text around a name. Joiners stay, since emoji and Persian need them."""
    kept = text(_CONTROLS.sub("", typed).strip(), field, limits.NAME_LENGTH)
    if not any(map(_is_visible, kept)):
        raise malformed(field, f"must have 1 to {limits.NAME_LENGTH} characters, and cannot be blank")
    return kept


def metadata(entries: Mapping[str, str], field: str) -> Mapping[str, str]:
    size = sum(len(key.encode()) + len(value.encode()) for key, value in entries.items())
    if size > limits.METADATA_BYTES:
        raise malformed(field, f"has {size} bytes of keys and values, but may have at most {limits.METADATA_BYTES}")
    return entries


def _is_visible(character: str) -> bool:
    kind = category(character)
    is_drawn = ord(character) in _GROWING_PLANES if kind == "Cn" else kind.startswith(_VISIBLE_CATEGORIES)
    return is_drawn and character not in _BLANKS


def bot_level(level: BotLevel, field: str = "bot") -> BotLevel:
    """Defaults to the heuristic bot."""
    in_enum(level, BotLevel.DESCRIPTOR, field)
    return level or BOT_LEVEL_HEURISTIC


def in_enum(value: int, enum: EnumDescriptor, field: str) -> None:
    if value not in enum.values_by_number:
        raise malformed(field, must_be_in(enum))


def not_negative(value: float, field: str) -> None:
    if value < 0:
        raise malformed(field, "cannot be negative")


def page_size(asked: int, default: int, largest: int) -> int:
    not_negative(asked, "page_size")
    return min(asked or default, largest)


def duration(value: Duration, field: str, longest: timedelta) -> timedelta:
    """Rounds to whole milliseconds, the precision of all stored times, but never down to 0, which means none."""
    seconds = _seconds(value, field)
    if seconds > longest.total_seconds():
        raise malformed(field, f"may be at most {longest.total_seconds():.0f}s")
    return timedelta(milliseconds=seconds and max(1, round(seconds * 1000)))


def wait_seconds(value: Duration) -> float:
    return min(_seconds(value, "wait"), limits.LONG_POLL.total_seconds())


def _seconds(value: Duration, field: str) -> float:
    seconds = value.seconds + value.nanos / 1e9
    not_negative(seconds, field)
    return seconds
