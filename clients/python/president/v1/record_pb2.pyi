import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from president.v1 import events_pb2 as _events_pb2
from president.v1 import game_pb2 as _game_pb2
from president.v1 import moves_pb2 as _moves_pb2
from president.v1 import rules_pb2 as _rules_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GameRecord(_message.Message):
    __slots__ = ("format_version", "game_id", "preset", "rules", "names", "deal_count", "deals", "scripted", "end_reason", "create_time", "start_time", "end_time", "holders", "unfinished_deal", "place_points", "target_points", "incidents")
    FORMAT_VERSION_FIELD_NUMBER: _ClassVar[int]
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    DEAL_COUNT_FIELD_NUMBER: _ClassVar[int]
    DEALS_FIELD_NUMBER: _ClassVar[int]
    SCRIPTED_FIELD_NUMBER: _ClassVar[int]
    END_REASON_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    HOLDERS_FIELD_NUMBER: _ClassVar[int]
    UNFINISHED_DEAL_FIELD_NUMBER: _ClassVar[int]
    PLACE_POINTS_FIELD_NUMBER: _ClassVar[int]
    TARGET_POINTS_FIELD_NUMBER: _ClassVar[int]
    INCIDENTS_FIELD_NUMBER: _ClassVar[int]
    format_version: int
    game_id: str
    preset: str
    rules: _rules_pb2.Rules
    names: _containers.RepeatedScalarFieldContainer[str]
    deal_count: int
    deals: _containers.RepeatedCompositeFieldContainer[RecordedDeal]
    scripted: bool
    end_reason: _game_pb2.EndReason
    create_time: _timestamp_pb2.Timestamp
    start_time: _timestamp_pb2.Timestamp
    end_time: _timestamp_pb2.Timestamp
    holders: _containers.RepeatedCompositeFieldContainer[SeatHolder]
    unfinished_deal: RecordedDeal
    place_points: _containers.RepeatedScalarFieldContainer[int]
    target_points: int
    incidents: _containers.RepeatedCompositeFieldContainer[Incident]
    def __init__(self, format_version: _Optional[int] = ..., game_id: _Optional[str] = ..., preset: _Optional[str] = ..., rules: _Optional[_Union[_rules_pb2.Rules, _Mapping]] = ..., names: _Optional[_Iterable[str]] = ..., deal_count: _Optional[int] = ..., deals: _Optional[_Iterable[_Union[RecordedDeal, _Mapping]]] = ..., scripted: _Optional[bool] = ..., end_reason: _Optional[_Union[_game_pb2.EndReason, str]] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., start_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., end_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., holders: _Optional[_Iterable[_Union[SeatHolder, _Mapping]]] = ..., unfinished_deal: _Optional[_Union[RecordedDeal, _Mapping]] = ..., place_points: _Optional[_Iterable[int]] = ..., target_points: _Optional[int] = ..., incidents: _Optional[_Iterable[_Union[Incident, _Mapping]]] = ...) -> None: ...

class Incident(_message.Message):
    __slots__ = ("time", "deal_number", "paused", "player", "seat_change", "by_key", "key")
    TIME_FIELD_NUMBER: _ClassVar[int]
    DEAL_NUMBER_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    SEAT_CHANGE_FIELD_NUMBER: _ClassVar[int]
    BY_KEY_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    time: _timestamp_pb2.Timestamp
    deal_number: int
    paused: bool
    player: int
    seat_change: _events_pb2.SeatChange
    by_key: bool
    key: str
    def __init__(self, time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., deal_number: _Optional[int] = ..., paused: _Optional[bool] = ..., player: _Optional[int] = ..., seat_change: _Optional[_Union[_events_pb2.SeatChange, str]] = ..., by_key: _Optional[bool] = ..., key: _Optional[str] = ...) -> None: ...

class SeatHolder(_message.Message):
    __slots__ = ("player", "kind", "name", "bot", "external_id", "start_time", "end_time", "departure", "forfeited")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    DEPARTURE_FIELD_NUMBER: _ClassVar[int]
    FORFEITED_FIELD_NUMBER: _ClassVar[int]
    player: int
    kind: _game_pb2.PlayerKind
    name: str
    bot: _game_pb2.BotLevel
    external_id: str
    start_time: _timestamp_pb2.Timestamp
    end_time: _timestamp_pb2.Timestamp
    departure: _game_pb2.Departure
    forfeited: bool
    def __init__(self, player: _Optional[int] = ..., kind: _Optional[_Union[_game_pb2.PlayerKind, str]] = ..., name: _Optional[str] = ..., bot: _Optional[_Union[_game_pb2.BotLevel, str]] = ..., external_id: _Optional[str] = ..., start_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., end_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., departure: _Optional[_Union[_game_pb2.Departure, str]] = ..., forfeited: _Optional[bool] = ...) -> None: ...

class RecordedDeal(_message.Message):
    __slots__ = ("dealer", "hands", "stock", "moves", "finish_order")
    DEALER_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    STOCK_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    FINISH_ORDER_FIELD_NUMBER: _ClassVar[int]
    dealer: int
    hands: _containers.RepeatedCompositeFieldContainer[_moves_pb2.Hand]
    stock: _containers.RepeatedScalarFieldContainer[str]
    moves: _containers.RepeatedCompositeFieldContainer[RecordedMove]
    finish_order: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, dealer: _Optional[int] = ..., hands: _Optional[_Iterable[_Union[_moves_pb2.Hand, _Mapping]]] = ..., stock: _Optional[_Iterable[str]] = ..., moves: _Optional[_Iterable[_Union[RecordedMove, _Mapping]]] = ..., finish_order: _Optional[_Iterable[int]] = ...) -> None: ...

class RecordedMove(_message.Message):
    __slots__ = ("player", "move", "drawn_cards", "automatic", "holder", "time", "connected")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    DRAWN_CARDS_FIELD_NUMBER: _ClassVar[int]
    AUTOMATIC_FIELD_NUMBER: _ClassVar[int]
    HOLDER_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    CONNECTED_FIELD_NUMBER: _ClassVar[int]
    player: int
    move: _moves_pb2.Move
    drawn_cards: _containers.RepeatedScalarFieldContainer[str]
    automatic: bool
    holder: int
    time: _timestamp_pb2.Timestamp
    connected: bool
    def __init__(self, player: _Optional[int] = ..., move: _Optional[_Union[_moves_pb2.Move, _Mapping]] = ..., drawn_cards: _Optional[_Iterable[str]] = ..., automatic: _Optional[bool] = ..., holder: _Optional[int] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., connected: _Optional[bool] = ...) -> None: ...
