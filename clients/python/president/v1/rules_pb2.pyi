from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RankOrder(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RANK_ORDER_UNSPECIFIED: _ClassVar[RankOrder]
    RANK_ORDER_TWO_HIGH: _ClassVar[RankOrder]
    RANK_ORDER_ACE_HIGH: _ClassVar[RankOrder]

class BlindDraw(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BLIND_DRAW_UNSPECIFIED: _ClassVar[BlindDraw]
    BLIND_DRAW_WON_NOTHING: _ClassVar[BlindDraw]
    BLIND_DRAW_HOLDS_NOTHING: _ClassVar[BlindDraw]

class LaterLead(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    LATER_LEAD_UNSPECIFIED: _ClassVar[LaterLead]
    LATER_LEAD_PRESIDENT: _ClassVar[LaterLead]
    LATER_LEAD_LAST: _ClassVar[LaterLead]
    LATER_LEAD_LEAD_CARD: _ClassVar[LaterLead]

class FollowCount(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FOLLOW_COUNT_UNSPECIFIED: _ClassVar[FollowCount]
    FOLLOW_COUNT_EXACT: _ClassVar[FollowCount]
    FOLLOW_COUNT_AT_LEAST: _ClassVar[FollowCount]
    FOLLOW_COUNT_MORE_WINS: _ClassVar[FollowCount]

class Revolution(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REVOLUTION_UNSPECIFIED: _ClassVar[Revolution]
    REVOLUTION_OFF: _ClassVar[Revolution]
    REVOLUTION_TRICK: _ClassVar[Revolution]
    REVOLUTION_DEAL: _ClassVar[Revolution]

class FollowRank(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FOLLOW_RANK_UNSPECIFIED: _ClassVar[FollowRank]
    FOLLOW_RANK_HIGHER: _ClassVar[FollowRank]
    FOLLOW_RANK_EQUAL_OR_HIGHER: _ClassVar[FollowRank]
    FOLLOW_RANK_EQUAL_SKIPS: _ClassVar[FollowRank]

class Completion(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    COMPLETION_UNSPECIFIED: _ClassVar[Completion]
    COMPLETION_OFF: _ClassVar[Completion]
    COMPLETION_IN_TURN: _ClassVar[Completion]
    COMPLETION_ANY_TIME: _ClassVar[Completion]

class ExchangeReturn(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EXCHANGE_RETURN_UNSPECIFIED: _ClassVar[ExchangeReturn]
    EXCHANGE_RETURN_ANY: _ClassVar[ExchangeReturn]
    EXCHANGE_RETURN_WORST: _ClassVar[ExchangeReturn]

class OptionKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OPTION_KIND_UNSPECIFIED: _ClassVar[OptionKind]
    OPTION_KIND_SWITCH: _ClassVar[OptionKind]
    OPTION_KIND_NUMBER: _ClassVar[OptionKind]
    OPTION_KIND_ENUM: _ClassVar[OptionKind]
    OPTION_KIND_TEXT: _ClassVar[OptionKind]
RANK_ORDER_UNSPECIFIED: RankOrder
RANK_ORDER_TWO_HIGH: RankOrder
RANK_ORDER_ACE_HIGH: RankOrder
BLIND_DRAW_UNSPECIFIED: BlindDraw
BLIND_DRAW_WON_NOTHING: BlindDraw
BLIND_DRAW_HOLDS_NOTHING: BlindDraw
LATER_LEAD_UNSPECIFIED: LaterLead
LATER_LEAD_PRESIDENT: LaterLead
LATER_LEAD_LAST: LaterLead
LATER_LEAD_LEAD_CARD: LaterLead
FOLLOW_COUNT_UNSPECIFIED: FollowCount
FOLLOW_COUNT_EXACT: FollowCount
FOLLOW_COUNT_AT_LEAST: FollowCount
FOLLOW_COUNT_MORE_WINS: FollowCount
REVOLUTION_UNSPECIFIED: Revolution
REVOLUTION_OFF: Revolution
REVOLUTION_TRICK: Revolution
REVOLUTION_DEAL: Revolution
FOLLOW_RANK_UNSPECIFIED: FollowRank
FOLLOW_RANK_HIGHER: FollowRank
FOLLOW_RANK_EQUAL_OR_HIGHER: FollowRank
FOLLOW_RANK_EQUAL_SKIPS: FollowRank
COMPLETION_UNSPECIFIED: Completion
COMPLETION_OFF: Completion
COMPLETION_IN_TURN: Completion
COMPLETION_ANY_TIME: Completion
EXCHANGE_RETURN_UNSPECIFIED: ExchangeReturn
EXCHANGE_RETURN_ANY: ExchangeReturn
EXCHANGE_RETURN_WORST: ExchangeReturn
OPTION_KIND_UNSPECIFIED: OptionKind
OPTION_KIND_SWITCH: OptionKind
OPTION_KIND_NUMBER: OptionKind
OPTION_KIND_ENUM: OptionKind
OPTION_KIND_TEXT: OptionKind

class Rules(_message.Message):
    __slots__ = ("decks", "jokers", "rank_order", "collect_phase", "blind_draw", "lead_card", "must_play_lead_card", "later_lead", "follow_count", "pass_locks", "top_rank_clears", "set_limit", "two_clears", "revolution", "exchange_count", "vice_exchange_count", "vice_titles", "reseat", "title_reset_streak", "follow_rank", "lone_jokers", "may_top_own", "runs", "suit_lock", "eight_clears", "spade_three_beats_joker", "jack_reverses", "four_on_table_clears", "foul_finish", "president_falls", "hand_size", "completion", "exchange_return", "skip_rank", "seven_gives", "ten_discards")
    DECKS_FIELD_NUMBER: _ClassVar[int]
    JOKERS_FIELD_NUMBER: _ClassVar[int]
    RANK_ORDER_FIELD_NUMBER: _ClassVar[int]
    COLLECT_PHASE_FIELD_NUMBER: _ClassVar[int]
    BLIND_DRAW_FIELD_NUMBER: _ClassVar[int]
    LEAD_CARD_FIELD_NUMBER: _ClassVar[int]
    MUST_PLAY_LEAD_CARD_FIELD_NUMBER: _ClassVar[int]
    LATER_LEAD_FIELD_NUMBER: _ClassVar[int]
    FOLLOW_COUNT_FIELD_NUMBER: _ClassVar[int]
    PASS_LOCKS_FIELD_NUMBER: _ClassVar[int]
    TOP_RANK_CLEARS_FIELD_NUMBER: _ClassVar[int]
    SET_LIMIT_FIELD_NUMBER: _ClassVar[int]
    TWO_CLEARS_FIELD_NUMBER: _ClassVar[int]
    REVOLUTION_FIELD_NUMBER: _ClassVar[int]
    EXCHANGE_COUNT_FIELD_NUMBER: _ClassVar[int]
    VICE_EXCHANGE_COUNT_FIELD_NUMBER: _ClassVar[int]
    VICE_TITLES_FIELD_NUMBER: _ClassVar[int]
    RESEAT_FIELD_NUMBER: _ClassVar[int]
    TITLE_RESET_STREAK_FIELD_NUMBER: _ClassVar[int]
    FOLLOW_RANK_FIELD_NUMBER: _ClassVar[int]
    LONE_JOKERS_FIELD_NUMBER: _ClassVar[int]
    MAY_TOP_OWN_FIELD_NUMBER: _ClassVar[int]
    RUNS_FIELD_NUMBER: _ClassVar[int]
    SUIT_LOCK_FIELD_NUMBER: _ClassVar[int]
    EIGHT_CLEARS_FIELD_NUMBER: _ClassVar[int]
    SPADE_THREE_BEATS_JOKER_FIELD_NUMBER: _ClassVar[int]
    JACK_REVERSES_FIELD_NUMBER: _ClassVar[int]
    FOUR_ON_TABLE_CLEARS_FIELD_NUMBER: _ClassVar[int]
    FOUL_FINISH_FIELD_NUMBER: _ClassVar[int]
    PRESIDENT_FALLS_FIELD_NUMBER: _ClassVar[int]
    HAND_SIZE_FIELD_NUMBER: _ClassVar[int]
    COMPLETION_FIELD_NUMBER: _ClassVar[int]
    EXCHANGE_RETURN_FIELD_NUMBER: _ClassVar[int]
    SKIP_RANK_FIELD_NUMBER: _ClassVar[int]
    SEVEN_GIVES_FIELD_NUMBER: _ClassVar[int]
    TEN_DISCARDS_FIELD_NUMBER: _ClassVar[int]
    decks: int
    jokers: int
    rank_order: RankOrder
    collect_phase: bool
    blind_draw: BlindDraw
    lead_card: str
    must_play_lead_card: bool
    later_lead: LaterLead
    follow_count: FollowCount
    pass_locks: bool
    top_rank_clears: bool
    set_limit: int
    two_clears: bool
    revolution: Revolution
    exchange_count: int
    vice_exchange_count: int
    vice_titles: bool
    reseat: bool
    title_reset_streak: int
    follow_rank: FollowRank
    lone_jokers: bool
    may_top_own: bool
    runs: bool
    suit_lock: bool
    eight_clears: bool
    spade_three_beats_joker: bool
    jack_reverses: bool
    four_on_table_clears: bool
    foul_finish: bool
    president_falls: bool
    hand_size: int
    completion: Completion
    exchange_return: ExchangeReturn
    skip_rank: str
    seven_gives: bool
    ten_discards: bool
    def __init__(self, decks: _Optional[int] = ..., jokers: _Optional[int] = ..., rank_order: _Optional[_Union[RankOrder, str]] = ..., collect_phase: _Optional[bool] = ..., blind_draw: _Optional[_Union[BlindDraw, str]] = ..., lead_card: _Optional[str] = ..., must_play_lead_card: _Optional[bool] = ..., later_lead: _Optional[_Union[LaterLead, str]] = ..., follow_count: _Optional[_Union[FollowCount, str]] = ..., pass_locks: _Optional[bool] = ..., top_rank_clears: _Optional[bool] = ..., set_limit: _Optional[int] = ..., two_clears: _Optional[bool] = ..., revolution: _Optional[_Union[Revolution, str]] = ..., exchange_count: _Optional[int] = ..., vice_exchange_count: _Optional[int] = ..., vice_titles: _Optional[bool] = ..., reseat: _Optional[bool] = ..., title_reset_streak: _Optional[int] = ..., follow_rank: _Optional[_Union[FollowRank, str]] = ..., lone_jokers: _Optional[bool] = ..., may_top_own: _Optional[bool] = ..., runs: _Optional[bool] = ..., suit_lock: _Optional[bool] = ..., eight_clears: _Optional[bool] = ..., spade_three_beats_joker: _Optional[bool] = ..., jack_reverses: _Optional[bool] = ..., four_on_table_clears: _Optional[bool] = ..., foul_finish: _Optional[bool] = ..., president_falls: _Optional[bool] = ..., hand_size: _Optional[int] = ..., completion: _Optional[_Union[Completion, str]] = ..., exchange_return: _Optional[_Union[ExchangeReturn, str]] = ..., skip_rank: _Optional[str] = ..., seven_gives: _Optional[bool] = ..., ten_discards: _Optional[bool] = ...) -> None: ...

class RuleOption(_message.Message):
    __slots__ = ("name", "json_name", "kind", "min", "max", "values")
    NAME_FIELD_NUMBER: _ClassVar[int]
    JSON_NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    name: str
    json_name: str
    kind: OptionKind
    min: int
    max: int
    values: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., json_name: _Optional[str] = ..., kind: _Optional[_Union[OptionKind, str]] = ..., min: _Optional[int] = ..., max: _Optional[int] = ..., values: _Optional[_Iterable[str]] = ...) -> None: ...

class Preset(_message.Message):
    __slots__ = ("name", "title", "description", "min_players", "max_players", "rules")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    MIN_PLAYERS_FIELD_NUMBER: _ClassVar[int]
    MAX_PLAYERS_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    name: str
    title: str
    description: str
    min_players: int
    max_players: int
    rules: Rules
    def __init__(self, name: _Optional[str] = ..., title: _Optional[str] = ..., description: _Optional[str] = ..., min_players: _Optional[int] = ..., max_players: _Optional[int] = ..., rules: _Optional[_Union[Rules, _Mapping]] = ...) -> None: ...
