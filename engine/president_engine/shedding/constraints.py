"""What the next play must satisfy. `first_violation` is the only legality check, for both choices and moves."""

from typing import Final

from president_engine.playing_cards import JOKER, JOKER_RANK, card, card_name, cards
from president_engine.refusals import Reason
from president_engine.rules import FollowCount, FollowRank, Rules
from president_engine.shedding.combinations import Combination, combine
from president_engine.shedding.reversal import is_reversed
from president_engine.shedding.suit_lock import locked_suits, obeys_lock
from president_engine.state import State
from president_engine.wording import counted, suit_words

SPADE_THREE: Final = card("3S")
_TWOS: Final = cards("2C 2D 2H 2S")


class Constraints:
    """The parts of a state that decide which plays are legal."""

    __slots__ = ("ladder", "lead_card", "locked_suits", "reversed", "rules", "top", "trumps")

    def __init__(self, state: State) -> None:
        rules, table = state.setup.rules, state.table
        self.rules = rules
        self.ladder = rules.ladder
        self.top = combine(self.ladder, table[-1].cards, table[-1].joker_as) if table else None
        """The play to beat, or None for a lead."""
        self.reversed = is_reversed(state)
        self.locked_suits = locked_suits(state)
        self.lead_card = rules.lead_card if state.lead_card_due else None
        """The card that this play must include."""
        self.trumps = _TWOS if rules.two_clears else ()
        """The cards that, played alone, may follow whatever their rank and suit."""
        if rules.spade_three_beats_joker and table and table[-1].cards == (JOKER,):
            self.trumps += (SPADE_THREE,)


def first_violation(constraints: Constraints, play: Combination) -> Reason | None:
    """The first reason why this may not be played now, if there is one."""
    rules, top = constraints.rules, constraints.top
    if rules.set_limit and play.size > rules.set_limit and not play.is_run:
        return Reason.SET_TOO_LARGE
    if constraints.lead_card is not None and constraints.lead_card not in play.cards:
        return Reason.LEAD_CARD_REQUIRED
    if top is None or (constraints.trumps and is_trump(constraints, play)):
        return None
    if not _follows_count(rules, top, play):
        return Reason.WRONG_COUNT
    if not _follows_rank(constraints, top, play):
        return Reason.RANK_TOO_LOW
    if constraints.locked_suits and not obeys_lock(constraints.locked_suits, play):
        return Reason.SUIT_LOCKED
    return None


def is_trump(constraints: Constraints, play: Combination) -> bool:
    return play.size == 1 and play.cards[0] in constraints.trumps


def is_equal_rank(top: Combination, play: Combination) -> bool:
    """Whether both are sets of the same rank. A run has no rank."""
    return play.low == top.low and not play.is_run and not top.is_run


def _follows_count(rules: Rules, top: Combination, play: Combination) -> bool:
    if play.size == top.size:
        return play.is_run == top.is_run
    return play.size > top.size and rules.follow_count is FollowCount.AT_LEAST


def _follows_rank(constraints: Constraints, top: Combination, play: Combination) -> bool:
    if is_equal_rank(top, play):
        return constraints.rules.follow_rank is not FollowRank.HIGHER
    # Lone jokers outrank everything in either order.
    if constraints.reversed and not play.is_set_of(JOKER_RANK) and not top.is_set_of(JOKER_RANK):
        return play.high < top.low
    return play.low > top.high


def explain(constraints: Constraints, play: Combination, reason: Reason) -> str:
    """The error message for a reason that `first_violation` returned."""
    rules, top = constraints.rules, constraints.top
    if reason is Reason.SET_TOO_LARGE:
        return f"a set has {rules.set_limit} cards at most, not {play.size}"
    if constraints.lead_card is not None:
        return f"the first play must include {card_name(constraints.lead_card)}"
    assert top is not None
    played, on_table = play.words(constraints.ladder), top.words(constraints.ladder)
    if reason is Reason.WRONG_COUNT:
        return f"{played} cannot follow {on_table}: play {_shape_words(rules, top)}, or pass"
    if reason is Reason.RANK_TOO_LOW:
        return f"{played} does not beat {on_table}{_rank_hint(constraints, top)}"
    return f"the trick is locked to {suit_words(constraints.locked_suits)}, but this play is {suit_words(play.suits)}"


def _shape_words(rules: Rules, top: Combination) -> str:
    if top.is_run:
        return f"a run of {top.size} cards"
    if rules.follow_count is FollowCount.AT_LEAST:
        return f"at least {counted(top.size, 'card')} of one rank"
    return "a single card" if top.size == 1 else f"{top.size} cards of one rank"


def _rank_hint(constraints: Constraints, top: Combination) -> str:
    if top.is_run:
        return f": a run must lie wholly {'below' if constraints.reversed else 'above'} the last"
    return " while the order is reversed" if constraints.reversed and not top.is_set_of(JOKER_RANK) else ""
