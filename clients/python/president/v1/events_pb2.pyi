import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from president.v1 import game_pb2 as _game_pb2
from president.v1 import moves_pb2 as _moves_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SeatChange(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SEAT_CHANGE_UNSPECIFIED: _ClassVar[SeatChange]
    SEAT_CHANGE_JOINED: _ClassVar[SeatChange]
    SEAT_CHANGE_LEFT: _ClassVar[SeatChange]
    SEAT_CHANGE_BOT_SEATED: _ClassVar[SeatChange]
    SEAT_CHANGE_REMOVED: _ClassVar[SeatChange]
    SEAT_CHANGE_WENT_AWAY: _ClassVar[SeatChange]
    SEAT_CHANGE_CAME_BACK: _ClassVar[SeatChange]
    SEAT_CHANGE_CREDENTIAL_RENEWED: _ClassVar[SeatChange]
    SEAT_CHANGE_CREDENTIAL_ISSUED_BY_HOST: _ClassVar[SeatChange]
    SEAT_CHANGE_PROMISED: _ClassVar[SeatChange]
    SEAT_CHANGE_PROMISE_ENDED: _ClassVar[SeatChange]
    SEAT_CHANGE_BECAME_HOST: _ClassVar[SeatChange]
    SEAT_CHANGE_FORFEITED: _ClassVar[SeatChange]
    SEAT_CHANGE_CREDENTIAL_SHOWN: _ClassVar[SeatChange]

class TrickEnd(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TRICK_END_UNSPECIFIED: _ClassVar[TrickEnd]
    TRICK_END_ALL_PASSED: _ClassVar[TrickEnd]
    TRICK_END_SET_LIMIT: _ClassVar[TrickEnd]
    TRICK_END_TOP_RANK: _ClassVar[TrickEnd]
    TRICK_END_SINGLE_TWO: _ClassVar[TrickEnd]
    TRICK_END_EIGHT: _ClassVar[TrickEnd]
    TRICK_END_SPADE_THREE: _ClassVar[TrickEnd]
    TRICK_END_FOUR_ON_TABLE: _ClassVar[TrickEnd]

class Finish(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FINISH_UNSPECIFIED: _ClassVar[Finish]
    FINISH_WENT_OUT: _ClassVar[Finish]
    FINISH_ONLY_JOKERS: _ClassVar[Finish]
    FINISH_FOUL: _ClassVar[Finish]
    FINISH_PRESIDENT_FELL: _ClassVar[Finish]
    FINISH_LAST_LEFT: _ClassVar[Finish]
SEAT_CHANGE_UNSPECIFIED: SeatChange
SEAT_CHANGE_JOINED: SeatChange
SEAT_CHANGE_LEFT: SeatChange
SEAT_CHANGE_BOT_SEATED: SeatChange
SEAT_CHANGE_REMOVED: SeatChange
SEAT_CHANGE_WENT_AWAY: SeatChange
SEAT_CHANGE_CAME_BACK: SeatChange
SEAT_CHANGE_CREDENTIAL_RENEWED: SeatChange
SEAT_CHANGE_CREDENTIAL_ISSUED_BY_HOST: SeatChange
SEAT_CHANGE_PROMISED: SeatChange
SEAT_CHANGE_PROMISE_ENDED: SeatChange
SEAT_CHANGE_BECAME_HOST: SeatChange
SEAT_CHANGE_FORFEITED: SeatChange
SEAT_CHANGE_CREDENTIAL_SHOWN: SeatChange
TRICK_END_UNSPECIFIED: TrickEnd
TRICK_END_ALL_PASSED: TrickEnd
TRICK_END_SET_LIMIT: TrickEnd
TRICK_END_TOP_RANK: TrickEnd
TRICK_END_SINGLE_TWO: TrickEnd
TRICK_END_EIGHT: TrickEnd
TRICK_END_SPADE_THREE: TrickEnd
TRICK_END_FOUR_ON_TABLE: TrickEnd
FINISH_UNSPECIFIED: Finish
FINISH_WENT_OUT: Finish
FINISH_ONLY_JOKERS: Finish
FINISH_FOUL: Finish
FINISH_PRESIDENT_FELL: Finish
FINISH_LAST_LEFT: Finish

class Event(_message.Message):
    __slots__ = ("sequence", "time", "turn_started", "cards_played", "passed", "trick_ended", "stock_card_drawn", "pile_won", "contest_started", "hands_merged", "cards_moved", "rank_order_reversed", "suits_locked", "turn_skipped", "player_finished", "phase_started", "deal_started", "deal_ended", "game_created", "seat_changed", "game_started", "game_ended", "rematch_created", "pause_changed", "cards_discarded", "party_gathered")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    TURN_STARTED_FIELD_NUMBER: _ClassVar[int]
    CARDS_PLAYED_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    TRICK_ENDED_FIELD_NUMBER: _ClassVar[int]
    STOCK_CARD_DRAWN_FIELD_NUMBER: _ClassVar[int]
    PILE_WON_FIELD_NUMBER: _ClassVar[int]
    CONTEST_STARTED_FIELD_NUMBER: _ClassVar[int]
    HANDS_MERGED_FIELD_NUMBER: _ClassVar[int]
    CARDS_MOVED_FIELD_NUMBER: _ClassVar[int]
    RANK_ORDER_REVERSED_FIELD_NUMBER: _ClassVar[int]
    SUITS_LOCKED_FIELD_NUMBER: _ClassVar[int]
    TURN_SKIPPED_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FINISHED_FIELD_NUMBER: _ClassVar[int]
    PHASE_STARTED_FIELD_NUMBER: _ClassVar[int]
    DEAL_STARTED_FIELD_NUMBER: _ClassVar[int]
    DEAL_ENDED_FIELD_NUMBER: _ClassVar[int]
    GAME_CREATED_FIELD_NUMBER: _ClassVar[int]
    SEAT_CHANGED_FIELD_NUMBER: _ClassVar[int]
    GAME_STARTED_FIELD_NUMBER: _ClassVar[int]
    GAME_ENDED_FIELD_NUMBER: _ClassVar[int]
    REMATCH_CREATED_FIELD_NUMBER: _ClassVar[int]
    PAUSE_CHANGED_FIELD_NUMBER: _ClassVar[int]
    CARDS_DISCARDED_FIELD_NUMBER: _ClassVar[int]
    PARTY_GATHERED_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    time: _timestamp_pb2.Timestamp
    turn_started: TurnStarted
    cards_played: CardsPlayed
    passed: Passed
    trick_ended: TrickEnded
    stock_card_drawn: StockCardDrawn
    pile_won: PileWon
    contest_started: ContestStarted
    hands_merged: HandsMerged
    cards_moved: CardsMoved
    rank_order_reversed: RankOrderReversed
    suits_locked: SuitsLocked
    turn_skipped: TurnSkipped
    player_finished: PlayerFinished
    phase_started: PhaseStarted
    deal_started: DealStarted
    deal_ended: DealEnded
    game_created: GameCreated
    seat_changed: SeatChanged
    game_started: GameStarted
    game_ended: GameEnded
    rematch_created: RematchCreated
    pause_changed: PauseChanged
    cards_discarded: CardsDiscarded
    party_gathered: PartyGathered
    def __init__(self, sequence: _Optional[int] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., turn_started: _Optional[_Union[TurnStarted, _Mapping]] = ..., cards_played: _Optional[_Union[CardsPlayed, _Mapping]] = ..., passed: _Optional[_Union[Passed, _Mapping]] = ..., trick_ended: _Optional[_Union[TrickEnded, _Mapping]] = ..., stock_card_drawn: _Optional[_Union[StockCardDrawn, _Mapping]] = ..., pile_won: _Optional[_Union[PileWon, _Mapping]] = ..., contest_started: _Optional[_Union[ContestStarted, _Mapping]] = ..., hands_merged: _Optional[_Union[HandsMerged, _Mapping]] = ..., cards_moved: _Optional[_Union[CardsMoved, _Mapping]] = ..., rank_order_reversed: _Optional[_Union[RankOrderReversed, _Mapping]] = ..., suits_locked: _Optional[_Union[SuitsLocked, _Mapping]] = ..., turn_skipped: _Optional[_Union[TurnSkipped, _Mapping]] = ..., player_finished: _Optional[_Union[PlayerFinished, _Mapping]] = ..., phase_started: _Optional[_Union[PhaseStarted, _Mapping]] = ..., deal_started: _Optional[_Union[DealStarted, _Mapping]] = ..., deal_ended: _Optional[_Union[DealEnded, _Mapping]] = ..., game_created: _Optional[_Union[GameCreated, _Mapping]] = ..., seat_changed: _Optional[_Union[SeatChanged, _Mapping]] = ..., game_started: _Optional[_Union[GameStarted, _Mapping]] = ..., game_ended: _Optional[_Union[GameEnded, _Mapping]] = ..., rematch_created: _Optional[_Union[RematchCreated, _Mapping]] = ..., pause_changed: _Optional[_Union[PauseChanged, _Mapping]] = ..., cards_discarded: _Optional[_Union[CardsDiscarded, _Mapping]] = ..., party_gathered: _Optional[_Union[PartyGathered, _Mapping]] = ...) -> None: ...

class GameCreated(_message.Message):
    __slots__ = ("game",)
    GAME_FIELD_NUMBER: _ClassVar[int]
    game: _game_pb2.Game
    def __init__(self, game: _Optional[_Union[_game_pb2.Game, _Mapping]] = ...) -> None: ...

class SeatChanged(_message.Message):
    __slots__ = ("player", "change", "kind", "name", "bot", "away", "external_id", "invite_code", "metadata", "person_id", "newcomer", "host", "forfeited", "you")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    AWAY_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_ID_FIELD_NUMBER: _ClassVar[int]
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    PERSON_ID_FIELD_NUMBER: _ClassVar[int]
    NEWCOMER_FIELD_NUMBER: _ClassVar[int]
    HOST_FIELD_NUMBER: _ClassVar[int]
    FORFEITED_FIELD_NUMBER: _ClassVar[int]
    YOU_FIELD_NUMBER: _ClassVar[int]
    player: int
    change: SeatChange
    kind: _game_pb2.PlayerKind
    name: str
    bot: _game_pb2.BotLevel
    away: bool
    external_id: str
    invite_code: str
    metadata: _containers.ScalarMap[str, str]
    person_id: str
    newcomer: _game_pb2.Newcomer
    host: int
    forfeited: bool
    you: bool
    def __init__(self, player: _Optional[int] = ..., change: _Optional[_Union[SeatChange, str]] = ..., kind: _Optional[_Union[_game_pb2.PlayerKind, str]] = ..., name: _Optional[str] = ..., bot: _Optional[_Union[_game_pb2.BotLevel, str]] = ..., away: _Optional[bool] = ..., external_id: _Optional[str] = ..., invite_code: _Optional[str] = ..., metadata: _Optional[_Mapping[str, str]] = ..., person_id: _Optional[str] = ..., newcomer: _Optional[_Union[_game_pb2.Newcomer, _Mapping]] = ..., host: _Optional[int] = ..., forfeited: _Optional[bool] = ..., you: _Optional[bool] = ...) -> None: ...

class GameStarted(_message.Message):
    __slots__ = ("lobby_numbers",)
    LOBBY_NUMBERS_FIELD_NUMBER: _ClassVar[int]
    lobby_numbers: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, lobby_numbers: _Optional[_Iterable[int]] = ...) -> None: ...

class DealStarted(_message.Message):
    __slots__ = ("deal_number", "dealer", "card_counts", "stock_count", "titles", "hand")
    DEAL_NUMBER_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    CARD_COUNTS_FIELD_NUMBER: _ClassVar[int]
    STOCK_COUNT_FIELD_NUMBER: _ClassVar[int]
    TITLES_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    deal_number: int
    dealer: int
    card_counts: _containers.RepeatedScalarFieldContainer[int]
    stock_count: int
    titles: _containers.RepeatedScalarFieldContainer[_game_pb2.Title]
    hand: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, deal_number: _Optional[int] = ..., dealer: _Optional[int] = ..., card_counts: _Optional[_Iterable[int]] = ..., stock_count: _Optional[int] = ..., titles: _Optional[_Iterable[_Union[_game_pb2.Title, str]]] = ..., hand: _Optional[_Iterable[str]] = ...) -> None: ...

class PhaseStarted(_message.Message):
    __slots__ = ("phase",)
    PHASE_FIELD_NUMBER: _ClassVar[int]
    phase: _game_pb2.Phase
    def __init__(self, phase: _Optional[_Union[_game_pb2.Phase, str]] = ...) -> None: ...

class TurnStarted(_message.Message):
    __slots__ = ("turn", "choices", "interrupts")
    TURN_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    INTERRUPTS_FIELD_NUMBER: _ClassVar[int]
    turn: _game_pb2.Turn
    choices: _containers.RepeatedCompositeFieldContainer[_moves_pb2.Choice]
    interrupts: _containers.RepeatedCompositeFieldContainer[_moves_pb2.Choice]
    def __init__(self, turn: _Optional[_Union[_game_pb2.Turn, _Mapping]] = ..., choices: _Optional[_Iterable[_Union[_moves_pb2.Choice, _Mapping]]] = ..., interrupts: _Optional[_Iterable[_Union[_moves_pb2.Choice, _Mapping]]] = ...) -> None: ...

class CardsPlayed(_message.Message):
    __slots__ = ("play", "passed", "automatic")
    PLAY_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    AUTOMATIC_FIELD_NUMBER: _ClassVar[int]
    play: _game_pb2.Play
    passed: _containers.RepeatedScalarFieldContainer[int]
    automatic: bool
    def __init__(self, play: _Optional[_Union[_game_pb2.Play, _Mapping]] = ..., passed: _Optional[_Iterable[int]] = ..., automatic: _Optional[bool] = ...) -> None: ...

class Passed(_message.Message):
    __slots__ = ("player", "automatic")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    AUTOMATIC_FIELD_NUMBER: _ClassVar[int]
    player: int
    automatic: bool
    def __init__(self, player: _Optional[int] = ..., automatic: _Optional[bool] = ...) -> None: ...

class StockCardDrawn(_message.Message):
    __slots__ = ("player", "card")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    player: int
    card: str
    def __init__(self, player: _Optional[int] = ..., card: _Optional[str] = ...) -> None: ...

class ContestStarted(_message.Message):
    __slots__ = ("contenders", "contest_round")
    CONTENDERS_FIELD_NUMBER: _ClassVar[int]
    CONTEST_ROUND_FIELD_NUMBER: _ClassVar[int]
    contenders: _containers.RepeatedScalarFieldContainer[int]
    contest_round: int
    def __init__(self, contenders: _Optional[_Iterable[int]] = ..., contest_round: _Optional[int] = ...) -> None: ...

class PileWon(_message.Message):
    __slots__ = ("shares",)
    SHARES_FIELD_NUMBER: _ClassVar[int]
    shares: _containers.RepeatedCompositeFieldContainer[Share]
    def __init__(self, shares: _Optional[_Iterable[_Union[Share, _Mapping]]] = ...) -> None: ...

class Share(_message.Message):
    __slots__ = ("player", "cards")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    player: int
    cards: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, player: _Optional[int] = ..., cards: _Optional[_Iterable[str]] = ...) -> None: ...

class HandsMerged(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CardsMoved(_message.Message):
    __slots__ = ("action", "giver", "receiver", "count", "positions", "cards", "automatic")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    GIVER_FIELD_NUMBER: _ClassVar[int]
    RECEIVER_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    AUTOMATIC_FIELD_NUMBER: _ClassVar[int]
    action: _moves_pb2.MoveAction
    giver: int
    receiver: int
    count: int
    positions: _containers.RepeatedScalarFieldContainer[int]
    cards: _containers.RepeatedScalarFieldContainer[str]
    automatic: bool
    def __init__(self, action: _Optional[_Union[_moves_pb2.MoveAction, str]] = ..., giver: _Optional[int] = ..., receiver: _Optional[int] = ..., count: _Optional[int] = ..., positions: _Optional[_Iterable[int]] = ..., cards: _Optional[_Iterable[str]] = ..., automatic: _Optional[bool] = ...) -> None: ...

class CardsDiscarded(_message.Message):
    __slots__ = ("player", "cards", "automatic")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    AUTOMATIC_FIELD_NUMBER: _ClassVar[int]
    player: int
    cards: _containers.RepeatedScalarFieldContainer[str]
    automatic: bool
    def __init__(self, player: _Optional[int] = ..., cards: _Optional[_Iterable[str]] = ..., automatic: _Optional[bool] = ...) -> None: ...

class RankOrderReversed(_message.Message):
    __slots__ = ("reversed",)
    REVERSED_FIELD_NUMBER: _ClassVar[int]
    reversed: bool
    def __init__(self, reversed: _Optional[bool] = ...) -> None: ...

class SuitsLocked(_message.Message):
    __slots__ = ("suits",)
    SUITS_FIELD_NUMBER: _ClassVar[int]
    suits: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, suits: _Optional[_Iterable[str]] = ...) -> None: ...

class TurnSkipped(_message.Message):
    __slots__ = ("player",)
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    player: int
    def __init__(self, player: _Optional[int] = ...) -> None: ...

class TrickEnded(_message.Message):
    __slots__ = ("winner", "reason", "reversed")
    WINNER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REVERSED_FIELD_NUMBER: _ClassVar[int]
    winner: int
    reason: TrickEnd
    reversed: bool
    def __init__(self, winner: _Optional[int] = ..., reason: _Optional[_Union[TrickEnd, str]] = ..., reversed: _Optional[bool] = ...) -> None: ...

class PlayerFinished(_message.Message):
    __slots__ = ("player", "place", "reason", "discarded")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    DISCARDED_FIELD_NUMBER: _ClassVar[int]
    player: int
    place: int
    reason: Finish
    discarded: int
    def __init__(self, player: _Optional[int] = ..., place: _Optional[int] = ..., reason: _Optional[_Union[Finish, str]] = ..., discarded: _Optional[int] = ...) -> None: ...

class DealEnded(_message.Message):
    __slots__ = ("result", "titles", "seating")
    RESULT_FIELD_NUMBER: _ClassVar[int]
    TITLES_FIELD_NUMBER: _ClassVar[int]
    SEATING_FIELD_NUMBER: _ClassVar[int]
    result: _game_pb2.DealResult
    titles: _containers.RepeatedScalarFieldContainer[_game_pb2.Title]
    seating: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, result: _Optional[_Union[_game_pb2.DealResult, _Mapping]] = ..., titles: _Optional[_Iterable[_Union[_game_pb2.Title, str]]] = ..., seating: _Optional[_Iterable[int]] = ...) -> None: ...

class GameEnded(_message.Message):
    __slots__ = ("status", "reason")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    status: _game_pb2.GameStatus
    reason: _game_pb2.EndReason
    def __init__(self, status: _Optional[_Union[_game_pb2.GameStatus, str]] = ..., reason: _Optional[_Union[_game_pb2.EndReason, str]] = ...) -> None: ...

class RematchCreated(_message.Message):
    __slots__ = ("next_game_id",)
    NEXT_GAME_ID_FIELD_NUMBER: _ClassVar[int]
    next_game_id: str
    def __init__(self, next_game_id: _Optional[str] = ...) -> None: ...

class PauseChanged(_message.Message):
    __slots__ = ("paused", "deadline")
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    paused: bool
    deadline: _timestamp_pb2.Timestamp
    def __init__(self, paused: _Optional[bool] = ..., deadline: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class PartyGathered(_message.Message):
    __slots__ = ("start_time",)
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    start_time: _timestamp_pb2.Timestamp
    def __init__(self, start_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
