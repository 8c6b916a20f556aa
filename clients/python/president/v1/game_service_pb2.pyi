import datetime

from google.api import annotations_pb2 as _annotations_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.rpc import status_pb2 as _status_pb2
from president.v1 import events_pb2 as _events_pb2
from president.v1 import game_pb2 as _game_pb2
from president.v1 import moves_pb2 as _moves_pb2
from president.v1 import record_pb2 as _record_pb2
from president.v1 import rules_pb2 as _rules_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SeatLoss(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SEAT_LOSS_UNSPECIFIED: _ClassVar[SeatLoss]
    SEAT_LOSS_LEFT: _ClassVar[SeatLoss]
    SEAT_LOSS_REMOVED: _ClassVar[SeatLoss]
    SEAT_LOSS_BANNED: _ClassVar[SeatLoss]
    SEAT_LOSS_MISSED_TURNS: _ClassVar[SeatLoss]
    SEAT_LOSS_DISCONNECTED: _ClassVar[SeatLoss]
    SEAT_LOSS_TAKEN: _ClassVar[SeatLoss]
SEAT_LOSS_UNSPECIFIED: SeatLoss
SEAT_LOSS_LEFT: SeatLoss
SEAT_LOSS_REMOVED: SeatLoss
SEAT_LOSS_BANNED: SeatLoss
SEAT_LOSS_MISSED_TURNS: SeatLoss
SEAT_LOSS_DISCONNECTED: SeatLoss
SEAT_LOSS_TAKEN: SeatLoss

class Credential(_message.Message):
    __slots__ = ("player", "token", "watch_token")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    WATCH_TOKEN_FIELD_NUMBER: _ClassVar[int]
    player: int
    token: str
    watch_token: str
    def __init__(self, player: _Optional[int] = ..., token: _Optional[str] = ..., watch_token: _Optional[str] = ...) -> None: ...

class NewPlayer(_message.Message):
    __slots__ = ("name", "external_id", "bot", "metadata")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    name: str
    external_id: str
    bot: _game_pb2.BotLevel
    metadata: _containers.ScalarMap[str, str]
    def __init__(self, name: _Optional[str] = ..., external_id: _Optional[str] = ..., bot: _Optional[_Union[_game_pb2.BotLevel, str]] = ..., metadata: _Optional[_Mapping[str, str]] = ...) -> None: ...

class ListPresetsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListPresetsResponse(_message.Message):
    __slots__ = ("presets", "options")
    PRESETS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    presets: _containers.RepeatedCompositeFieldContainer[_rules_pb2.Preset]
    options: _containers.RepeatedCompositeFieldContainer[_rules_pb2.RuleOption]
    def __init__(self, presets: _Optional[_Iterable[_Union[_rules_pb2.Preset, _Mapping]]] = ..., options: _Optional[_Iterable[_Union[_rules_pb2.RuleOption, _Mapping]]] = ...) -> None: ...

class CreateGameRequest(_message.Message):
    __slots__ = ("preset", "rules", "players", "deal_count", "turn_timeout", "bot_delay", "deal_pause", "allow_spectators", "labels", "scripted_deals", "request_id", "start_after", "fill_with", "listed", "allow_late_join", "auto_pass", "allow_signals", "rematch", "end_when_abandoned", "allow_hints", "allow_autoplay", "feed_turns", "place_points", "target_points", "away_turn_timeout", "forfeit_after", "hold")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PRESET_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    DEAL_COUNT_FIELD_NUMBER: _ClassVar[int]
    TURN_TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    BOT_DELAY_FIELD_NUMBER: _ClassVar[int]
    DEAL_PAUSE_FIELD_NUMBER: _ClassVar[int]
    ALLOW_SPECTATORS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    SCRIPTED_DEALS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    START_AFTER_FIELD_NUMBER: _ClassVar[int]
    FILL_WITH_FIELD_NUMBER: _ClassVar[int]
    LISTED_FIELD_NUMBER: _ClassVar[int]
    ALLOW_LATE_JOIN_FIELD_NUMBER: _ClassVar[int]
    AUTO_PASS_FIELD_NUMBER: _ClassVar[int]
    ALLOW_SIGNALS_FIELD_NUMBER: _ClassVar[int]
    REMATCH_FIELD_NUMBER: _ClassVar[int]
    END_WHEN_ABANDONED_FIELD_NUMBER: _ClassVar[int]
    ALLOW_HINTS_FIELD_NUMBER: _ClassVar[int]
    ALLOW_AUTOPLAY_FIELD_NUMBER: _ClassVar[int]
    FEED_TURNS_FIELD_NUMBER: _ClassVar[int]
    PLACE_POINTS_FIELD_NUMBER: _ClassVar[int]
    TARGET_POINTS_FIELD_NUMBER: _ClassVar[int]
    AWAY_TURN_TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    FORFEIT_AFTER_FIELD_NUMBER: _ClassVar[int]
    HOLD_FIELD_NUMBER: _ClassVar[int]
    preset: str
    rules: _rules_pb2.Rules
    players: _containers.RepeatedCompositeFieldContainer[NewPlayer]
    deal_count: int
    turn_timeout: _duration_pb2.Duration
    bot_delay: _duration_pb2.Duration
    deal_pause: _duration_pb2.Duration
    allow_spectators: bool
    labels: _containers.ScalarMap[str, str]
    scripted_deals: _containers.RepeatedCompositeFieldContainer[_moves_pb2.ScriptedDeal]
    request_id: str
    start_after: _duration_pb2.Duration
    fill_with: _game_pb2.BotLevel
    listed: bool
    allow_late_join: bool
    auto_pass: bool
    allow_signals: bool
    rematch: _game_pb2.Rematch
    end_when_abandoned: bool
    allow_hints: bool
    allow_autoplay: bool
    feed_turns: bool
    place_points: _containers.RepeatedScalarFieldContainer[int]
    target_points: int
    away_turn_timeout: _duration_pb2.Duration
    forfeit_after: int
    hold: bool
    def __init__(self, preset: _Optional[str] = ..., rules: _Optional[_Union[_rules_pb2.Rules, _Mapping]] = ..., players: _Optional[_Iterable[_Union[NewPlayer, _Mapping]]] = ..., deal_count: _Optional[int] = ..., turn_timeout: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., bot_delay: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., deal_pause: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., allow_spectators: _Optional[bool] = ..., labels: _Optional[_Mapping[str, str]] = ..., scripted_deals: _Optional[_Iterable[_Union[_moves_pb2.ScriptedDeal, _Mapping]]] = ..., request_id: _Optional[str] = ..., start_after: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., fill_with: _Optional[_Union[_game_pb2.BotLevel, str]] = ..., listed: _Optional[bool] = ..., allow_late_join: _Optional[bool] = ..., auto_pass: _Optional[bool] = ..., allow_signals: _Optional[bool] = ..., rematch: _Optional[_Union[_game_pb2.Rematch, str]] = ..., end_when_abandoned: _Optional[bool] = ..., allow_hints: _Optional[bool] = ..., allow_autoplay: _Optional[bool] = ..., feed_turns: _Optional[bool] = ..., place_points: _Optional[_Iterable[int]] = ..., target_points: _Optional[int] = ..., away_turn_timeout: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., forfeit_after: _Optional[int] = ..., hold: _Optional[bool] = ...) -> None: ...

class CreateGameResponse(_message.Message):
    __slots__ = ("game", "host_token", "invite_code", "credentials")
    GAME_FIELD_NUMBER: _ClassVar[int]
    HOST_TOKEN_FIELD_NUMBER: _ClassVar[int]
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    CREDENTIALS_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    host_token: str
    invite_code: str
    credentials: _containers.RepeatedCompositeFieldContainer[Credential]
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ..., host_token: _Optional[str] = ..., invite_code: _Optional[str] = ..., credentials: _Optional[_Iterable[_Union[Credential, _Mapping]]] = ...) -> None: ...

class GetGameRequest(_message.Message):
    __slots__ = ("game_id",)
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    def __init__(self, game_id: _Optional[str] = ...) -> None: ...

class GetGameResponse(_message.Message):
    __slots__ = ("game", "server_time", "commit_id")
    GAME_FIELD_NUMBER: _ClassVar[int]
    SERVER_TIME_FIELD_NUMBER: _ClassVar[int]
    COMMIT_ID_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    server_time: _timestamp_pb2.Timestamp
    commit_id: str
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ..., server_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., commit_id: _Optional[str] = ...) -> None: ...

class JoinGameRequest(_message.Message):
    __slots__ = ("game_id", "invite_code", "name", "player", "external_id", "request_id", "metadata")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    invite_code: str
    name: str
    player: int
    external_id: str
    request_id: str
    metadata: _containers.ScalarMap[str, str]
    def __init__(self, game_id: _Optional[str] = ..., invite_code: _Optional[str] = ..., name: _Optional[str] = ..., player: _Optional[int] = ..., external_id: _Optional[str] = ..., request_id: _Optional[str] = ..., metadata: _Optional[_Mapping[str, str]] = ...) -> None: ...

class JoinGameResponse(_message.Message):
    __slots__ = ("game", "credential")
    GAME_FIELD_NUMBER: _ClassVar[int]
    CREDENTIAL_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    credential: Credential
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ..., credential: _Optional[_Union[Credential, _Mapping]] = ...) -> None: ...

class LeaveGameRequest(_message.Message):
    __slots__ = ("game_id", "request_id", "only_if_waiting")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    ONLY_IF_WAITING_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    request_id: str
    only_if_waiting: bool
    def __init__(self, game_id: _Optional[str] = ..., request_id: _Optional[str] = ..., only_if_waiting: _Optional[bool] = ...) -> None: ...

class LeaveGameResponse(_message.Message):
    __slots__ = ("game",)
    GAME_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ...) -> None: ...

class SeatBotRequest(_message.Message):
    __slots__ = ("game_id", "player", "bot", "request_id", "expected_name", "leave_open")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_NAME_FIELD_NUMBER: _ClassVar[int]
    LEAVE_OPEN_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    player: int
    bot: _game_pb2.BotLevel
    request_id: str
    expected_name: str
    leave_open: bool
    def __init__(self, game_id: _Optional[str] = ..., player: _Optional[int] = ..., bot: _Optional[_Union[_game_pb2.BotLevel, str]] = ..., request_id: _Optional[str] = ..., expected_name: _Optional[str] = ..., leave_open: _Optional[bool] = ...) -> None: ...

class SeatBotResponse(_message.Message):
    __slots__ = ("game",)
    GAME_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ...) -> None: ...

class StartGameRequest(_message.Message):
    __slots__ = ("game_id", "bot", "request_id")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    bot: _game_pb2.BotLevel
    request_id: str
    def __init__(self, game_id: _Optional[str] = ..., bot: _Optional[_Union[_game_pb2.BotLevel, str]] = ..., request_id: _Optional[str] = ...) -> None: ...

class StartGameResponse(_message.Message):
    __slots__ = ("game",)
    GAME_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ...) -> None: ...

class EndGameRequest(_message.Message):
    __slots__ = ("game_id", "request_id", "note")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    request_id: str
    note: str
    def __init__(self, game_id: _Optional[str] = ..., request_id: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class EndGameResponse(_message.Message):
    __slots__ = ("game",)
    GAME_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ...) -> None: ...

class IssueCredentialRequest(_message.Message):
    __slots__ = ("game_id", "player", "revoke_old", "request_id")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    REVOKE_OLD_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    player: int
    revoke_old: bool
    request_id: str
    def __init__(self, game_id: _Optional[str] = ..., player: _Optional[int] = ..., revoke_old: _Optional[bool] = ..., request_id: _Optional[str] = ...) -> None: ...

class IssueCredentialResponse(_message.Message):
    __slots__ = ("credential", "host_token")
    CREDENTIAL_FIELD_NUMBER: _ClassVar[int]
    HOST_TOKEN_FIELD_NUMBER: _ClassVar[int]
    credential: Credential
    host_token: str
    def __init__(self, credential: _Optional[_Union[Credential, _Mapping]] = ..., host_token: _Optional[str] = ...) -> None: ...

class SetAutoplayRequest(_message.Message):
    __slots__ = ("game_id", "enabled", "request_id")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    ENABLED_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    enabled: bool
    request_id: str
    def __init__(self, game_id: _Optional[str] = ..., enabled: _Optional[bool] = ..., request_id: _Optional[str] = ...) -> None: ...

class SetAutoplayResponse(_message.Message):
    __slots__ = ("game",)
    GAME_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ...) -> None: ...

class RematchRequest(_message.Message):
    __slots__ = ("game_id", "request_id")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    request_id: str
    def __init__(self, game_id: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class RematchResponse(_message.Message):
    __slots__ = ("game", "credential")
    GAME_FIELD_NUMBER: _ClassVar[int]
    CREDENTIAL_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    credential: Credential
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ..., credential: _Optional[_Union[Credential, _Mapping]] = ...) -> None: ...

class MakeMoveRequest(_message.Message):
    __slots__ = ("game_id", "turn_number", "move")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    TURN_NUMBER_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    turn_number: int
    move: _moves_pb2.Move
    def __init__(self, game_id: _Optional[str] = ..., turn_number: _Optional[int] = ..., move: _Optional[_Union[_moves_pb2.Move, _Mapping]] = ...) -> None: ...

class MakeMoveResponse(_message.Message):
    __slots__ = ("game",)
    GAME_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ...) -> None: ...

class SuggestMoveRequest(_message.Message):
    __slots__ = ("game_id", "bot")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    bot: _game_pb2.BotLevel
    def __init__(self, game_id: _Optional[str] = ..., bot: _Optional[_Union[_game_pb2.BotLevel, str]] = ...) -> None: ...

class SuggestMoveResponse(_message.Message):
    __slots__ = ("turn_number", "move")
    TURN_NUMBER_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    turn_number: int
    move: _moves_pb2.Move
    def __init__(self, turn_number: _Optional[int] = ..., move: _Optional[_Union[_moves_pb2.Move, _Mapping]] = ...) -> None: ...

class WatchGameRequest(_message.Message):
    __slots__ = ("game_id", "after_sequence", "include_game", "include_signals", "stay_after_end", "confirm_moves", "after_commit_id")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    AFTER_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_GAME_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_SIGNALS_FIELD_NUMBER: _ClassVar[int]
    STAY_AFTER_END_FIELD_NUMBER: _ClassVar[int]
    CONFIRM_MOVES_FIELD_NUMBER: _ClassVar[int]
    AFTER_COMMIT_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    after_sequence: int
    include_game: bool
    include_signals: bool
    stay_after_end: bool
    confirm_moves: bool
    after_commit_id: str
    def __init__(self, game_id: _Optional[str] = ..., after_sequence: _Optional[int] = ..., include_game: _Optional[bool] = ..., include_signals: _Optional[bool] = ..., stay_after_end: _Optional[bool] = ..., confirm_moves: _Optional[bool] = ..., after_commit_id: _Optional[str] = ...) -> None: ...

class WatchGameResponse(_message.Message):
    __slots__ = ("events", "game", "heartbeat", "reset", "presence", "signal", "server_time", "commit_id")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    HEARTBEAT_FIELD_NUMBER: _ClassVar[int]
    RESET_FIELD_NUMBER: _ClassVar[int]
    PRESENCE_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_FIELD_NUMBER: _ClassVar[int]
    SERVER_TIME_FIELD_NUMBER: _ClassVar[int]
    COMMIT_ID_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[_events_pb2.Event]
    game: _game_pb2.Game
    heartbeat: bool
    reset: bool
    presence: Presence
    signal: Signal
    server_time: _timestamp_pb2.Timestamp
    commit_id: str
    def __init__(self, events: _Optional[_Iterable[_Union[_events_pb2.Event, _Mapping]]] = ..., game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ..., heartbeat: _Optional[bool] = ..., reset: _Optional[bool] = ..., presence: _Optional[_Union[Presence, _Mapping]] = ..., signal: _Optional[_Union[Signal, _Mapping]] = ..., server_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., commit_id: _Optional[str] = ...) -> None: ...

class Presence(_message.Message):
    __slots__ = ("connected",)
    CONNECTED_FIELD_NUMBER: _ClassVar[int]
    connected: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, connected: _Optional[_Iterable[int]] = ...) -> None: ...

class Signal(_message.Message):
    __slots__ = ("player", "kind", "text")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    player: int
    kind: str
    text: str
    def __init__(self, player: _Optional[int] = ..., kind: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class PlayGameRequest(_message.Message):
    __slots__ = ("watch", "move", "signal", "token")
    WATCH_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    watch: WatchGameRequest
    move: TurnMove
    signal: Signal
    token: str
    def __init__(self, watch: _Optional[_Union[WatchGameRequest, _Mapping]] = ..., move: _Optional[_Union[TurnMove, _Mapping]] = ..., signal: _Optional[_Union[Signal, _Mapping]] = ..., token: _Optional[str] = ...) -> None: ...

class TurnMove(_message.Message):
    __slots__ = ("turn_number", "move")
    TURN_NUMBER_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    turn_number: int
    move: _moves_pb2.Move
    def __init__(self, turn_number: _Optional[int] = ..., move: _Optional[_Union[_moves_pb2.Move, _Mapping]] = ...) -> None: ...

class PlayGameResponse(_message.Message):
    __slots__ = ("events", "game", "heartbeat", "reset", "move_status", "presence", "signal", "server_time", "signal_status", "end", "commit_id")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    HEARTBEAT_FIELD_NUMBER: _ClassVar[int]
    RESET_FIELD_NUMBER: _ClassVar[int]
    MOVE_STATUS_FIELD_NUMBER: _ClassVar[int]
    PRESENCE_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_FIELD_NUMBER: _ClassVar[int]
    SERVER_TIME_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_STATUS_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    COMMIT_ID_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[_events_pb2.Event]
    game: _game_pb2.Game
    heartbeat: bool
    reset: bool
    move_status: MoveStatus
    presence: Presence
    signal: Signal
    server_time: _timestamp_pb2.Timestamp
    signal_status: _status_pb2.Status
    end: _status_pb2.Status
    commit_id: str
    def __init__(self, events: _Optional[_Iterable[_Union[_events_pb2.Event, _Mapping]]] = ..., game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ..., heartbeat: _Optional[bool] = ..., reset: _Optional[bool] = ..., move_status: _Optional[_Union[MoveStatus, _Mapping]] = ..., presence: _Optional[_Union[Presence, _Mapping]] = ..., signal: _Optional[_Union[Signal, _Mapping]] = ..., server_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., signal_status: _Optional[_Union[_status_pb2.Status, _Mapping]] = ..., end: _Optional[_Union[_status_pb2.Status, _Mapping]] = ..., commit_id: _Optional[str] = ...) -> None: ...

class MoveStatus(_message.Message):
    __slots__ = ("turn_number", "status")
    TURN_NUMBER_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    turn_number: int
    status: _status_pb2.Status
    def __init__(self, turn_number: _Optional[int] = ..., status: _Optional[_Union[_status_pb2.Status, _Mapping]] = ...) -> None: ...

class ListEventsRequest(_message.Message):
    __slots__ = ("game_id", "after_sequence", "page_size", "wait", "include_game", "after_commit_id")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    AFTER_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_GAME_FIELD_NUMBER: _ClassVar[int]
    AFTER_COMMIT_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    after_sequence: int
    page_size: int
    wait: _duration_pb2.Duration
    include_game: bool
    after_commit_id: str
    def __init__(self, game_id: _Optional[str] = ..., after_sequence: _Optional[int] = ..., page_size: _Optional[int] = ..., wait: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., include_game: _Optional[bool] = ..., after_commit_id: _Optional[str] = ...) -> None: ...

class ListEventsResponse(_message.Message):
    __slots__ = ("events", "has_more", "game", "commit_id")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    HAS_MORE_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    COMMIT_ID_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[_events_pb2.Event]
    has_more: bool
    game: _game_pb2.Game
    commit_id: str
    def __init__(self, events: _Optional[_Iterable[_Union[_events_pb2.Event, _Mapping]]] = ..., has_more: _Optional[bool] = ..., game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ..., commit_id: _Optional[str] = ...) -> None: ...

class ExportGameRequest(_message.Message):
    __slots__ = ("game_id", "include_unfinished_deal", "include_external_ids")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_UNFINISHED_DEAL_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_EXTERNAL_IDS_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    include_unfinished_deal: bool
    include_external_ids: bool
    def __init__(self, game_id: _Optional[str] = ..., include_unfinished_deal: _Optional[bool] = ..., include_external_ids: _Optional[bool] = ...) -> None: ...

class ExportGameResponse(_message.Message):
    __slots__ = ("record",)
    RECORD_FIELD_NUMBER: _ClassVar[int]
    record: _record_pb2.GameRecord
    def __init__(self, record: _Optional[_Union[_record_pb2.GameRecord, _Mapping]] = ...) -> None: ...

class QuickJoinRequest(_message.Message):
    __slots__ = ("name", "metadata", "pool", "game", "request_id", "external_id", "queue", "party_size", "avoid")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    POOL_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    QUEUE_FIELD_NUMBER: _ClassVar[int]
    PARTY_SIZE_FIELD_NUMBER: _ClassVar[int]
    AVOID_FIELD_NUMBER: _ClassVar[int]
    name: str
    metadata: _containers.ScalarMap[str, str]
    pool: str
    game: CreateGameRequest
    request_id: str
    external_id: str
    queue: str
    party_size: int
    avoid: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., metadata: _Optional[_Mapping[str, str]] = ..., pool: _Optional[str] = ..., game: _Optional[_Union[CreateGameRequest, _Mapping]] = ..., request_id: _Optional[str] = ..., external_id: _Optional[str] = ..., queue: _Optional[str] = ..., party_size: _Optional[int] = ..., avoid: _Optional[_Iterable[str]] = ...) -> None: ...

class QuickJoinResponse(_message.Message):
    __slots__ = ("game", "credential", "invite_code")
    GAME_FIELD_NUMBER: _ClassVar[int]
    CREDENTIAL_FIELD_NUMBER: _ClassVar[int]
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    credential: Credential
    invite_code: str
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ..., credential: _Optional[_Union[Credential, _Mapping]] = ..., invite_code: _Optional[str] = ...) -> None: ...

class ListMyGamesRequest(_message.Message):
    __slots__ = ("status", "my_turn", "page_size", "page_token", "include_lost_seats")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    MY_TURN_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_LOST_SEATS_FIELD_NUMBER: _ClassVar[int]
    status: _game_pb2.GameStatus
    my_turn: bool
    page_size: int
    page_token: str
    include_lost_seats: bool
    def __init__(self, status: _Optional[_Union[_game_pb2.GameStatus, str]] = ..., my_turn: _Optional[bool] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., include_lost_seats: _Optional[bool] = ...) -> None: ...

class ListMyGamesResponse(_message.Message):
    __slots__ = ("games", "next_page_token", "lost_seats")
    GAMES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    LOST_SEATS_FIELD_NUMBER: _ClassVar[int]
    games: _containers.RepeatedCompositeFieldContainer[_game_pb2.Game]
    next_page_token: str
    lost_seats: _containers.RepeatedCompositeFieldContainer[LostSeat]
    def __init__(self, games: _Optional[_Iterable[_Union[_game_pb2.Game, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., lost_seats: _Optional[_Iterable[_Union[LostSeat, _Mapping]]] = ...) -> None: ...

class LostSeat(_message.Message):
    __slots__ = ("game_id", "preset", "player", "cause")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    preset: str
    player: int
    cause: SeatLoss
    def __init__(self, game_id: _Optional[str] = ..., preset: _Optional[str] = ..., player: _Optional[int] = ..., cause: _Optional[_Union[SeatLoss, str]] = ...) -> None: ...

class ListOpenGamesRequest(_message.Message):
    __slots__ = ("preset", "page_size", "page_token")
    PRESET_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    preset: str
    page_size: int
    page_token: str
    def __init__(self, preset: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListOpenGamesResponse(_message.Message):
    __slots__ = ("games", "next_page_token")
    GAMES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    games: _containers.RepeatedCompositeFieldContainer[_game_pb2.Game]
    next_page_token: str
    def __init__(self, games: _Optional[_Iterable[_Union[_game_pb2.Game, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class GetInviteRequest(_message.Message):
    __slots__ = ("invite_code",)
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    invite_code: str
    def __init__(self, invite_code: _Optional[str] = ...) -> None: ...

class GetInviteResponse(_message.Message):
    __slots__ = ("game",)
    GAME_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ...) -> None: ...

class SendSignalRequest(_message.Message):
    __slots__ = ("game_id", "kind", "text", "request_id")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    kind: str
    text: str
    request_id: str
    def __init__(self, game_id: _Optional[str] = ..., kind: _Optional[str] = ..., text: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class SendSignalResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class SetPausedRequest(_message.Message):
    __slots__ = ("game_id", "paused", "request_id")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    paused: bool
    request_id: str
    def __init__(self, game_id: _Optional[str] = ..., paused: _Optional[bool] = ..., request_id: _Optional[str] = ...) -> None: ...

class SetPausedResponse(_message.Message):
    __slots__ = ("game",)
    GAME_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ...) -> None: ...

class CreateGuestRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CreateGuestResponse(_message.Message):
    __slots__ = ("token",)
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    token: str
    def __init__(self, token: _Optional[str] = ...) -> None: ...

class ForgetMeRequest(_message.Message):
    __slots__ = ("request_id",)
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    request_id: str
    def __init__(self, request_id: _Optional[str] = ...) -> None: ...

class ForgetMeResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReportPlayerRequest(_message.Message):
    __slots__ = ("game_id", "player", "reason", "request_id")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    player: int
    reason: _game_pb2.ReportReason
    request_id: str
    def __init__(self, game_id: _Optional[str] = ..., player: _Optional[int] = ..., reason: _Optional[_Union[_game_pb2.ReportReason, str]] = ..., request_id: _Optional[str] = ...) -> None: ...

class ReportPlayerResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListQueuesRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListQueuesResponse(_message.Message):
    __slots__ = ("queues",)
    QUEUES_FIELD_NUMBER: _ClassVar[int]
    queues: _containers.RepeatedCompositeFieldContainer[Queue]
    def __init__(self, queues: _Optional[_Iterable[_Union[Queue, _Mapping]]] = ...) -> None: ...

class Queue(_message.Message):
    __slots__ = ("name", "title", "players", "max_party", "max_avoid", "game", "waiting")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    MAX_PARTY_FIELD_NUMBER: _ClassVar[int]
    MAX_AVOID_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    WAITING_FIELD_NUMBER: _ClassVar[int]
    name: str
    title: str
    players: int
    max_party: int
    max_avoid: int
    game: CreateGameRequest
    waiting: int
    def __init__(self, name: _Optional[str] = ..., title: _Optional[str] = ..., players: _Optional[int] = ..., max_party: _Optional[int] = ..., max_avoid: _Optional[int] = ..., game: _Optional[_Union[CreateGameRequest, _Mapping]] = ..., waiting: _Optional[int] = ...) -> None: ...
