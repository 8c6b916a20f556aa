from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class MoveAction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MOVE_ACTION_UNSPECIFIED: _ClassVar[MoveAction]
    MOVE_ACTION_PLAY: _ClassVar[MoveAction]
    MOVE_ACTION_PASS: _ClassVar[MoveAction]
    MOVE_ACTION_GIVE: _ClassVar[MoveAction]
    MOVE_ACTION_DRAW: _ClassVar[MoveAction]
    MOVE_ACTION_DISCARD: _ClassVar[MoveAction]
MOVE_ACTION_UNSPECIFIED: MoveAction
MOVE_ACTION_PLAY: MoveAction
MOVE_ACTION_PASS: MoveAction
MOVE_ACTION_GIVE: MoveAction
MOVE_ACTION_DRAW: MoveAction
MOVE_ACTION_DISCARD: MoveAction

class Move(_message.Message):
    __slots__ = ("action", "cards", "joker_as", "positions")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    JOKER_AS_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    action: MoveAction
    cards: _containers.RepeatedScalarFieldContainer[str]
    joker_as: _containers.RepeatedScalarFieldContainer[str]
    positions: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, action: _Optional[_Union[MoveAction, str]] = ..., cards: _Optional[_Iterable[str]] = ..., joker_as: _Optional[_Iterable[str]] = ..., positions: _Optional[_Iterable[int]] = ...) -> None: ...

class Choice(_message.Message):
    __slots__ = ("action", "required", "pool", "pick", "joker_as", "donor", "position_count")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_FIELD_NUMBER: _ClassVar[int]
    POOL_FIELD_NUMBER: _ClassVar[int]
    PICK_FIELD_NUMBER: _ClassVar[int]
    JOKER_AS_FIELD_NUMBER: _ClassVar[int]
    DONOR_FIELD_NUMBER: _ClassVar[int]
    POSITION_COUNT_FIELD_NUMBER: _ClassVar[int]
    action: MoveAction
    required: _containers.RepeatedScalarFieldContainer[str]
    pool: _containers.RepeatedScalarFieldContainer[str]
    pick: int
    joker_as: _containers.RepeatedScalarFieldContainer[str]
    donor: int
    position_count: int
    def __init__(self, action: _Optional[_Union[MoveAction, str]] = ..., required: _Optional[_Iterable[str]] = ..., pool: _Optional[_Iterable[str]] = ..., pick: _Optional[int] = ..., joker_as: _Optional[_Iterable[str]] = ..., donor: _Optional[int] = ..., position_count: _Optional[int] = ...) -> None: ...

class Hand(_message.Message):
    __slots__ = ("cards",)
    CARDS_FIELD_NUMBER: _ClassVar[int]
    cards: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, cards: _Optional[_Iterable[str]] = ...) -> None: ...

class ScriptedDeal(_message.Message):
    __slots__ = ("dealer", "hands", "stock")
    DEALER_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    STOCK_FIELD_NUMBER: _ClassVar[int]
    dealer: int
    hands: _containers.RepeatedCompositeFieldContainer[Hand]
    stock: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, dealer: _Optional[int] = ..., hands: _Optional[_Iterable[_Union[Hand, _Mapping]]] = ..., stock: _Optional[_Iterable[str]] = ...) -> None: ...
