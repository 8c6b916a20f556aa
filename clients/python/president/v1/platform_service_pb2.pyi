import datetime

from google.api import annotations_pb2 as _annotations_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from president.v1 import events_pb2 as _events_pb2
from president.v1 import game_pb2 as _game_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class FeedEntryKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FEED_ENTRY_KIND_UNSPECIFIED: _ClassVar[FeedEntryKind]
    FEED_ENTRY_KIND_GAME_CREATED: _ClassVar[FeedEntryKind]
    FEED_ENTRY_KIND_GAME_STARTED: _ClassVar[FeedEntryKind]
    FEED_ENTRY_KIND_DEAL_ENDED: _ClassVar[FeedEntryKind]
    FEED_ENTRY_KIND_GAME_ENDED: _ClassVar[FeedEntryKind]
    FEED_ENTRY_KIND_TURN_STARTED: _ClassVar[FeedEntryKind]
    FEED_ENTRY_KIND_SEAT_CHANGED: _ClassVar[FeedEntryKind]
    FEED_ENTRY_KIND_PLAYER_REPORTED: _ClassVar[FeedEntryKind]
    FEED_ENTRY_KIND_PLAYER_FORGOTTEN: _ClassVar[FeedEntryKind]
FEED_ENTRY_KIND_UNSPECIFIED: FeedEntryKind
FEED_ENTRY_KIND_GAME_CREATED: FeedEntryKind
FEED_ENTRY_KIND_GAME_STARTED: FeedEntryKind
FEED_ENTRY_KIND_DEAL_ENDED: FeedEntryKind
FEED_ENTRY_KIND_GAME_ENDED: FeedEntryKind
FEED_ENTRY_KIND_TURN_STARTED: FeedEntryKind
FEED_ENTRY_KIND_SEAT_CHANGED: FeedEntryKind
FEED_ENTRY_KIND_PLAYER_REPORTED: FeedEntryKind
FEED_ENTRY_KIND_PLAYER_FORGOTTEN: FeedEntryKind

class ListGamesRequest(_message.Message):
    __slots__ = ("status", "label", "external_id", "page_size", "page_token", "idle_for")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    IDLE_FOR_FIELD_NUMBER: _ClassVar[int]
    status: _game_pb2.GameStatus
    label: str
    external_id: str
    page_size: int
    page_token: str
    idle_for: _duration_pb2.Duration
    def __init__(self, status: _Optional[_Union[_game_pb2.GameStatus, str]] = ..., label: _Optional[str] = ..., external_id: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., idle_for: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class ListGamesResponse(_message.Message):
    __slots__ = ("games", "next_page_token")
    GAMES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    games: _containers.RepeatedCompositeFieldContainer[_game_pb2.Game]
    next_page_token: str
    def __init__(self, games: _Optional[_Iterable[_Union[_game_pb2.Game, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class DeleteGameRequest(_message.Message):
    __slots__ = ("game_id", "request_id")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    request_id: str
    def __init__(self, game_id: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class DeleteGameResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReadFeedRequest(_message.Message):
    __slots__ = ("cursor", "page_size", "wait", "include_notices")
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_NOTICES_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    page_size: int
    wait: _duration_pb2.Duration
    include_notices: bool
    def __init__(self, cursor: _Optional[str] = ..., page_size: _Optional[int] = ..., wait: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., include_notices: _Optional[bool] = ...) -> None: ...

class ReadFeedResponse(_message.Message):
    __slots__ = ("entries", "cursor")
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[FeedEntry]
    cursor: str
    def __init__(self, entries: _Optional[_Iterable[_Union[FeedEntry, _Mapping]]] = ..., cursor: _Optional[str] = ...) -> None: ...

class FeedEntry(_message.Message):
    __slots__ = ("game_id", "sequence", "time", "kind", "preset", "labels", "players", "result", "end_reason", "previous_game_id", "pool", "scripted", "turn", "external_id", "id", "player", "seat_change", "report", "queue", "note")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    END_REASON_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_GAME_ID_FIELD_NUMBER: _ClassVar[int]
    POOL_FIELD_NUMBER: _ClassVar[int]
    SCRIPTED_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    SEAT_CHANGE_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    QUEUE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    sequence: int
    time: _timestamp_pb2.Timestamp
    kind: FeedEntryKind
    preset: str
    labels: _containers.ScalarMap[str, str]
    players: _containers.RepeatedCompositeFieldContainer[FeedPlayer]
    result: _game_pb2.DealResult
    end_reason: _game_pb2.EndReason
    previous_game_id: str
    pool: str
    scripted: bool
    turn: _game_pb2.Turn
    external_id: str
    id: str
    player: int
    seat_change: _events_pb2.SeatChange
    report: Report
    queue: str
    note: str
    def __init__(self, game_id: _Optional[str] = ..., sequence: _Optional[int] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., kind: _Optional[_Union[FeedEntryKind, str]] = ..., preset: _Optional[str] = ..., labels: _Optional[_Mapping[str, str]] = ..., players: _Optional[_Iterable[_Union[FeedPlayer, _Mapping]]] = ..., result: _Optional[_Union[_game_pb2.DealResult, _Mapping]] = ..., end_reason: _Optional[_Union[_game_pb2.EndReason, str]] = ..., previous_game_id: _Optional[str] = ..., pool: _Optional[str] = ..., scripted: _Optional[bool] = ..., turn: _Optional[_Union[_game_pb2.Turn, _Mapping]] = ..., external_id: _Optional[str] = ..., id: _Optional[str] = ..., player: _Optional[int] = ..., seat_change: _Optional[_Union[_events_pb2.SeatChange, str]] = ..., report: _Optional[_Union[Report, _Mapping]] = ..., queue: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class Report(_message.Message):
    __slots__ = ("reason", "player", "external_id")
    REASON_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    reason: _game_pb2.ReportReason
    player: int
    external_id: str
    def __init__(self, reason: _Optional[_Union[_game_pb2.ReportReason, str]] = ..., player: _Optional[int] = ..., external_id: _Optional[str] = ...) -> None: ...

class FeedPlayer(_message.Message):
    __slots__ = ("number", "kind", "bot", "external_id", "points", "departure", "away", "moves", "automatic_moves", "place", "forfeited")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    DEPARTURE_FIELD_NUMBER: _ClassVar[int]
    AWAY_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    AUTOMATIC_MOVES_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    FORFEITED_FIELD_NUMBER: _ClassVar[int]
    number: int
    kind: _game_pb2.PlayerKind
    bot: _game_pb2.BotLevel
    external_id: str
    points: int
    departure: _game_pb2.Departure
    away: bool
    moves: int
    automatic_moves: int
    place: int
    forfeited: bool
    def __init__(self, number: _Optional[int] = ..., kind: _Optional[_Union[_game_pb2.PlayerKind, str]] = ..., bot: _Optional[_Union[_game_pb2.BotLevel, str]] = ..., external_id: _Optional[str] = ..., points: _Optional[int] = ..., departure: _Optional[_Union[_game_pb2.Departure, str]] = ..., away: _Optional[bool] = ..., moves: _Optional[int] = ..., automatic_moves: _Optional[int] = ..., place: _Optional[int] = ..., forfeited: _Optional[bool] = ...) -> None: ...

class ForgetPlayerRequest(_message.Message):
    __slots__ = ("external_id", "request_id")
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    external_id: str
    request_id: str
    def __init__(self, external_id: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class ForgetPlayerResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class SetBannedRequest(_message.Message):
    __slots__ = ("external_id", "banned", "until", "request_id")
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    BANNED_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    external_id: str
    banned: bool
    until: _timestamp_pb2.Timestamp
    request_id: str
    def __init__(self, external_id: _Optional[str] = ..., banned: _Optional[bool] = ..., until: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class SetBannedResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
