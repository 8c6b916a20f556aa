import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from president.v1 import events_pb2 as _events_pb2
from president.v1 import game_pb2 as _game_pb2
from president.v1 import game_service_pb2 as _game_service_pb2
from president.v1 import platform_service_pb2 as _platform_service_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Snapshot(_message.Message):
    __slots__ = ("format", "commit_id", "shared", "seats", "play", "scripts", "labels", "seat_key", "host_key", "invite_code", "deal_sequence", "turn_start_ms", "move_due_ms", "expiry_ms", "host_user", "among_strangers", "pool", "former_players", "lists_everyone", "previous_game_id", "tally", "paused_at_ms", "pauses", "payer", "stored_bytes")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    COMMIT_ID_FIELD_NUMBER: _ClassVar[int]
    SHARED_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    PLAY_FIELD_NUMBER: _ClassVar[int]
    SCRIPTS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    SEAT_KEY_FIELD_NUMBER: _ClassVar[int]
    HOST_KEY_FIELD_NUMBER: _ClassVar[int]
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    DEAL_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TURN_START_MS_FIELD_NUMBER: _ClassVar[int]
    MOVE_DUE_MS_FIELD_NUMBER: _ClassVar[int]
    EXPIRY_MS_FIELD_NUMBER: _ClassVar[int]
    HOST_USER_FIELD_NUMBER: _ClassVar[int]
    AMONG_STRANGERS_FIELD_NUMBER: _ClassVar[int]
    POOL_FIELD_NUMBER: _ClassVar[int]
    FORMER_PLAYERS_FIELD_NUMBER: _ClassVar[int]
    LISTS_EVERYONE_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_GAME_ID_FIELD_NUMBER: _ClassVar[int]
    TALLY_FIELD_NUMBER: _ClassVar[int]
    PAUSED_AT_MS_FIELD_NUMBER: _ClassVar[int]
    PAUSES_FIELD_NUMBER: _ClassVar[int]
    PAYER_FIELD_NUMBER: _ClassVar[int]
    STORED_BYTES_FIELD_NUMBER: _ClassVar[int]
    format: int
    commit_id: bytes
    shared: _game_pb2.Game
    seats: _containers.RepeatedCompositeFieldContainer[Seat]
    play: PlayState
    scripts: _containers.RepeatedCompositeFieldContainer[DealScript]
    labels: _containers.ScalarMap[str, str]
    seat_key: bytes
    host_key: bytes
    invite_code: str
    deal_sequence: int
    turn_start_ms: int
    move_due_ms: int
    expiry_ms: int
    host_user: str
    among_strangers: bool
    pool: str
    former_players: _containers.RepeatedCompositeFieldContainer[FormerPlayer]
    lists_everyone: bool
    previous_game_id: str
    tally: Tally
    paused_at_ms: int
    pauses: int
    payer: str
    stored_bytes: int
    def __init__(self, format: _Optional[int] = ..., commit_id: _Optional[bytes] = ..., shared: _Optional[_Union[_game_pb2.Game, _Mapping]] = ..., seats: _Optional[_Iterable[_Union[Seat, _Mapping]]] = ..., play: _Optional[_Union[PlayState, _Mapping]] = ..., scripts: _Optional[_Iterable[_Union[DealScript, _Mapping]]] = ..., labels: _Optional[_Mapping[str, str]] = ..., seat_key: _Optional[bytes] = ..., host_key: _Optional[bytes] = ..., invite_code: _Optional[str] = ..., deal_sequence: _Optional[int] = ..., turn_start_ms: _Optional[int] = ..., move_due_ms: _Optional[int] = ..., expiry_ms: _Optional[int] = ..., host_user: _Optional[str] = ..., among_strangers: _Optional[bool] = ..., pool: _Optional[str] = ..., former_players: _Optional[_Iterable[_Union[FormerPlayer, _Mapping]]] = ..., lists_everyone: _Optional[bool] = ..., previous_game_id: _Optional[str] = ..., tally: _Optional[_Union[Tally, _Mapping]] = ..., paused_at_ms: _Optional[int] = ..., pauses: _Optional[int] = ..., payer: _Optional[str] = ..., stored_bytes: _Optional[int] = ...) -> None: ...

class Tally(_message.Message):
    __slots__ = ("sequence", "started", "seats")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    STARTED_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    started: bool
    seats: _containers.RepeatedCompositeFieldContainer[SeatTally]
    def __init__(self, sequence: _Optional[int] = ..., started: _Optional[bool] = ..., seats: _Optional[_Iterable[_Union[SeatTally, _Mapping]]] = ...) -> None: ...

class SeatTally(_message.Message):
    __slots__ = ("has_person", "departure", "moves", "automatic_moves")
    HAS_PERSON_FIELD_NUMBER: _ClassVar[int]
    DEPARTURE_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    AUTOMATIC_MOVES_FIELD_NUMBER: _ClassVar[int]
    has_person: bool
    departure: _game_pb2.Departure
    moves: int
    automatic_moves: int
    def __init__(self, has_person: _Optional[bool] = ..., departure: _Optional[_Union[_game_pb2.Departure, str]] = ..., moves: _Optional[int] = ..., automatic_moves: _Optional[int] = ...) -> None: ...

class FormerPlayer(_message.Message):
    __slots__ = ("user", "name", "player", "deal_number", "removed")
    USER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    DEAL_NUMBER_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    user: str
    name: str
    player: int
    deal_number: int
    removed: bool
    def __init__(self, user: _Optional[str] = ..., name: _Optional[str] = ..., player: _Optional[int] = ..., deal_number: _Optional[int] = ..., removed: _Optional[bool] = ...) -> None: ...

class Seat(_message.Message):
    __slots__ = ("kind", "name", "bot", "away", "external_id", "token_epoch", "missed_turns", "last_move", "changes", "metadata", "late_joiner", "removed_in_deal", "timed_out", "final_epoch")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    AWAY_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    TOKEN_EPOCH_FIELD_NUMBER: _ClassVar[int]
    MISSED_TURNS_FIELD_NUMBER: _ClassVar[int]
    LAST_MOVE_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    LATE_JOINER_FIELD_NUMBER: _ClassVar[int]
    REMOVED_IN_DEAL_FIELD_NUMBER: _ClassVar[int]
    TIMED_OUT_FIELD_NUMBER: _ClassVar[int]
    FINAL_EPOCH_FIELD_NUMBER: _ClassVar[int]
    kind: _game_pb2.PlayerKind
    name: str
    bot: _game_pb2.BotLevel
    away: bool
    external_id: str
    token_epoch: str
    missed_turns: int
    last_move: bytes
    changes: int
    metadata: _containers.ScalarMap[str, str]
    late_joiner: str
    removed_in_deal: int
    timed_out: bool
    final_epoch: str
    def __init__(self, kind: _Optional[_Union[_game_pb2.PlayerKind, str]] = ..., name: _Optional[str] = ..., bot: _Optional[_Union[_game_pb2.BotLevel, str]] = ..., away: _Optional[bool] = ..., external_id: _Optional[str] = ..., token_epoch: _Optional[str] = ..., missed_turns: _Optional[int] = ..., last_move: _Optional[bytes] = ..., changes: _Optional[int] = ..., metadata: _Optional[_Mapping[str, str]] = ..., late_joiner: _Optional[str] = ..., removed_in_deal: _Optional[int] = ..., timed_out: _Optional[bool] = ..., final_epoch: _Optional[str] = ...) -> None: ...

class PlayState(_message.Message):
    __slots__ = ("deal_number", "dealer", "seating", "points", "ranking", "streak", "phase", "turn", "hands", "won", "places", "stock", "table", "contenders", "drawers", "passed", "skipped", "revolution", "lead_card_due")
    DEAL_NUMBER_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    SEATING_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    RANKING_FIELD_NUMBER: _ClassVar[int]
    STREAK_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    WON_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    STOCK_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    CONTENDERS_FIELD_NUMBER: _ClassVar[int]
    DRAWERS_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    REVOLUTION_FIELD_NUMBER: _ClassVar[int]
    LEAD_CARD_DUE_FIELD_NUMBER: _ClassVar[int]
    deal_number: int
    dealer: int
    seating: bytes
    points: _containers.RepeatedScalarFieldContainer[int]
    ranking: bytes
    streak: int
    phase: _game_pb2.Phase
    turn: _game_pb2.Turn
    hands: _containers.RepeatedScalarFieldContainer[bytes]
    won: _containers.RepeatedScalarFieldContainer[bytes]
    places: bytes
    stock: bytes
    table: _containers.RepeatedCompositeFieldContainer[TablePlay]
    contenders: bytes
    drawers: bytes
    passed: bytes
    skipped: int
    revolution: bool
    lead_card_due: bool
    def __init__(self, deal_number: _Optional[int] = ..., dealer: _Optional[int] = ..., seating: _Optional[bytes] = ..., points: _Optional[_Iterable[int]] = ..., ranking: _Optional[bytes] = ..., streak: _Optional[int] = ..., phase: _Optional[_Union[_game_pb2.Phase, str]] = ..., turn: _Optional[_Union[_game_pb2.Turn, _Mapping]] = ..., hands: _Optional[_Iterable[bytes]] = ..., won: _Optional[_Iterable[bytes]] = ..., places: _Optional[bytes] = ..., stock: _Optional[bytes] = ..., table: _Optional[_Iterable[_Union[TablePlay, _Mapping]]] = ..., contenders: _Optional[bytes] = ..., drawers: _Optional[bytes] = ..., passed: _Optional[bytes] = ..., skipped: _Optional[int] = ..., revolution: _Optional[bool] = ..., lead_card_due: _Optional[bool] = ...) -> None: ...

class TablePlay(_message.Message):
    __slots__ = ("player", "cards", "joker_as", "contest_round", "from_stock")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    JOKER_AS_FIELD_NUMBER: _ClassVar[int]
    CONTEST_ROUND_FIELD_NUMBER: _ClassVar[int]
    FROM_STOCK_FIELD_NUMBER: _ClassVar[int]
    player: int
    cards: bytes
    joker_as: bytes
    contest_round: int
    from_stock: bool
    def __init__(self, player: _Optional[int] = ..., cards: _Optional[bytes] = ..., joker_as: _Optional[bytes] = ..., contest_round: _Optional[int] = ..., from_stock: _Optional[bool] = ...) -> None: ...

class DealScript(_message.Message):
    __slots__ = ("dealer", "hands", "stock")
    DEALER_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    STOCK_FIELD_NUMBER: _ClassVar[int]
    dealer: int
    hands: _containers.RepeatedScalarFieldContainer[bytes]
    stock: bytes
    def __init__(self, dealer: _Optional[int] = ..., hands: _Optional[_Iterable[bytes]] = ..., stock: _Optional[bytes] = ...) -> None: ...

class Commit(_message.Message):
    __slots__ = ("format", "id", "parent", "first_sequence", "time", "events", "changes_seats", "ends_game", "removes_game")
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    FIRST_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    CHANGES_SEATS_FIELD_NUMBER: _ClassVar[int]
    ENDS_GAME_FIELD_NUMBER: _ClassVar[int]
    REMOVES_GAME_FIELD_NUMBER: _ClassVar[int]
    format: int
    id: bytes
    parent: bytes
    first_sequence: int
    time: _timestamp_pb2.Timestamp
    events: _containers.RepeatedCompositeFieldContainer[LoggedEvent]
    changes_seats: bool
    ends_game: bool
    removes_game: bool
    def __init__(self, format: _Optional[int] = ..., id: _Optional[bytes] = ..., parent: _Optional[bytes] = ..., first_sequence: _Optional[int] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., events: _Optional[_Iterable[_Union[LoggedEvent, _Mapping]]] = ..., changes_seats: _Optional[bool] = ..., ends_game: _Optional[bool] = ..., removes_game: _Optional[bool] = ...) -> None: ...

class LoggedEvent(_message.Message):
    __slots__ = ("shared", "private_parts", "late_joiner", "is_auto_pass")
    SHARED_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_PARTS_FIELD_NUMBER: _ClassVar[int]
    LATE_JOINER_FIELD_NUMBER: _ClassVar[int]
    IS_AUTO_PASS_FIELD_NUMBER: _ClassVar[int]
    shared: _events_pb2.Event
    private_parts: _containers.RepeatedCompositeFieldContainer[PrivatePart]
    late_joiner: str
    is_auto_pass: bool
    def __init__(self, shared: _Optional[_Union[_events_pb2.Event, _Mapping]] = ..., private_parts: _Optional[_Iterable[_Union[PrivatePart, _Mapping]]] = ..., late_joiner: _Optional[str] = ..., is_auto_pass: _Optional[bool] = ...) -> None: ...

class PrivatePart(_message.Message):
    __slots__ = ("audience", "event")
    AUDIENCE_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    audience: int
    event: _events_pb2.Event
    def __init__(self, audience: _Optional[int] = ..., event: _Optional[_Union[_events_pb2.Event, _Mapping]] = ...) -> None: ...

class Receipt(_message.Message):
    __slots__ = ("fingerprint", "grants")
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    GRANTS_FIELD_NUMBER: _ClassVar[int]
    fingerprint: bytes
    grants: _containers.RepeatedCompositeFieldContainer[Grant]
    def __init__(self, fingerprint: _Optional[bytes] = ..., grants: _Optional[_Iterable[_Union[Grant, _Mapping]]] = ...) -> None: ...

class Grant(_message.Message):
    __slots__ = ("player", "token_epoch")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    TOKEN_EPOCH_FIELD_NUMBER: _ClassVar[int]
    player: int
    token_epoch: str
    def __init__(self, player: _Optional[int] = ..., token_epoch: _Optional[str] = ...) -> None: ...

class SentSignal(_message.Message):
    __slots__ = ("id", "signal")
    ID_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_FIELD_NUMBER: _ClassVar[int]
    id: bytes
    signal: _game_service_pb2.Signal
    def __init__(self, id: _Optional[bytes] = ..., signal: _Optional[_Union[_game_service_pb2.Signal, _Mapping]] = ...) -> None: ...

class FeedItem(_message.Message):
    __slots__ = ("format", "entry")
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    format: int
    entry: _platform_service_pb2.FeedEntry
    def __init__(self, format: _Optional[int] = ..., entry: _Optional[_Union[_platform_service_pb2.FeedEntry, _Mapping]] = ...) -> None: ...

class FeedCursor(_message.Message):
    __slots__ = ("times", "serials")
    TIMES_FIELD_NUMBER: _ClassVar[int]
    SERIALS_FIELD_NUMBER: _ClassVar[int]
    times: _containers.RepeatedScalarFieldContainer[int]
    serials: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, times: _Optional[_Iterable[int]] = ..., serials: _Optional[_Iterable[int]] = ...) -> None: ...
