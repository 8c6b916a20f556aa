import datetime

from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from president.v1 import moves_pb2 as _moves_pb2
from president.v1 import rules_pb2 as _rules_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Rematch(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REMATCH_UNSPECIFIED: _ClassVar[Rematch]
    REMATCH_AT_ONCE: _ClassVar[Rematch]
    REMATCH_BY_CONSENT: _ClassVar[Rematch]
    REMATCH_OFF: _ClassVar[Rematch]

class GameStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    GAME_STATUS_UNSPECIFIED: _ClassVar[GameStatus]
    GAME_STATUS_WAITING: _ClassVar[GameStatus]
    GAME_STATUS_PLAYING: _ClassVar[GameStatus]
    GAME_STATUS_FINISHED: _ClassVar[GameStatus]
    GAME_STATUS_ABORTED: _ClassVar[GameStatus]

class EndReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    END_REASON_UNSPECIFIED: _ClassVar[EndReason]
    END_REASON_COMPLETED: _ClassVar[EndReason]
    END_REASON_HOST: _ClassVar[EndReason]
    END_REASON_EXPIRED: _ClassVar[EndReason]
    END_REASON_DELETED: _ClassVar[EndReason]
    END_REASON_ABANDONED: _ClassVar[EndReason]
    END_REASON_FORFEIT: _ClassVar[EndReason]

class Departure(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DEPARTURE_UNSPECIFIED: _ClassVar[Departure]
    DEPARTURE_LEFT: _ClassVar[Departure]
    DEPARTURE_REMOVED: _ClassVar[Departure]

class Phase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PHASE_UNSPECIFIED: _ClassVar[Phase]
    PHASE_COLLECT: _ClassVar[Phase]
    PHASE_CONTEST: _ClassVar[Phase]
    PHASE_DRAW: _ClassVar[Phase]
    PHASE_EXCHANGE: _ClassVar[Phase]
    PHASE_SHED: _ClassVar[Phase]

class ReportReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REPORT_REASON_UNSPECIFIED: _ClassVar[ReportReason]
    REPORT_REASON_ABUSE: _ClassVar[ReportReason]
    REPORT_REASON_OFFENSIVE_NAME: _ClassVar[ReportReason]
    REPORT_REASON_CHEATING: _ClassVar[ReportReason]
    REPORT_REASON_STALLING: _ClassVar[ReportReason]
    REPORT_REASON_OTHER: _ClassVar[ReportReason]

class PlayerKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PLAYER_KIND_UNSPECIFIED: _ClassVar[PlayerKind]
    PLAYER_KIND_OPEN: _ClassVar[PlayerKind]
    PLAYER_KIND_PERSON: _ClassVar[PlayerKind]
    PLAYER_KIND_BOT: _ClassVar[PlayerKind]

class BotLevel(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BOT_LEVEL_UNSPECIFIED: _ClassVar[BotLevel]
    BOT_LEVEL_RANDOM: _ClassVar[BotLevel]
    BOT_LEVEL_HEURISTIC: _ClassVar[BotLevel]
    BOT_LEVEL_SEARCH: _ClassVar[BotLevel]

class Title(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TITLE_UNSPECIFIED: _ClassVar[Title]
    TITLE_PRESIDENT: _ClassVar[Title]
    TITLE_VICE_PRESIDENT: _ClassVar[Title]
    TITLE_VICE_LAST: _ClassVar[Title]
    TITLE_LAST: _ClassVar[Title]
REMATCH_UNSPECIFIED: Rematch
REMATCH_AT_ONCE: Rematch
REMATCH_BY_CONSENT: Rematch
REMATCH_OFF: Rematch
GAME_STATUS_UNSPECIFIED: GameStatus
GAME_STATUS_WAITING: GameStatus
GAME_STATUS_PLAYING: GameStatus
GAME_STATUS_FINISHED: GameStatus
GAME_STATUS_ABORTED: GameStatus
END_REASON_UNSPECIFIED: EndReason
END_REASON_COMPLETED: EndReason
END_REASON_HOST: EndReason
END_REASON_EXPIRED: EndReason
END_REASON_DELETED: EndReason
END_REASON_ABANDONED: EndReason
END_REASON_FORFEIT: EndReason
DEPARTURE_UNSPECIFIED: Departure
DEPARTURE_LEFT: Departure
DEPARTURE_REMOVED: Departure
PHASE_UNSPECIFIED: Phase
PHASE_COLLECT: Phase
PHASE_CONTEST: Phase
PHASE_DRAW: Phase
PHASE_EXCHANGE: Phase
PHASE_SHED: Phase
REPORT_REASON_UNSPECIFIED: ReportReason
REPORT_REASON_ABUSE: ReportReason
REPORT_REASON_OFFENSIVE_NAME: ReportReason
REPORT_REASON_CHEATING: ReportReason
REPORT_REASON_STALLING: ReportReason
REPORT_REASON_OTHER: ReportReason
PLAYER_KIND_UNSPECIFIED: PlayerKind
PLAYER_KIND_OPEN: PlayerKind
PLAYER_KIND_PERSON: PlayerKind
PLAYER_KIND_BOT: PlayerKind
BOT_LEVEL_UNSPECIFIED: BotLevel
BOT_LEVEL_RANDOM: BotLevel
BOT_LEVEL_HEURISTIC: BotLevel
BOT_LEVEL_SEARCH: BotLevel
TITLE_UNSPECIFIED: Title
TITLE_PRESIDENT: Title
TITLE_VICE_PRESIDENT: Title
TITLE_VICE_LAST: Title
TITLE_LAST: Title

class Game(_message.Message):
    __slots__ = ("game_id", "preset", "rules", "deal_count", "scripted", "turn_timeout", "bot_delay", "deal_pause", "allow_spectators", "create_time", "status", "end_reason", "sequence", "players", "seating", "dealer", "deal_number", "phase", "table", "stock_count", "contenders", "reversed", "locked_suits", "turn", "results", "you", "invite_code", "labels", "next_game_id", "start_after", "start_time", "fill_with", "listed", "allow_late_join", "auto_pass", "allow_signals", "rematch", "end_when_abandoned", "seats_reserved", "allow_hints", "allow_autoplay", "feed_turns", "paused", "place_points", "target_points", "host", "queue", "party_size", "away_turn_timeout", "forfeit_after", "hold", "update_time")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    DEAL_COUNT_FIELD_NUMBER: _ClassVar[int]
    SCRIPTED_FIELD_NUMBER: _ClassVar[int]
    TURN_TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    BOT_DELAY_FIELD_NUMBER: _ClassVar[int]
    DEAL_PAUSE_FIELD_NUMBER: _ClassVar[int]
    ALLOW_SPECTATORS_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    END_REASON_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    SEATING_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    DEAL_NUMBER_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    STOCK_COUNT_FIELD_NUMBER: _ClassVar[int]
    CONTENDERS_FIELD_NUMBER: _ClassVar[int]
    REVERSED_FIELD_NUMBER: _ClassVar[int]
    LOCKED_SUITS_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    YOU_FIELD_NUMBER: _ClassVar[int]
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    NEXT_GAME_ID_FIELD_NUMBER: _ClassVar[int]
    START_AFTER_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    FILL_WITH_FIELD_NUMBER: _ClassVar[int]
    LISTED_FIELD_NUMBER: _ClassVar[int]
    ALLOW_LATE_JOIN_FIELD_NUMBER: _ClassVar[int]
    AUTO_PASS_FIELD_NUMBER: _ClassVar[int]
    ALLOW_SIGNALS_FIELD_NUMBER: _ClassVar[int]
    REMATCH_FIELD_NUMBER: _ClassVar[int]
    END_WHEN_ABANDONED_FIELD_NUMBER: _ClassVar[int]
    SEATS_RESERVED_FIELD_NUMBER: _ClassVar[int]
    ALLOW_HINTS_FIELD_NUMBER: _ClassVar[int]
    ALLOW_AUTOPLAY_FIELD_NUMBER: _ClassVar[int]
    FEED_TURNS_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    PLACE_POINTS_FIELD_NUMBER: _ClassVar[int]
    TARGET_POINTS_FIELD_NUMBER: _ClassVar[int]
    HOST_FIELD_NUMBER: _ClassVar[int]
    QUEUE_FIELD_NUMBER: _ClassVar[int]
    PARTY_SIZE_FIELD_NUMBER: _ClassVar[int]
    AWAY_TURN_TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    FORFEIT_AFTER_FIELD_NUMBER: _ClassVar[int]
    HOLD_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TIME_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    preset: str
    rules: _rules_pb2.Rules
    deal_count: int
    scripted: bool
    turn_timeout: _duration_pb2.Duration
    bot_delay: _duration_pb2.Duration
    deal_pause: _duration_pb2.Duration
    allow_spectators: bool
    create_time: _timestamp_pb2.Timestamp
    status: GameStatus
    end_reason: EndReason
    sequence: int
    players: _containers.RepeatedCompositeFieldContainer[Player]
    seating: _containers.RepeatedScalarFieldContainer[int]
    dealer: int
    deal_number: int
    phase: Phase
    table: _containers.RepeatedCompositeFieldContainer[Play]
    stock_count: int
    contenders: _containers.RepeatedScalarFieldContainer[int]
    reversed: bool
    locked_suits: _containers.RepeatedScalarFieldContainer[str]
    turn: Turn
    results: _containers.RepeatedCompositeFieldContainer[DealResult]
    you: You
    invite_code: str
    labels: _containers.ScalarMap[str, str]
    next_game_id: str
    start_after: _duration_pb2.Duration
    start_time: _timestamp_pb2.Timestamp
    fill_with: BotLevel
    listed: bool
    allow_late_join: bool
    auto_pass: bool
    allow_signals: bool
    rematch: Rematch
    end_when_abandoned: bool
    seats_reserved: bool
    allow_hints: bool
    allow_autoplay: bool
    feed_turns: bool
    paused: bool
    place_points: _containers.RepeatedScalarFieldContainer[int]
    target_points: int
    host: int
    queue: str
    party_size: int
    away_turn_timeout: _duration_pb2.Duration
    forfeit_after: int
    hold: bool
    update_time: _timestamp_pb2.Timestamp
    def __init__(self, game_id: _Optional[str] = ..., preset: _Optional[str] = ..., rules: _Optional[_Union[_rules_pb2.Rules, _Mapping]] = ..., deal_count: _Optional[int] = ..., scripted: _Optional[bool] = ..., turn_timeout: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., bot_delay: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., deal_pause: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., allow_spectators: _Optional[bool] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., status: _Optional[_Union[GameStatus, str]] = ..., end_reason: _Optional[_Union[EndReason, str]] = ..., sequence: _Optional[int] = ..., players: _Optional[_Iterable[_Union[Player, _Mapping]]] = ..., seating: _Optional[_Iterable[int]] = ..., dealer: _Optional[int] = ..., deal_number: _Optional[int] = ..., phase: _Optional[_Union[Phase, str]] = ..., table: _Optional[_Iterable[_Union[Play, _Mapping]]] = ..., stock_count: _Optional[int] = ..., contenders: _Optional[_Iterable[int]] = ..., reversed: _Optional[bool] = ..., locked_suits: _Optional[_Iterable[str]] = ..., turn: _Optional[_Union[Turn, _Mapping]] = ..., results: _Optional[_Iterable[_Union[DealResult, _Mapping]]] = ..., you: _Optional[_Union[You, _Mapping]] = ..., invite_code: _Optional[str] = ..., labels: _Optional[_Mapping[str, str]] = ..., next_game_id: _Optional[str] = ..., start_after: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., start_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., fill_with: _Optional[_Union[BotLevel, str]] = ..., listed: _Optional[bool] = ..., allow_late_join: _Optional[bool] = ..., auto_pass: _Optional[bool] = ..., allow_signals: _Optional[bool] = ..., rematch: _Optional[_Union[Rematch, str]] = ..., end_when_abandoned: _Optional[bool] = ..., seats_reserved: _Optional[bool] = ..., allow_hints: _Optional[bool] = ..., allow_autoplay: _Optional[bool] = ..., feed_turns: _Optional[bool] = ..., paused: _Optional[bool] = ..., place_points: _Optional[_Iterable[int]] = ..., target_points: _Optional[int] = ..., host: _Optional[int] = ..., queue: _Optional[str] = ..., party_size: _Optional[int] = ..., away_turn_timeout: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., forfeit_after: _Optional[int] = ..., hold: _Optional[bool] = ..., update_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Player(_message.Message):
    __slots__ = ("number", "kind", "name", "bot", "away", "card_count", "won_count", "passed", "place", "title", "points", "external_id", "metadata", "person_id", "newcomer", "forfeited")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    AWAY_FIELD_NUMBER: _ClassVar[int]
    CARD_COUNT_FIELD_NUMBER: _ClassVar[int]
    WON_COUNT_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    PERSON_ID_FIELD_NUMBER: _ClassVar[int]
    NEWCOMER_FIELD_NUMBER: _ClassVar[int]
    FORFEITED_FIELD_NUMBER: _ClassVar[int]
    number: int
    kind: PlayerKind
    name: str
    bot: BotLevel
    away: bool
    card_count: int
    won_count: int
    passed: bool
    place: int
    title: Title
    points: int
    external_id: str
    metadata: _containers.ScalarMap[str, str]
    person_id: str
    newcomer: Newcomer
    forfeited: bool
    def __init__(self, number: _Optional[int] = ..., kind: _Optional[_Union[PlayerKind, str]] = ..., name: _Optional[str] = ..., bot: _Optional[_Union[BotLevel, str]] = ..., away: _Optional[bool] = ..., card_count: _Optional[int] = ..., won_count: _Optional[int] = ..., passed: _Optional[bool] = ..., place: _Optional[int] = ..., title: _Optional[_Union[Title, str]] = ..., points: _Optional[int] = ..., external_id: _Optional[str] = ..., metadata: _Optional[_Mapping[str, str]] = ..., person_id: _Optional[str] = ..., newcomer: _Optional[_Union[Newcomer, _Mapping]] = ..., forfeited: _Optional[bool] = ...) -> None: ...

class Newcomer(_message.Message):
    __slots__ = ("name", "metadata", "person_id")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    PERSON_ID_FIELD_NUMBER: _ClassVar[int]
    name: str
    metadata: _containers.ScalarMap[str, str]
    person_id: str
    def __init__(self, name: _Optional[str] = ..., metadata: _Optional[_Mapping[str, str]] = ..., person_id: _Optional[str] = ...) -> None: ...

class Play(_message.Message):
    __slots__ = ("player", "cards", "joker_as", "contest_round", "from_stock")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    JOKER_AS_FIELD_NUMBER: _ClassVar[int]
    CONTEST_ROUND_FIELD_NUMBER: _ClassVar[int]
    FROM_STOCK_FIELD_NUMBER: _ClassVar[int]
    player: int
    cards: _containers.RepeatedScalarFieldContainer[str]
    joker_as: _containers.RepeatedScalarFieldContainer[str]
    contest_round: int
    from_stock: bool
    def __init__(self, player: _Optional[int] = ..., cards: _Optional[_Iterable[str]] = ..., joker_as: _Optional[_Iterable[str]] = ..., contest_round: _Optional[int] = ..., from_stock: _Optional[bool] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("number", "player", "deadline", "other_player", "count")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    OTHER_PLAYER_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    number: int
    player: int
    deadline: _timestamp_pb2.Timestamp
    other_player: int
    count: int
    def __init__(self, number: _Optional[int] = ..., player: _Optional[int] = ..., deadline: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., other_player: _Optional[int] = ..., count: _Optional[int] = ...) -> None: ...

class DealResult(_message.Message):
    __slots__ = ("deal_number", "finish_order", "points")
    DEAL_NUMBER_FIELD_NUMBER: _ClassVar[int]
    FINISH_ORDER_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    deal_number: int
    finish_order: _containers.RepeatedScalarFieldContainer[int]
    points: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, deal_number: _Optional[int] = ..., finish_order: _Optional[_Iterable[int]] = ..., points: _Optional[_Iterable[int]] = ...) -> None: ...

class You(_message.Message):
    __slots__ = ("player", "hand", "won_cards", "choices", "interrupts")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    WON_CARDS_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    INTERRUPTS_FIELD_NUMBER: _ClassVar[int]
    player: int
    hand: _containers.RepeatedScalarFieldContainer[str]
    won_cards: _containers.RepeatedScalarFieldContainer[str]
    choices: _containers.RepeatedCompositeFieldContainer[_moves_pb2.Choice]
    interrupts: _containers.RepeatedCompositeFieldContainer[_moves_pb2.Choice]
    def __init__(self, player: _Optional[int] = ..., hand: _Optional[_Iterable[str]] = ..., won_cards: _Optional[_Iterable[str]] = ..., choices: _Optional[_Iterable[_Union[_moves_pb2.Choice, _Mapping]]] = ..., interrupts: _Optional[_Iterable[_Union[_moves_pb2.Choice, _Mapping]]] = ...) -> None: ...
