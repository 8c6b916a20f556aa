"""The SEARCH bot: determinized Monte Carlo. It plays each move on in sampled deals, and picks the best mean place."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from random import Random
from typing import Final

from president_engine.bots.from_view import read_position
from president_engine.bots.heuristic import heuristic_move
from president_engine.bots.outlook import after
from president_engine.bots.playout import play_on
from president_engine.bots.policy import Policy, card_to_collect_with, expected_place
from president_engine.bots.race import Candidate, Race
from president_engine.bots.sampling import sample_deals
from president_engine.bots.tactics import worst_first
from president_engine.events import DealStarted, Event, Phase, Title, seen_by
from president_engine.kernel.combinations import PASS, combine
from president_engine.kernel.first_lead import first_lead
from president_engine.kernel.offers import legal_moves
from president_engine.kernel.packing import Seat, pack
from president_engine.kernel.position import Position
from president_engine.kernel.steps import hand_over, step
from president_engine.moves import Action, Choice, Move
from president_engine.playing_cards import rank_of
from president_engine.views import View

_OWN_CHOICES: Final = 2
"""A playout stops when the bot has made this many choices, and scores the place that the network then expects."""
_SPARE_CARDS_FOR_A_GIFT: Final = 5
_MOST_MOVES: Final = 200


def search_move(view: View, events: Sequence[Event], rng: Random, keep_going: Callable[[], bool]) -> Move:
    """Returns the best move found before `keep_going()` returns False or one move is clearly best.

    `keep_going` is called before every playout. `events` are this deal's, from its `DealStarted` on. The viewer must
    be on turn. It returns the heuristic's move in the blind draw, if `events` has no `DealStarted`, or if there is no
    time at all.

    >>> deal = ScriptedDeal((cards("3C 3H"), cards("4C 5C"), cards("4D 5D")))
    >>> state, events = new_game(Setup(Rules(), 3, 1, (deal,)))
    >>> budget = iter([True] * 100)
    >>> card_names(search_move(view(state, 1), events, Random(1), lambda: next(budget, False)).cards)
    ['3C', '3H']
    """
    fallback = heuristic_move(view)
    if view.phase is Phase.DRAW or len(moves := _distinct_moves(view, fallback)) == 1 or not keep_going():
        return fallback
    seen = [seen_by(event, view.viewer) for event in events]
    starts = [index for index, event in enumerate(seen) if isinstance(event, DealStarted)]
    if not starts:
        return fallback
    seen = seen[starts[-1] :]
    if view.phase is Phase.COLLECT or view.phase is Phase.CONTEST:
        return Move(Action.PLAY, (card_to_collect_with(view, seen),))
    return _race(view, moves, _positions(view, seen, rng), keep_going) or fallback


def _positions(view: View, events: Sequence[Event], rng: Random) -> Iterator[Position]:
    known = read_position(view, events)
    for deal in sample_deals(view, events, rng):
        position = known.copy()
        position.hands = [pack(view.rules.ladder, deal[player]) for player in position.players]
        yield position


def _race(view: View, moves: list[Move], positions: Iterator[Position], keep_going: Callable[[], bool]) -> Move | None:
    if (first := next(positions, None)) is None:
        return None
    seat, policy = first.on_turn, Policy()
    race = Race([Candidate(move, expected_place(_after_move(view, first, move), seat)) for move in moves])
    for position in chain([first], positions):
        if len(race.candidates) == 1:
            break
        # Every move is played on in the same deals (common random numbers), so that luck cancels out.
        for candidate in race.candidates:
            if not keep_going():
                return race.leader().move
            candidate.places.append(_play_out(_after_move(view, position, candidate.move), seat, policy))
        race.prune()
    return race.leader().move


def _play_out(position: Position, seat: Seat, policy: Policy) -> float:
    """The rivals play as the heuristic does, and `seat` by its network."""
    choices_left = _OWN_CHOICES
    while True:
        play_on(position, 1 << seat, stop_at=1 << seat)
        if position.places[seat]:
            return position.places[seat]
        move, *others = moves = legal_moves(position, seat)
        if others:
            move, place = policy.best(position, moves)
            if not (choices_left := choices_left - 1):
                return place
        step(position, seat, move)


def _after_move(view: View, position: Position, move: Move) -> Position:
    ladder = view.rules.ladder
    if move.action is Action.PLAY or move.action is Action.PASS:
        return after(position, combine(ladder, ladder.weakest_first(move.cards), move.joker_as) if move.cards else PASS)
    position = position.copy()
    if view.turn and view.phase is Phase.EXCHANGE:
        # Any gifts that are still to come are left out.
        position.give(position.on_turn, position.seat_of(view.turn.other_player), pack(ladder, move.cards))
        titled = {player.title: player.number for player in view.players}
        position.on_turn, _ = first_lead(position, view.dealer, (titled[Title.PRESIDENT], titled[Title.LAST]))
    else:
        hand_over(position, pack(ladder, move.cards))
    return position


def _distinct_moves(view: View, first: Move) -> list[Move]:
    """The moves worth trying, without those that differ only in suits that do not matter."""
    suits_matter = view.rules.suit_lock or view.rules.runs
    moves: dict[object, Move] = {}
    for move in chain([first], *[_narrowed(view, choice).moves() for choice in view.choices]):
        faces = sorted(move.cards if suits_matter else map(rank_of, move.cards))
        moves.setdefault((tuple(faces), move.joker_as), move)
        if len(moves) == _MOST_MOVES:
            break
    return list(moves.values())


def _narrowed(view: View, choice: Choice) -> Choice:
    """Limits the pool of a gift or a discard to the worst cards, so that there are few moves to try."""
    if choice.action is Action.PLAY:
        return choice
    worst = worst_first(view.rules.ladder, choice.pool, view.hand, view.reversed)
    return replace(choice, pool=view.rules.ladder.weakest_first(worst[: choice.pick + _SPARE_CARDS_FOR_A_GIFT]))
