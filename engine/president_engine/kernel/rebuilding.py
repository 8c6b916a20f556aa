"""Builds the kernel's `Trick` and `Position` from plain values. The engine uses it for a state, and bots for a view."""

from collections.abc import Sequence

from president_engine.kernel.combinations import combine
from president_engine.kernel.packing import Hand
from president_engine.kernel.position import Position
from president_engine.kernel.trick import Trick, after_play, new_trick
from president_engine.moves import Play, Player, Turn
from president_engine.rules import Rules


def rebuild_trick(rules: Rules, table: Sequence[Play], is_card_due: bool, is_reversed: bool, by_jacks: bool) -> Trick:
    """Replays the table. `is_reversed` is the rank order now, and `by_jacks` says whether it counts jacks' reversals.

    The order at the lead is not recorded, and a play since may have changed it, so both orders are tried.
    """
    trick = _replay(new_trick(rules, False, is_card_due), table)
    if (trick.reversed if by_jacks else trick.revolution) == is_reversed:
        return trick
    return _replay(new_trick(rules, True), table)


def _replay(trick: Trick, table: Sequence[Play]) -> Trick:
    for play in table:
        trick = after_play(trick, combine(trick.rules.ladder, play.cards, play.joker_as))
    return trick


def rebuild_position(
    seating: tuple[Player, ...],
    hands: list[Hand],
    places: list[int],
    trick: Trick,
    table: Sequence[Play],
    turn: Turn | None,
    passed: Sequence[Player],
    skipped: Sequence[Player],
    president: Player,
) -> Position:
    """`hands` and `places` are in seating order. `president` is `NOBODY` in a deal without titles."""
    position = Position(seating, hands, tuple(places), trick)
    for seat, place in enumerate(places):
        if not place:
            position.still_in |= 1 << seat
    for player in passed:
        position.passed |= 1 << seating.index(player)
    for player in skipped:
        position.skipped |= 1 << seating.index(player)
    if president:
        position.president = 1 << seating.index(president)
    if turn:
        position.on_turn = position.seat_of(turn.player)
        if table:
            position.on_top = position.seat_of(table[-1].player)
            position.is_handing_over = turn.count > 0
    return position
