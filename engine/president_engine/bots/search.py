"""The SEARCH bot: determinized Monte Carlo. It plays each move on in sampled deals, and picks the best mean place."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from math import comb
from random import Random
from typing import Final

from president_engine.bots.budget import Budget, OutOfTime
from president_engine.bots.from_view import read_position
from president_engine.bots.heuristic import heuristic_move
from president_engine.bots.memory import CardKnowledge, track_cards
from president_engine.bots.outlook import settle_handover
from president_engine.bots.policy import card_to_collect_with, expected_place
from president_engine.bots.race import Candidate, Race
from president_engine.bots.rollout import play_out, random_rivals
from president_engine.bots.sampling import sample_deals
from president_engine.bots.solver import RunOut, Solver, TooLarge
from president_engine.bots.tactics import worst_first
from president_engine.events import DealStarted, Event, Phase, Title, seen_by
from president_engine.kernel.combinations import combination_of
from president_engine.kernel.first_lead import first_lead
from president_engine.kernel.packing import Hand, overfull_hand, pack, size_of
from president_engine.kernel.places import best_free_place
from president_engine.kernel.position import Position
from president_engine.kernel.steps import hand_over, step
from president_engine.kernel.trick import SPADE_THREE
from president_engine.moves import Action, Choice, Move
from president_engine.playing_cards import Card, rank_of
from president_engine.views import View

_MOST_MOVES: Final = 200
_MOST_GIFTS: Final = 130
_MOST_POSITIONS_OF_A_RUN_OUT: Final = 500
_MOST_POSITIONS_OF_AN_ENDING: Final = 4000
_MOST_POSITIONS_OF_A_DUEL: Final = 20_000
"""Between two players the solver finds the true result, so it may use up the whole budget."""
_CARDS_OF_AN_OPEN_ENDING: Final = 14
_CARDS_OF_A_HIDDEN_ENDING: Final = 8
_DEALS_TO_SOLVE: Final = 12
_HEURISTICS_EDGE: Final = 0.01
"""Of moves that seem equal, the heuristic's is chosen, since the others can look senseless. It is first in `moves`."""


def search_move(view: View, events: Sequence[Event], rng: Random, keep_going: Callable[[], bool]) -> Move:
    """Returns the best move found before `keep_going()` returns False, or one move is sure or clearly best.

    `keep_going` is called before every playout, and as often in other work. `events` are this deal's, from its
    `DealStarted` on. The viewer must be on turn. It returns the heuristic's move in the blind draw, if `events` has no
    `DealStarted`, or if there is no time at all.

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
    race = Race()
    with suppress(OutOfTime):
        if sure := _search(view, seen, moves, race, rng, Budget(keep_going)):
            return sure
    return race.leader().move if race.candidates else fallback


def _search(
    view: View, events: Sequence[Event], moves: list[Move], race: Race, rng: Random, budget: Budget
) -> Move | None:
    """Returns a move that is sure of the best free place, or else ranks the moves in `race`."""
    knowledge, known = track_cards(view, events), read_position(view, events)
    seat, is_shedding = known.on_turn, view.phase is Phase.SHED
    possible = _possible_cards(view, known, knowledge)
    if is_shedding and (move := _run_out(view, moves, known, possible, budget)):
        return move

    deals = (_dealt(known, hands) for hands in sample_deals(view, events, knowledge, rng, budget))
    if (first := next(deals, None)) is None:
        return None
    for move in moves:
        position = _after_move(view, first, move)
        settle_handover(position)
        prior = expected_place(position, seat) - (_HEURISTICS_EDGE if move is moves[0] else 0)
        race.candidates.append(Candidate(move, prior, is_shedding and not position.trick.top))
        budget.step()

    is_open, card_count = possible == first.hands, size_of(sum(first.hands))
    if is_shedding and card_count <= (_CARDS_OF_AN_OPEN_ENDING if is_open else _CARDS_OF_A_HIDDEN_ENDING):
        endings = [first] if is_open else [first, *islice(deals, _DEALS_TO_SOLVE - 1)]
        if move := _solve(view, race, endings, is_open, budget):
            return move

    race.shortlist()
    while len(race.candidates) > 1 and (deal := next(deals, None)):
        # Every move is played on in the same deals (common random numbers), so that luck cancels out.
        rivals = random_rivals(len(deal.hands), rng)
        for candidate in race.candidates:
            budget.check()
            candidate.places.append(play_out(_after_move(view, deal, candidate.move), seat, rivals))
        race.end_deal()
    return None


def _possible_cards(view: View, known: Position, knowledge: CardKnowledge) -> list[Hand]:
    """For each seat, every card that it may hold."""
    hands = known.hands[:]
    for seat, player in enumerate(known.players):
        if player != view.viewer and known.still_in >> seat & 1:
            hands[seat] = pack(view.rules.ladder, [each.card for each in knowledge.tracked_cards if each.odds[player]])
    return hands


def _dealt(known: Position, hands: list[list[Card]]) -> Position:
    position = known.copy()
    position.hands = [pack(known.rules.ladder, hands[player]) for player in known.players]
    return position


def _run_out(view: View, moves: list[Move], known: Position, possible: list[Hand], budget: Budget) -> Move | None:
    position = known.copy()
    position.hands = [overfull_hand(cards, size_of(hand)) for cards, hand in zip(possible, known.hands, strict=True)]
    solver, best = RunOut(known.on_turn, budget, _MOST_POSITIONS_OF_A_RUN_OUT), best_free_place(known)
    with suppress(TooLarge):
        return next((move for move in moves if solver.can_force(_after_move(view, position, move), best)), None)
    return None


def _solve(view: View, race: Race, endings: list[Position], is_open: bool, budget: Budget) -> Move | None:
    """Returns a move that is sure of the best free place, or else sets each candidate's `forced_place` if it can."""
    most = _MOST_POSITIONS_OF_A_DUEL if endings[0].still_in.bit_count() == 2 else _MOST_POSITIONS_OF_AN_ENDING
    solver, best = Solver(endings[0].on_turn, budget, most), best_free_place(endings[0])
    candidates, totals = race.ranked(), []
    with suppress(TooLarge):
        for candidate in candidates:
            totals.append(sum([solver.forced_place(_after_move(view, each, candidate.move)) for each in endings]))
            if is_open and totals[-1] == best:
                return candidate.move
        for candidate, total in zip(candidates, totals, strict=True):
            candidate.forced_place = total / len(endings)
    return None


def _after_move(view: View, position: Position, move: Move) -> Position:
    ladder, position = view.rules.ladder, position.copy()
    if move.action is Action.PLAY or move.action is Action.PASS:
        step(position, position.on_turn, combination_of(ladder, move))
    elif view.turn and view.phase is Phase.EXCHANGE:
        # Any gifts that are still to come are left out.
        position.give(position.on_turn, position.seat_of(view.turn.other_player), pack(ladder, move.cards))
        titled = {player.title: player.number for player in view.players}
        position.on_turn, _ = first_lead(position, view.dealer, (titled[Title.PRESIDENT], titled[Title.LAST]))
    else:
        hand_over(position, pack(ladder, move.cards))
    return position


def _distinct_moves(view: View, first: Move) -> list[Move]:
    """The moves worth trying, without those that differ only in suits that do not matter."""
    rules = view.rules
    moves: dict[object, Move] = {}
    for move in chain([first], chain.from_iterable(_moves_of(view, choice) for choice in view.choices)):
        faces = sorted(move.cards if rules.suit_lock or rules.runs else map(rank_of, move.cards))
        moves.setdefault((*faces, move.joker_as, rules.spade_three_beats_joker and SPADE_THREE in move.cards), move)
        if len(moves) == _MOST_MOVES:
            break
    return list(moves.values())


def _moves_of(view: View, choice: Choice) -> Iterator[Move]:
    """A gift or a discard can be made in thousands of ways, so only those with the worst cards are tried."""
    if choice.action is Action.PLAY:
        return choice.moves()
    worst = worst_first(view.rules.ladder, choice.pool, view.hand, view.reversed)
    size = choice.pick
    while size < len(worst) and comb(size + 1, choice.pick) <= _MOST_GIFTS:
        size += 1
    return replace(choice, pool=view.rules.ladder.weakest_first(worst[:size])).moves()
