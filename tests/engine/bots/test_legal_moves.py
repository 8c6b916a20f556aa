"""Whole games in which the engine must accept every move."""

from random import Random

import pytest

from president_engine import DealStarted, GameEnded, apply, interrupts, new_game, seen_by, view
from president_engine.bots import heuristic_bot, legal_moves, random_bot, search_move
from tests.engine.bots.games import at_most, odd_setups
from tests.support.random_games import preset_setups


def search_bot(seen, events, rng):
    if not seen.choices:
        return None
    return search_move(seen, list(events), rng, at_most(9 * len(seen.choices)))


BOTS = {
    "random": random_bot,
    "heuristic": heuristic_bot,
    "search": search_bot,
    "any legal move": lambda seen, _events, rng: rng.choice(legal_moves(seen)),
}


def play(setup, bot_for_turn, rng):
    state, events = new_game(setup, rng)
    while state.turn:
        player = rng.choice([state.turn.player, *(each for each in state.seating if interrupts(state, each))])
        if move := BOTS[bot_for_turn()](view(state, player), (seen_by(event, player) for event in events), rng):
            state, news = apply(state, player, move, rng)
            events = news if any(isinstance(event, DealStarted) for event in news) else events + news
    return events[-1]


@pytest.mark.parametrize("level", ["random", "heuristic", "any legal move"])
def test_a_bot_finishes_games_under_every_preset_and_random_options(level):
    rng = Random(3)
    for setup in (*preset_setups(), *odd_setups(150, seed=3)):
        assert play(setup, lambda: level, rng) == GameEnded()


def test_search_finishes_games_among_other_bots_under_every_preset_and_random_options():
    rng = Random(4)
    for setup in (*preset_setups(), *odd_setups(60, seed=4)):
        # Searching every turn of a full deal would take too long.
        share = 0.5 if setup.scripted_deals else 0.1 / setup.player_count
        mix = (share, 0.25, 0.75 - share)
        assert play(setup, lambda mix=mix: rng.choices(("search", "random", "heuristic"), mix)[0], rng) == GameEnded()
