from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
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
REVOLUTION_UNSPECIFIED: Revolution
REVOLUTION_OFF: Revolution
REVOLUTION_TRICK: Revolution
REVOLUTION_DEAL: Revolution
FOLLOW_RANK_UNSPECIFIED: FollowRank
FOLLOW_RANK_HIGHER: FollowRank
FOLLOW_RANK_EQUAL_OR_HIGHER: FollowRank
FOLLOW_RANK_EQUAL_SKIPS: FollowRank

class Rules(_message.Message):
    __slots__ = ("decks", "jokers", "rank_order", "collect_phase", "blind_draw", "lead_card", "must_play_lead_card", "later_lead", "follow_count", "pass_locks", "top_rank_clears", "set_limit", "two_clears", "revolution", "exchange_count", "vice_exchange_count", "vice_titles", "reseat", "title_reset_streak", "follow_rank", "lone_jokers", "may_top_own", "runs", "suit_lock", "eight_clears", "spade_three_beats_joker", "jack_reverses", "four_on_table_clears", "foul_finish", "president_falls")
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
    def __init__(self, decks: _Optional[int] = ..., jokers: _Optional[int] = ..., rank_order: _Optional[_Union[RankOrder, str]] = ..., collect_phase: _Optional[bool] = ..., blind_draw: _Optional[_Union[BlindDraw, str]] = ..., lead_card: _Optional[str] = ..., must_play_lead_card: _Optional[bool] = ..., later_lead: _Optional[_Union[LaterLead, str]] = ..., follow_count: _Optional[_Union[FollowCount, str]] = ..., pass_locks: _Optional[bool] = ..., top_rank_clears: _Optional[bool] = ..., set_limit: _Optional[int] = ..., two_clears: _Optional[bool] = ..., revolution: _Optional[_Union[Revolution, str]] = ..., exchange_count: _Optional[int] = ..., vice_exchange_count: _Optional[int] = ..., vice_titles: _Optional[bool] = ..., reseat: _Optional[bool] = ..., title_reset_streak: _Optional[int] = ..., follow_rank: _Optional[_Union[FollowRank, str]] = ..., lone_jokers: _Optional[bool] = ..., may_top_own: _Optional[bool] = ..., runs: _Optional[bool] = ..., suit_lock: _Optional[bool] = ..., eight_clears: _Optional[bool] = ..., spade_three_beats_joker: _Optional[bool] = ..., jack_reverses: _Optional[bool] = ..., four_on_table_clears: _Optional[bool] = ..., foul_finish: _Optional[bool] = ..., president_falls: _Optional[bool] = ...) -> None: ...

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
