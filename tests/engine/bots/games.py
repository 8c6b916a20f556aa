"""Games for testing the bots, one turn at a time."""

from random import Random
from typing import NamedTuple

from president_engine import Action, Move, Phase, Rules, Setup, State, apply, cards, new_game
from president_engine.bots import heuristic_move, random_move
from president_engine.events import DealStarted, seen_by
from president_engine.views import View, view
from tests.engine.positions import script
from tests.support.random_games import random_setup, with_short_deals


class Moment(NamedTuple):
    """A turn, the move that was made in it, and the state after it."""

    state: State
    view: View
    deal_events: list
    move: Move
    after: State

    @property
    def seen(self):
        return [seen_by(event, self.view.viewer) for event in self.deal_events]


def heuristic(seen, _rng):
    return heuristic_move(seen)


def erratic(seen, rng):
    return random_move(seen, rng) if rng.random() < 0.5 else heuristic_move(seen)


def moments(setup, rng, strategy=erratic):
    state, events = new_game(setup, rng)
    while state.turn:
        seen = view(state, state.turn.player)
        move = strategy(seen, rng)
        after, latest = apply(state, seen.viewer, move, rng)
        yield Moment(state, seen, events, move, after)
        state, events = after, events + latest
        starts = [index for index, event in enumerate(latest) if isinstance(event, DealStarted)]
        if starts:
            events = latest[starts[-1] :]


def odd_setups(count, seed):
    """Random options. Most have short scripted deals, which are quick and full of rare events."""
    rng = Random(seed)
    for number in range(count):
        setup = random_setup(rng)
        yield with_short_deals(setup, rng) if number % 8 else setup


def scripted(*hands, stock="", **options):
    """One deal of these hands. Player 1 is next to the dealer, and leads."""
    return Setup(Rules(**{"lead_card": None} | options), len(hands), 1, (script(*hands, stock=stock),))


def after(setup, *moves):
    """The view and the events of whoever is on turn after these moves, most written as their cards or "pass"."""
    state, events = new_game(setup, Random(0))
    for move in moves:
        action = Action.PASS if move == "pass" else Action.GIVE if state.phase is Phase.EXCHANGE else Action.PLAY
        made = move if isinstance(move, Move) else Move(action, cards(move.removeprefix("pass")))
        state, latest = apply(state, state.turn.player, made, Random(0))
        events += latest
    start = max(index for index, event in enumerate(events) if isinstance(event, DealStarted))
    return view(state, state.turn.player), [seen_by(event, state.turn.player) for event in events[start:]]


def at_most(count):
    """A `keep_going` that returns True `count` times, so that tests don't depend on time."""
    answers = iter(range(count, -1, -1))
    return lambda: next(answers) > 0
