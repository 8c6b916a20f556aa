"""Engine enums to and from protobuf enums, whose values have the same names with a prefix."""

from enum import Enum
from typing import Any, Final, Generic, TypeVar

from president.v1 import events_pb2, game_pb2, moves_pb2
from president_bridge.descriptors import EnumType
from president_engine import Phase, Title
from president_engine.bots import BotLevel
from president_engine.events import Finish, TrickEnd
from president_engine.moves import Action

E = TypeVar("E", bound=Enum)


class EnumMap(Generic[E]):
    """Maps one engine enum to its protobuf enum, and back. The engine's None is protobuf's UNSPECIFIED."""

    def __init__(self, engine: type[E], proto: EnumType) -> None:
        prefix = proto.values[0].name.removesuffix("UNSPECIFIED")
        self._members = {proto.values_by_name[prefix + member.name].number: member for member in engine}
        self._numbers: dict[E | None, int] = {None: 0} | {member: number for number, member in self._members.items()}

    def to_proto(self, member: E | None) -> Any:
        return self._numbers[member]

    def from_proto(self, number: int) -> E | None:
        return self._members[number] if number else None

    def __getitem__(self, number: int) -> E:
        """`from_proto`, for a value that must be set."""
        return self._members[number]


ACTIONS: Final = EnumMap(Action, moves_pb2.MoveAction.DESCRIPTOR)
BOT_LEVELS: Final = EnumMap(BotLevel, game_pb2.BotLevel.DESCRIPTOR)
FINISHES: Final = EnumMap(Finish, events_pb2.Finish.DESCRIPTOR)
PHASES: Final = EnumMap(Phase, game_pb2.Phase.DESCRIPTOR)
TITLES: Final = EnumMap(Title, game_pb2.Title.DESCRIPTOR)
TRICK_ENDS: Final = EnumMap(TrickEnd, events_pb2.TrickEnd.DESCRIPTOR)
