"""Collecting: while the stock lasts, everybody plays one card to a trick, and the highest takes the pile."""

from president_engine.events import (
    CardsPlayed,
    ContestStarted,
    Event,
    HandsMerged,
    Phase,
    PileWon,
    Share,
    StockCardDrawn,
)
from president_engine.moves import NOBODY, Action, Choice, Move, Play, Player, Turn, check_action, check_held
from president_engine.playing_cards import JOKER, Card, Cards
from president_engine.refusals import Reason, Refusal
from president_engine.state import State, enter_phase


def start(state: State, events: list[Event]) -> Turn | None:
    return _start_trick(state, state.next_to(state.dealer), events)


def choices(state: State, turn: Turn) -> tuple[Choice, ...]:
    return (Choice(Action.PLAY, pool=state.hand(turn.player), pick=1),)


def make_move(state: State, turn: Turn, move: Move, events: list[Event]) -> Turn | None:
    player = turn.player
    card = _legal_card(state.hand(player), move)
    state.take_from_hand(player, (card,))
    _put_on_table(state, Play(player, (card,), contest_round=_round_of_next_card(state, player)), events)
    _draw_from_stock(state, player, events)
    if follower := _next_in_round(state, player):
        return state.next_turn(follower)
    return _judge_round(state, events)


def merge_hands(state: State, events: list[Event]) -> None:
    if any(state.won):
        for player, won in enumerate(state.won, 1):
            state.add_to_hand(player, won)
        state.won = ((),) * state.setup.player_count
        events.append(HandsMerged())


def _legal_card(hand: Cards, move: Move) -> Card:
    check_action(move, Action.PLAY, "play any one card to the trick")
    check_held(hand, move.cards)
    if move.joker_as:
        raise Refusal(Reason.BAD_JOKER_AS, "a joker stands for no other card while collecting: leave out joker_as")
    if len(move.cards) != 1:
        raise Refusal(Reason.WRONG_COUNT, f"play exactly one card, not {len(move.cards)}")
    return move.cards[0]


def _start_trick(state: State, leader: Player, events: list[Event]) -> Turn | None:
    if not state.stock:
        return None
    enter_phase(state, Phase.COLLECT, events)
    return state.next_turn(leader)


def _round_of_next_card(state: State, player: Player) -> int:
    if not state.contenders:
        return 0
    latest = state.table[-1].contest_round
    return latest + 1 if player == state.contenders[0] else latest


def _next_in_round(state: State, player: Player) -> Player:
    """Who plays after `player` in this round of the trick or contest, or `NOBODY` if the round is complete."""
    if not state.contenders:
        return state.next_to(player) if len(state.table) < state.setup.player_count else NOBODY
    waiting = state.contenders[state.contenders.index(player) + 1 :]
    return waiting[0] if waiting else NOBODY


def _put_on_table(state: State, play: Play, events: list[Event]) -> None:
    state.table += (play,)
    events.append(CardsPlayed(play, ()))


def _take_top_of_stock(state: State) -> Card:
    card, state.stock = state.stock[0], state.stock[1:]
    return card


def _draw_from_stock(state: State, player: Player, events: list[Event]) -> None:
    if state.stock:
        card = _take_top_of_stock(state)
        state.add_to_hand(player, (card,))
        events.append(StockCardDrawn(player, card))


def _judge_round(state: State, events: list[Event]) -> Turn | None:
    """Gives the pile to the round's winner, or starts another contest round if there are several contenders."""
    next_round = state.table[-1].contest_round + 1
    contenders = _contenders(state)
    if len(contenders) == 1:
        return _give_pile(state, contenders, events)

    if next_round == 1 and len(state.stock) >= len(contenders):
        _start_round(state, contenders, next_round, events)
        for player in contenders:
            turned_up = Play(player, (_take_top_of_stock(state),), contest_round=next_round, from_stock=True)
            _put_on_table(state, turned_up, events)
        return _judge_round(state, events)

    with_cards = tuple(player for player in contenders if state.hand(player))
    if len(with_cards) <= 1:
        return _give_pile(state, with_cards or contenders, events)
    _start_round(state, with_cards, next_round, events)
    return state.next_turn(with_cards[0])


def _contenders(state: State) -> tuple[Player, ...]:
    """All who played a joker or the highest natural rank in the latest round, in the order in which they played."""
    height_of = state.setup.rules.ladder.height_of
    latest = state.table[-1].contest_round
    played = {play.player: play.cards[0] for play in state.table if play.contest_round == latest}
    highest = max((height_of[card] for card in played.values() if card != JOKER), default=0)
    return tuple(player for player, card in played.items() if height_of[card] >= highest)


def _start_round(state: State, contenders: tuple[Player, ...], contest_round: int, events: list[Event]) -> None:
    enter_phase(state, Phase.CONTEST, events)
    state.contenders = contenders
    events.append(ContestStarted(contenders, contest_round))


def _give_pile(state: State, takers: tuple[Player, ...], events: list[Event]) -> Turn | None:
    """Gives the pile to `takers`, split a card at a time if there are several.

    A split happens only once the stock is empty, so no trick follows it.
    """
    pile = tuple(play.cards[0] for play in state.table)
    shares = tuple(Share(player, pile[first :: len(takers)]) for first, player in enumerate(takers))
    won = list(state.won)
    for share in shares:
        won[share.player - 1] += share.cards
    state.won = tuple(won)
    state.table = ()
    state.contenders = ()
    events.append(PileWon(shares))
    return _start_trick(state, takers[0], events)
