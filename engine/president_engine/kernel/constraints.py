"""What a play must satisfy. `first_violation` is the only legality check, for choices, moves and playouts alike."""

from president_engine.kernel.combinations import Combination
from president_engine.kernel.trick import Trick, is_equal_rank, trumps
from president_engine.playing_cards import JOKER, JOKER_RANK, card_name
from president_engine.refusals import Reason
from president_engine.rules import Completion, FollowCount, FollowRank, Rules
from president_engine.wording import counted, suit_words


def first_violation(trick: Trick, play: Combination) -> Reason | None:
    """Returns the first reason why the play is illegal now, or None if it is legal."""
    rules, top = trick.rules, trick.top
    if rules.set_limit and play.size > rules.set_limit and not play.is_run:
        return Reason.SET_TOO_LARGE
    if top is None:
        return Reason.LEAD_CARD_REQUIRED if trick.lead_card_due and rules.lead_card not in play.cards else None
    if trumps(trick, play) or completes(trick, play):
        return None
    if not _follows_count(rules, top, play):
        return Reason.WRONG_COUNT
    if not follows_rank(trick, top, play):
        return Reason.RANK_TOO_LOW
    if trick.locked_suits and play.suits != trick.locked_suits and not play.is_set_of(JOKER_RANK):
        return Reason.SUIT_LOCKED
    return None


def completes(trick: Trick, play: Combination) -> bool:
    """Whether the play brings the rank on top to exactly four cards, with no joker."""
    return (
        trick.same_rank_count + play.size == 4
        and trick.rules.completion is not Completion.OFF
        and is_equal_rank(trick.top, play)
        and JOKER not in play.cards
    )


def _follows_count(rules: Rules, top: Combination, play: Combination) -> bool:
    if play.size == top.size:
        return play.is_run == top.is_run
    return play.size > top.size and rules.follow_count is not FollowCount.EXACT


def follows_rank(trick: Trick, top: Combination, play: Combination) -> bool:
    if play.size > top.size and trick.rules.follow_count is FollowCount.MORE_WINS:
        return True
    if is_equal_rank(top, play):
        return trick.rules.follow_rank is not FollowRank.HIGHER
    # Lone jokers outrank everything in either order.
    if trick.reversed and not play.is_set_of(JOKER_RANK) and not top.is_set_of(JOKER_RANK):
        return play.high < top.low
    return play.low > top.high


def explain(trick: Trick, play: Combination, reason: Reason) -> str:
    """The error message for a reason that `first_violation` returned."""
    rules, top = trick.rules, trick.top
    if reason is Reason.SET_TOO_LARGE:
        return f"a set has {rules.set_limit} cards at most, not {play.size}"
    if top is None:
        assert rules.lead_card is not None
        return f"the first play must include {card_name(rules.lead_card)}"
    played, on_table = play.words(rules.ladder), top.words(rules.ladder)
    if reason is Reason.WRONG_COUNT:
        return f"{played} cannot follow {on_table}: play {_shape_words(rules, top)}, or pass"
    if reason is Reason.RANK_TOO_LOW:
        return f"{played} does not beat {on_table}{_rank_hint(trick, top)}"
    return f"the trick is locked to {suit_words(trick.locked_suits)}, but this play is {suit_words(play.suits)}"


def _shape_words(rules: Rules, top: Combination) -> str:
    if top.is_run:
        return f"a run of {top.size} cards"
    if rules.follow_count is not FollowCount.EXACT:
        return f"at least {counted(top.size, 'card')} of one rank"
    return "a single card" if top.size == 1 else f"{top.size} cards of one rank"


def _rank_hint(trick: Trick, top: Combination) -> str:
    if top.is_run:
        return f": a run must lie wholly {'below' if trick.reversed else 'above'} the last"
    return " while the order is reversed" if trick.reversed and not top.is_set_of(JOKER_RANK) else ""
