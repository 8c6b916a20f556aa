"""The exchange: the last deal's losers give their best cards (the tribute) to its winners, and get some back."""

from president_engine.events import CardsMoved, Event, Phase
from president_engine.moves import Action, Choice, Move, Turn, check_handover
from president_engine.playing_cards import Card, Cards
from president_engine.refusals import Reason, Refusal
from president_engine.rules import ExchangeReturn, Ladder
from president_engine.state import State, enter_phase
from president_engine.wording import spelled


def start(state: State, events: list[Event]) -> Turn | None:
    if not state.ranking:
        return None
    return _tribute(state, 1, state.setup.rules.exchange_count, events) or _vice_tribute(state, events)


def choices(state: State, turn: Turn) -> tuple[Choice, ...]:
    hand = state.hand(turn.player)
    if _is_tribute(state, turn):
        return (_cards_like(state.setup.rules.ladder, hand, hand[-turn.count :], hand[-turn.count]),)
    if state.setup.rules.exchange_return is ExchangeReturn.WORST:
        return (_cards_like(state.setup.rules.ladder, hand, hand[: turn.count], hand[turn.count - 1]),)
    return (Choice(Action.GIVE, pool=hand, pick=turn.count),)


def make_move(state: State, turn: Turn, move: Move, events: list[Event]) -> Turn | None:
    giver, receiver = turn.player, turn.other_player
    gift = _legal_gift(state, turn, move)
    state.take_from_hand(giver, gift)
    state.add_to_hand(receiver, gift)
    events.append(CardsMoved(Action.GIVE, giver, receiver, len(gift), (), gift))

    if _is_tribute(state, turn):
        return state.next_turn(receiver, giver, turn.count)
    return _vice_tribute(state, events) if giver == state.ranking[0] else None


def _tribute(state: State, place: int, count: int, events: list[Event]) -> Turn | None:
    """Starts the tribute from the nth last player to the nth best, where n is `place`. None if no card is due."""
    giver = state.ranking[-place]
    count = min(count, len(state.hand(giver)))
    if not count:
        return None
    enter_phase(state, Phase.EXCHANGE, events)
    return state.next_turn(giver, state.ranking[place - 1], count)


def _vice_tribute(state: State, events: list[Event]) -> Turn | None:
    if state.setup.player_count < 4:
        return None
    return _tribute(state, 2, state.setup.rules.vice_exchange_count, events)


def _is_tribute(state: State, turn: Turn) -> bool:
    return state.ranking.index(turn.player) > state.ranking.index(turn.other_player)


def _cards_like(ladder: Ladder, hand: Cards, due: Cards, last: Card) -> Choice:
    """The choice to give the cards `due`. If the hand has more cards of the rank of `last`, any of them may go."""
    equals = tuple(card for card in hand if ladder.height_of[card] == ladder.height_of[last])
    others = tuple(card for card in due if card not in equals)
    if len(others) + len(equals) == len(due):
        return Choice(Action.GIVE, required=due)
    return Choice(Action.GIVE, required=others, pool=equals, pick=len(due) - len(others))


def _legal_gift(state: State, turn: Turn, move: Move) -> Cards:
    check_handover(move, Action.GIVE, state.hand(turn.player), turn.count, f" to player {turn.other_player}")
    choice = choices(state, turn)[0]
    if not _matches(choice, move.cards):
        if _is_tribute(state, turn):
            raise Refusal(Reason.MUST_GIVE_BEST, f"you must give your best: {_gift_words(choice)}")
        raise Refusal(Reason.MUST_GIVE_WORST, f"you must give your worst: {_gift_words(choice)}")
    return state.setup.rules.ladder.weakest_first(move.cards)


def _matches(choice: Choice, gift: Cards) -> bool:
    """Whether `choice` allows `gift`, which must already be known to be held and of the right size."""
    return sorted(card for card in gift if card not in choice.pool) == sorted(choice.required)


def _gift_words(choice: Choice) -> str:
    picked = f"any {choice.pick} of {spelled(choice.pool)}" if choice.pick else ""
    return " and ".join(part for part in (spelled(choice.required), picked) if part)
