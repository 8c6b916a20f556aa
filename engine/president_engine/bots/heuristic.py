"""The HEURISTIC bot: rules of thumb for every phase, cheap enough to run on an event loop."""

from president_engine.bots.hand import Shape, cards_of, shape_of, sort_hand
from president_engine.bots.order import Order
from president_engine.bots.tactics import choose
from president_engine.bots.trick import read_trick
from president_engine.cards import JOKER, Cards
from president_engine.moves import Action, Choice, Move
from president_engine.state import Phase
from president_engine.view import View


def heuristic_move(view: View) -> Move:
    """A sound move for the player on turn. The same view always gives the same move."""
    if view.phase is Phase.SHED:
        return _shed(view)
    if view.phase is Phase.EXCHANGE:
        return _give(view)
    if view.phase is Phase.DRAW:
        # The donor's hand has just been shuffled, so any positions are as good as any others.
        return view.choices[0].first_move()
    return _collect(view)


def _collect(view: View) -> Move:
    return Move(Action.PLAY, view.hand[:1])


def _give(view: View) -> Move:
    """Gives low single cards away before it breaks up a set."""
    choice = view.choices[0]
    ranks = [card >> 2 for card in view.hand]
    strength = {rank: place for place, rank in enumerate(dict.fromkeys(ranks))}
    pool = sorted(choice.pool, key=lambda card: strength[card >> 2] + 3 * ranks.count(card >> 2))
    return Move(Action.GIVE, (*choice.required, *pool[: choice.pick]))


def _shed(view: View) -> Move:
    if len(view.choices) == 1:
        return view.choices[0].first_move()
    trick = read_trick(view)
    hand = sort_hand(view.hand, trick.order)
    if not view.rules.foul_finish:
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
    # Tactics know nothing of the lead card: take as many cards along with it as possible.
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
