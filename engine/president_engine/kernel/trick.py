"""A trick, and what each play does to it: reversal, the suit lock, clearing, skips, gifts and discards.

All of this depends only on the rules and the cards on the table. `after_play` caches it for each trick and play, so a
rule here need not be fast.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from president_engine.events import TrickEnd
from president_engine.kernel.combinations import Combination, without_suits
from president_engine.moves import Action
from president_engine.playing_cards import EIGHT, JACK, JOKER, RANK_NAMES, SEVEN, TEN, TWO, Suit, card, rank_of
from president_engine.rules import TOP, Completion, FollowRank, Revolution, Rules

SPADE_THREE: Final = card("3S")
_SET_FOR_REVOLUTION: Final = 4
_RUN_FOR_REVOLUTION: Final = 5


@dataclass(slots=True, eq=False)
class Trick:
    """Treat a trick as immutable. Equal tricks are usually one object, so that caches can compare them by identity."""

    rules: Rules
    revolution: bool
    reversed: bool
    """Whether lower ranks win, by a revolution or by jacks."""
    lead_card_due: bool = False
    top: Combination | None = None
    """The play to beat, or None before the lead. A set has its real suits only under `suit_lock`."""
    locked_suits: tuple[Suit, ...] = ()
    same_rank_count: int = 0
    """Under `four_on_table_clears`: how many cards of one rank lie on top, from one set or from several in a row."""

    # The effects of the top play.
    is_foul: bool = False
    handover: Action | None = None
    """`GIVE` or `DISCARD`, if the player must now part with as many cards as they played."""
    clears: TrickEnd | None = None
    skips: int = 0
    invites_jumping_in: bool = False


_shared_trick: Final = lru_cache(maxsize=8192)(Trick)


def new_trick(rules: Rules, revolution: bool, lead_card_due: bool = False) -> Trick:
    return _shared_trick(rules, revolution, revolution, lead_card_due)


@lru_cache(maxsize=32768)
def after_play(trick: Trick, play: Combination) -> Trick:
    rules, revolution, same_rank_count = trick.rules, _revolution(trick, play), _same_rank_count(trick, play)
    return _shared_trick(
        rules,
        revolution=revolution,
        reversed=revolution != _is_flipped_by_jacks(trick, play),
        top=play if rules.suit_lock else without_suits(rules.ladder, play),
        locked_suits=_locked_suits(trick, play),
        same_rank_count=same_rank_count,
        is_foul=_is_foul(trick, play),
        handover=_handover(rules, play),
        clears=_clears(trick, play, same_rank_count),
        skips=_skips(trick, play),
        invites_jumping_in=rules.completion is Completion.ANY_TIME and same_rank_count > 0,
    )


@lru_cache(maxsize=8192)
def next_trick(trick: Trick) -> Trick:
    return new_trick(trick.rules, trick.revolution and trick.rules.revolution is not Revolution.TRICK)


def trumps(trick: Trick, play: Combination) -> TrickEnd | None:
    """If the play is a single card that may follow despite its rank and suit, returns why it clears the table."""
    rules, top = trick.rules, trick.top
    if rules.two_clears and play.size == 1 and play.is_set_of(TWO):
        return TrickEnd.SINGLE_TWO
    if rules.spade_three_beats_joker and play.cards == (SPADE_THREE,) and top and top.cards == (JOKER,):
        return TrickEnd.SPADE_THREE
    return None


def is_equal_rank(top: Combination | None, play: Combination) -> bool:
    """Whether both are sets of the same rank. A run has no rank."""
    return top is not None and play.low == top.low and not play.is_run and not top.is_run


def _revolution(trick: Trick, play: Combination) -> bool:
    lasts = trick.rules.revolution
    if lasts is Revolution.OFF or play.size < (_RUN_FOR_REVOLUTION if play.is_run else _SET_FOR_REVOLUTION):
        return trick.revolution
    return lasts is Revolution.TRICK or not trick.revolution


def _is_flipped_by_jacks(trick: Trick, play: Combination) -> bool:
    was_flipped = trick.reversed != trick.revolution
    return was_flipped != (trick.rules.jack_reverses and play.is_set_of(JACK))


def _locked_suits(trick: Trick, play: Combination) -> tuple[Suit, ...]:
    """Once a play has the same suits as the one before it, the rest of the trick must too. Lone jokers have none."""
    if trick.rules.suit_lock and not trick.locked_suits and trick.top and trick.top.suits == play.suits:
        return play.suits
    return trick.locked_suits


def _same_rank_count(trick: Trick, play: Combination) -> int:
    if not trick.rules.four_on_table_clears or play.is_run:
        return 0
    return play.size + (trick.same_rank_count if is_equal_rank(trick.top, play) else 0)


def _is_foul(trick: Trick, play: Combination) -> bool:
    """Whether going out on the play is a foul: it has a joker, or is a set of the strongest rank."""
    strongest = 0 if trick.reversed else TOP
    return trick.rules.foul_finish and (JOKER in play.cards or (not play.is_run and play.low == strongest))


def _handover(rules: Rules, play: Combination) -> Action | None:
    if rules.seven_gives and play.is_set_of(SEVEN):
        return Action.GIVE
    if rules.ten_discards and play.is_set_of(TEN):
        return Action.DISCARD
    return None


def _clears(trick: Trick, play: Combination, same_rank_count: int) -> TrickEnd | None:
    rules = trick.rules
    if play.size == rules.set_limit and not play.is_run:
        return TrickEnd.SET_LIMIT
    if rules.top_rank_clears and play.low == TOP and not trick.reversed:
        return TrickEnd.TOP_RANK
    if reason := trumps(trick, play):
        return reason
    if rules.eight_clears and any(rank_of(face) == EIGHT for face in play.faces):
        return TrickEnd.EIGHT
    if same_rank_count >= 4:
        return TrickEnd.FOUR_ON_TABLE
    return None


def _skips(trick: Trick, play: Combination) -> int:
    rules = trick.rules
    for_equal_rank = rules.follow_rank is FollowRank.EQUAL_SKIPS and is_equal_rank(trick.top, play)
    for_skip_rank = play.size if rules.skip_rank and play.is_set_of(RANK_NAMES.index(rules.skip_rank)) else 0
    return for_equal_rank + for_skip_rank
