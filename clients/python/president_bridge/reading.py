"""Reads the API's views and events as the engine's values.

An engine dataclass has the name and the field names of its message, so a new event or field needs no code here.
"""

from collections.abc import Callable, Container
from dataclasses import fields
from functools import cache, partial
from typing import Any, TypeVar

from google.protobuf.message import Message

import president_engine as engine
from president.v1 import events_pb2
from president.v1.game_pb2 import Game
from president_bridge.descriptors import Field, MessageType
from president_bridge.enums import EnumMap
from president_bridge.moves import suit_from_proto
from president_bridge.rules import rules_from_proto

T = TypeVar("T")


def view_from_proto(game: Game) -> engine.View:
    return from_proto(
        engine.View,
        game,
        rules=rules_from_proto(game.rules),
        players=tuple(from_proto(engine.PlayerView, player) for player in game.players),
        turn=from_proto(engine.Turn, game.turn) if game.HasField("turn") else None,
        viewer=game.you.player,
        **_read_fields(engine.View, game.you),
    )


def event_from_proto(event: events_pb2.Event, viewer: engine.Player) -> engine.Event | None:
    """Returns None for an event that the engine does not have, such as a change of seats."""
    payload = getattr(event, event.WhichOneof("payload") or "", None)
    match payload:
        case events_pb2.TurnStarted():
            moves = tuple(from_proto(engine.Choice, choice) for choice in payload.interrupts)
            return from_proto(engine.TurnStarted, payload, interrupts={viewer: moves} if moves else {})
        case events_pb2.DealStarted():
            hand, players = tuple(map(engine.card, payload.hand)), range(1, len(payload.card_counts) + 1)
            return from_proto(engine.DealStarted, payload, hands=tuple(hand if p == viewer else () for p in players))
        case events_pb2.DealEnded():
            return from_proto(engine.DealEnded, payload, **_read_fields(engine.DealEnded, payload.result))
    kind = getattr(engine, type(payload).__name__, None)
    return from_proto(kind, payload) if kind and payload is not None else None


def from_proto(kind: type[T], message: Message, **given: object) -> T:
    """Builds a dataclass from the message's fields of the same names. Those in `given` are not read."""
    return kind(**_read_fields(kind, message, given), **given)


def _read_fields(kind: Any, message: Message, skipped: Container[str] = ()) -> dict[str, Any]:
    readers = _readers(kind, message.DESCRIPTOR)
    return {name: read(getattr(message, name)) for name, read in readers if name not in skipped}


@cache
def _readers(kind: Any, message_type: MessageType) -> list[tuple[str, Callable[[Any], object]]]:
    names = {each.name for each in fields(kind)}
    return [(field.name, _reader(field)) for field in message_type.fields if field.name in names]


def _reader(field: Field) -> Callable[[Any], object]:
    read: Callable[[Any], object]
    if field.message_type:
        read = partial(from_proto, getattr(engine, field.message_type.name))
    elif field.enum_type:
        read = EnumMap(getattr(engine, field.enum_type.name.removeprefix("Move")), field.enum_type).from_proto
    elif field.type == field.TYPE_STRING:
        read = suit_from_proto if field.name.endswith("suits") else lambda name: engine.card(name) if name else None
    else:
        read = bool if field.type == field.TYPE_BOOL else int
    return (lambda values: tuple(map(read, values))) if field.is_repeated else read
