"""What a move does to a position, in the order in which the rules apply. Nothing here checks that the move is legal."""

from president_engine.events import TrickEnd
from president_engine.kernel.combinations import PASS, Combination
from president_engine.kernel.packing import Hand, Seat, Seats, first_after, size_of
from president_engine.kernel.places import settle_place
from president_engine.kernel.position import Position
from president_engine.moves import Action


def step(position: Position, seat: Seat, move: Combination) -> None:
    """Makes a play or a pass. The deal is over when nobody is `still_in`."""
    if move is PASS:
        position.mark_passed(seat)
        _pass_turn(position)
        return
    position.skipped = 0
    if not position.rules.pass_locks:
        position.passed = 0
    position.put_on_table(seat, move)
    if position.trick.handover and position.hands[seat]:
        position.is_handing_over = True
    else:
        _finish_play(position, position.trick.is_foul)


def hand_over(position: Position, cards: Hand) -> None:
    """Makes the gift or the discard that is due."""
    if position.trick.handover is Action.GIVE:
        position.give(position.on_turn, receiver(position), cards)
    else:
        position.discard(position.on_turn, cards)
    position.is_handing_over = False
    _finish_play(position, is_foul=False)


def cards_due(position: Position) -> int:
    """How many cards the player on turn must give or discard."""
    top = position.trick.top
    return min(top.size, size_of(position.hands[position.on_turn])) if top and position.is_handing_over else 0


def receiver(position: Position) -> Seat:
    return first_after(position.on_turn, position.still_in)


def _finish_play(position: Position, is_foul: bool) -> None:
    settle_place(position, position.on_turn, is_foul)
    if not position.still_in:
        return
    trick = position.trick
    if trick.clears:
        _end_trick(position, trick.clears)
        return
    if trick.skips:
        _skip(position, trick.skips)
    _pass_turn(position)


def _skip(position: Position, count: int) -> None:
    for _ in range(count):
        if followers := _followers(position):
            position.mark_skipped(first_after(position.on_turn, followers))


def _pass_turn(position: Position) -> None:
    if followers := _followers(position):
        position.on_turn = first_after(position.on_turn, followers)
    else:
        _end_trick(position, TrickEnd.ALL_PASSED)


def _followers(position: Position) -> Seats:
    """Those who are still in, have neither passed nor been skipped, and did not make the top play."""
    followers = position.still_in & ~(position.passed | position.skipped)
    return followers if position.rules.may_top_own else followers & ~(1 << position.on_top)


def _end_trick(position: Position, reason: TrickEnd) -> None:
    """The trick's winner leads the next trick. If the winner is out, the next player who is still in leads."""
    position.clear_table(reason)
    position.on_turn = first_after(position.on_top - 1, position.still_in)
