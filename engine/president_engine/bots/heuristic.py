"""The HEURISTIC bot: rules of thumb for every phase, cheap enough to run on an event loop."""

from typing import Final

from president_engine.bots.from_view import read_position
from president_engine.bots.tactics import choose, completion, worst_cards, worst_first
from president_engine.events import Phase
from president_engine.kernel.combinations import PASS
from president_engine.kernel.packing import unpack
from president_engine.moves import Action, Move
from president_engine.playing_cards import JOKER, Card, Rank, rank_of
from president_engine.rules import TOP
from president_engine.views import View

_MIN_WORTH_TO_COMPETE: Final = -0.3
_MIN_WORTH_FOR_JOKER: Final = 1.5
_LIKELY_WINNING_HEIGHT: Final = 9  # A card this high often wins the pile even with players still to come.


def heuristic_move(view: View) -> Move:
    """Returns a legal move chosen by rules of thumb. The same view always gives the same move.

    Raises `ValueError` if the viewer is not on turn.

    >>> deal = ScriptedDeal((cards("3C 3H 8H 9S JH"), cards("4C 5C 6C"), cards("4D 5D 6D")))
    >>> state, _ = new_game(Setup(Rules(), 3, 1, (deal,)))
    >>> card_names(heuristic_move(view(state, 1)).cards)
    ['3C', '3H']
    """
    if not view.choices:
        raise ValueError("the viewer is not on turn, so has no move to make")
    if view.phase is Phase.SHED:
        return _shed(view)
    if view.phase is Phase.EXCHANGE:
        return _give(view)
    if view.phase is Phase.DRAW:
        # The donor's hand has just been shuffled, so any positions are as good as any others.
        return view.choices[0].first_move()
    return _collect(view)


def interrupting_move(view: View) -> Move | None:
    """The move that a bot of any level makes out of turn, or None if it has none or would rather wait."""
    if not view.interrupts:
        return None
    position = read_position(view)
    move = completion(position, position.seat_of(view.viewer))
    return None if move is PASS else move.as_move()


def _collect(view: View) -> Move:
    """Tries to win a pile that would improve the hand, and otherwise plays the worst card."""
    ranks = [rank_of(card) for card in view.hand + view.won_cards]
    height_of = view.rules.ladder.height_of
    worth = _worth_of_pile(view, ranks)
    if view.table and worth >= _MIN_WORTH_TO_COMPETE:
        played, to_beat = round_so_far(view)
        higher = [card for card in view.hand if to_beat < height_of[card] <= TOP]
        if higher and len(played) == len(view.contenders or view.players) - 1:
            return Move(Action.PLAY, (higher[0],))
        if higher and height_of[higher[-1]] >= _LIKELY_WINNING_HEIGHT:
            return Move(Action.PLAY, (higher[-1],))
        if worth >= _MIN_WORTH_FOR_JOKER and JOKER in view.hand:
            return Move(Action.PLAY, (JOKER,))
    return Move(Action.PLAY, worst_first(view.rules.ladder, view.hand, view.hand + view.won_cards)[:1])


def _worth_of_pile(view: View, held_ranks: list[Rank]) -> float:
    """Scores the pile for this hand.

    Top cards score most, since they win tricks. A card of a rank already held scores a little, since it needs no extra
    play. Any other card costs one more play, and the lower it is, the more it subtracts.
    """
    ranks = set(held_ranks)
    worth = 0.0
    for play in view.table:
        card = play.cards[0]
        height = view.rules.ladder.height_of[card]
        worth += 2 if height >= TOP else 0.5 if rank_of(card) in ranks else height / (TOP - 1) - 1
        ranks.add(rank_of(card))
    return worth


def round_so_far(view: View) -> tuple[list[Card], int]:
    """The cards in the round that the viewer is about to play in, and their highest natural height, or -1."""
    contest_round = max([play.contest_round + 1 for play in view.table if play.player == view.viewer], default=0)
    played = [play.cards[0] for play in view.table if play.contest_round == contest_round]
    return played, max([view.rules.ladder.height_of[card] for card in played if card != JOKER], default=-1)


def _give(view: View) -> Move:
    choice = view.choices[0]
    return Move(Action.GIVE, choice.required + worst_first(view.rules.ladder, choice.pool, view.hand)[: choice.pick])


def _shed(view: View) -> Move:
    first = view.choices[0]
    if first.action is Action.GIVE or first.action is Action.DISCARD:
        return Move(first.action, unpack(view.rules.ladder, worst_cards(read_position(view))))
    if len(view.choices) == 1:
        return first.first_move()
    if not view.rules.foul_finish:
        # Go out if any choice empties the hand. `choose` misses some, such as a run with a joker in it.
        for choice in view.choices:
            if len(choice.required) + choice.pick == len(view.hand):
                return choice.first_move()
    return choose(read_position(view)).as_move()
