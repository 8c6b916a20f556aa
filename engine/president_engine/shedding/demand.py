"""What the table asks of the next play. `fault` alone decides what may be played, for choices and for moves."""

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


class Demand:
    __slots__ = ("ladder", "lead_card", "locked_suits", "reversed", "rules", "top", "trumps")

    def __init__(self, state: State) -> None:
        rules, table = state.setup.rules, state.table
        self.rules = rules
        self.ladder = rules.ladder
        self.top = combine(self.ladder, table[-1].cards, table[-1].joker_as) if table else None
        """None for a lead."""
        self.reversed = is_reversed(state)
        self.locked_suits = locked_suits(state)
        self.lead_card = rules.lead_card if state.lead_card_due else None
        """The card that this play must include."""
        self.trumps = _TWOS if rules.two_clears else ()
        """The cards that, played alone, may follow whatever their rank and suit."""
        if rules.spade_three_beats_joker and table and table[-1].cards == (JOKER,):
            self.trumps += (SPADE_THREE,)


def fault(demand: Demand, play: Combination) -> Reason | None:
    """The first reason why this may not be played now, if there is one."""
    rules, top = demand.rules, demand.top
    if rules.set_limit and play.size > rules.set_limit and not play.is_run:
        return Reason.SET_TOO_LARGE
    if demand.lead_card is not None and demand.lead_card not in play.cards:
        return Reason.LEAD_CARD_REQUIRED
    if top is None or (demand.trumps and is_trump(demand, play)):
        return None
    if not _follows_count(rules, top, play):
        return Reason.WRONG_COUNT
    if not _follows_rank(demand, top, play):
        return Reason.RANK_TOO_LOW
    if demand.locked_suits and not obeys_lock(demand.locked_suits, play):
        return Reason.SUIT_LOCKED
    return None


def is_trump(demand: Demand, play: Combination) -> bool:
    return play.size == 1 and play.cards[0] in demand.trumps


def is_equal_rank(top: Combination, play: Combination) -> bool:
    """Only sets have a rank."""
    return play.low == top.low and not play.is_run and not top.is_run


def _follows_count(rules: Rules, top: Combination, play: Combination) -> bool:
    if play.size == top.size:
        return play.is_run == top.is_run
    return play.size > top.size and rules.follow_count is FollowCount.AT_LEAST


def _follows_rank(demand: Demand, top: Combination, play: Combination) -> bool:
    if is_equal_rank(top, play):
        return demand.rules.follow_rank is not FollowRank.HIGHER
    # Lone jokers, at the top of the ladder, outrank everything in either order.
    if demand.reversed and not play.is_set_of(JOKER_RANK) and not top.is_set_of(JOKER_RANK):
        return play.high < top.low
    return play.low > top.high


def explain(demand: Demand, play: Combination, reason: Reason) -> str:
    """A `fault` in words."""
    rules, top = demand.rules, demand.top
    if reason is Reason.SET_TOO_LARGE:
        return f"a set has {rules.set_limit} cards at most, not {play.size}"
    if demand.lead_card is not None:
        return f"the first play must include {card_name(demand.lead_card)}"
    assert top is not None
    played, on_table = play.words(demand.ladder), top.words(demand.ladder)
    if reason is Reason.WRONG_COUNT:
        return f"{played} cannot follow {on_table}: play {_shape_words(rules, top)}, or pass"
    if reason is Reason.RANK_TOO_LOW:
        return f"{played} does not beat {on_table}{_rank_hint(demand, top)}"
    return f"the trick is locked to {suit_words(demand.locked_suits)}, but this play is {suit_words(play.suits)}"


def _shape_words(rules: Rules, top: Combination) -> str:
    if top.is_run:
        return f"a run of {top.size} cards"
    if rules.follow_count is FollowCount.AT_LEAST:
        return f"at least {counted(top.size, 'card')} of one rank"
    return "a single card" if top.size == 1 else f"{top.size} cards of one rank"


def _rank_hint(demand: Demand, top: Combination) -> str:
    if top.is_run:
        return f": a run must lie wholly {'below' if demand.reversed else 'above'} the last"
    return " while the order is reversed" if demand.reversed and not top.is_set_of(JOKER_RANK) else ""
