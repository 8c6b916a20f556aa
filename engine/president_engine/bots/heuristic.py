"""The HEURISTIC bot: rules of thumb for every phase, cheap enough to run on an event loop."""

from typing import Final

from president_engine.bots.hand import Shape, cards_of, shape_of, sort_hand
from president_engine.bots.order import Order
from president_engine.bots.tactics import choose
from president_engine.bots.trick import read_trick
from president_engine.moves import Action, Choice, Move
from president_engine.playing_cards import JOKER, Card, Cards, Rank, rank_of
from president_engine.rules import TOP
from president_engine.state import Phase
from president_engine.views import View

_MIN_WORTH_TO_COMPETE: Final = -0.3
_MIN_WORTH_FOR_JOKER: Final = 1.5
_LIKELY_WINNING_HEIGHT: Final = 9  # A card this high often wins the pile even with players still to come.


def heuristic_move(view: View) -> Move:
    """Returns a legal move chosen by rules of thumb. The same view always gives the same move.

    The viewer must be on turn, which is not checked.

    >>> deal = ScriptedDeal((cards("3C 3H 8H 9S JH"), cards("4C 5C 6C"), cards("4D 5D 6D")))
    >>> state, _ = new_game(Setup(Rules(), 3, 1, (deal,)))
    >>> card_names(heuristic_move(view(state, 1)).cards)
    ['3C', '3H']
    """
    if view.phase is Phase.SHED:
        return _shed(view)
    if view.phase is Phase.EXCHANGE:
        return _give(view)
    if view.phase is Phase.DRAW:
        # The donor's hand has just been shuffled, so any positions are as good as any others.
        return view.choices[0].first_move()
    return _collect(view)


def _collect(view: View) -> Move:
    """Tries to win a pile that would improve the hand, and otherwise plays the worst card."""
    ranks = [rank_of(card) for card in view.hand + view.won_cards]
    height_of = view.rules.ladder.height_of
    worth = _worth_of_pile(view, ranks)
    if view.table and worth >= _MIN_WORTH_TO_COMPETE:
        contest_round = _contest_round(view)
        played = [play.cards[0] for play in view.table if play.contest_round == contest_round]
        to_beat = max((height_of[card] for card in played if card != JOKER), default=-1)
        higher = [card for card in view.hand if to_beat < height_of[card] <= TOP]
        if higher and len(played) == len(view.contenders or view.players) - 1:
            return Move(Action.PLAY, (higher[0],))
        if higher and height_of[higher[-1]] >= _LIKELY_WINNING_HEIGHT:
            return Move(Action.PLAY, (higher[-1],))
        if worth >= _MIN_WORTH_FOR_JOKER and JOKER in view.hand:
            return Move(Action.PLAY, (JOKER,))
    return Move(Action.PLAY, (_worst_first(view, view.hand, ranks)[0],))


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


def _contest_round(view: View) -> int:
    """The round that the viewer is about to play in; 0 before any contest."""
    return max((play.contest_round + 1 for play in view.table if play.player == view.viewer), default=0)


def _worst_first(view: View, cards: Cards, held_ranks: list[Rank]) -> list[Card]:
    """Sorts cards by how little they would be missed: low single cards before any that would break up a set."""
    height_of = view.rules.ladder.height_of
    return sorted(cards, key=lambda card: height_of[card] + 3 * min(held_ranks.count(rank_of(card)), 3))


def _give(view: View) -> Move:
    choice = view.choices[0]
    pool = _worst_first(view, choice.pool, [rank_of(card) for card in view.hand])
    return Move(Action.GIVE, (*choice.required, *pool[: choice.pick]))


def _shed(view: View) -> Move:
    if len(view.choices) == 1:
        return view.choices[0].first_move()
    trick = read_trick(view)
    hand = sort_hand(view.hand, trick.order)
    if not view.rules.foul_finish:
        # Go out if any choice empties the hand. `choose` misses some, such as a run with a joker in it.
        for choice in view.choices:
            if len(choice.required) + choice.pick == hand.count:
                return choice.first_move()
    fewest = min(rival.card_count for rival in view.players if rival.number != view.viewer and not rival.place)
    shape = choose(hand, trick, fewest, bool(view.table) and view.table[-1].player == view.viewer)
    if shape is None:
        return Move(Action.PASS)
    cards = cards_of(shape, hand, trick.order)
    for choice in view.choices:
        if _offers(choice, cards) and _reads_as(choice, cards, shape, trick.order):
            return Move(Action.PLAY, cards, choice.joker_as)
    # `choose` ignores a required lead card, so its play may be illegal. Play the most natural cards instead.
    return max(view.choices, key=_natural_size).first_move()


def _offers(choice: Choice, cards: Cards) -> bool:
    if len(choice.required) + choice.pick != len(cards):
        return False
    offered = choice.required + choice.pool
    return all(
        choice.required.count(card) <= cards.count(card) <= offered.count(card) for card in cards + choice.required
    )


def _reads_as(choice: Choice, cards: Cards, shape: Shape, order: Order) -> bool:
    if not choice.joker_as:
        return True
    *_, suits, is_run = shape_of(cards, choice.joker_as, order)
    return not is_run and (suits == shape[3] or not order.rules.suit_lock)


def _natural_size(choice: Choice) -> int:
    cards = choice.first_move().cards
    return len(cards) - 2 * cards.count(JOKER)
