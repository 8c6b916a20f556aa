"""The plays that end a trick at once."""

from president_engine.events import TrickEnd
from president_engine.playing_cards import EIGHT, TWO, rank_of
from president_engine.rules import TOP, Ladder
from president_engine.shedding.combinations import Combination, combine
from president_engine.shedding.constraints import Constraints, is_trump
from president_engine.state import Play


def clears_table(constraints: Constraints, play: Combination, table: tuple[Play, ...]) -> TrickEnd | None:
    """Why `play` ends the trick, or None. `constraints` are from before the play, and `table` from after it."""
    rules = constraints.rules
    if play.size == rules.set_limit and not play.is_run:
        return TrickEnd.SET_LIMIT
    if rules.top_rank_clears and play.low == TOP and not constraints.reversed:
        return TrickEnd.TOP_RANK
    if is_trump(constraints, play):
        return TrickEnd.SINGLE_TWO if play.is_set_of(TWO) else TrickEnd.SPADE_THREE
    if rules.eight_clears and any(rank_of(face) == EIGHT for face in play.faces):
        return TrickEnd.EIGHT
    if rules.four_on_table_clears and _same_rank_count(constraints.ladder, table) >= 4:
        return TrickEnd.FOUR_ON_TABLE
    return None


def _same_rank_count(ladder: Ladder, table: tuple[Play, ...]) -> int:
    """How many cards of one rank lie on top, from one set or from several in a row."""
    rank = rank_of(table[-1].cards[0])
    count = 0
    for play in reversed(table):
        if not combine(ladder, play.cards, play.joker_as).is_set_of(rank):
            break
        count += len(play.cards)
    return count
