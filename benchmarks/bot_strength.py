"""How the heuristic bot fares against random and naive players, and what its moves cost.

python benchmarks/bot_strength.py [DEALS [SEED]]
"""

import sys
from pathlib import Path
from random import Random
from time import thread_time

from president_cli.simulation.matches import Simulation, play_matches
from president_cli.simulation.report import as_text
from president_cli.simulation.standings import Breakdown, Row, tally
from president_engine import PRESETS, Rules, Setup, apply, new_game, view
from president_engine.bots import heuristic_move

NAIVE = f"{Path(__file__).with_name('naive.py')}:choose"
RANDOM = "random"


def heuristic_against(rival: str, rules: Rules, deals: int, seed: int) -> Row:
    """One heuristic bot among three rivals, in games of one deal, so that no title carries over."""
    simulation = Simulation(Setup(rules, 4, 1), ("heuristic", rival, rival, rival), deals, seed)
    return tally(simulation, play_matches(simulation, workers=1))[Breakdown.BOT]["heuristic"]


def seconds_per_move(rules: Rules, seed: int) -> float:
    rng = Random(seed)
    state, _ = new_game(Setup(rules, 4, 50), rng)
    views = []
    while state.turn:
        views.append(view(state, state.turn.player))
        state, _ = apply(state, state.turn.player, heuristic_move(views[-1]), rng)
    start = thread_time()
    for seen in views:
        heuristic_move(seen)
    return (thread_time() - start) / len(views)


def main(deals: int = 2000, seed: int = 1) -> None:
    print("| Preset | First, against random | Mean place, against naive | CPU a move |\n|---|---|---|---|")
    for preset in PRESETS:
        first = heuristic_against(RANDOM, preset.rules, deals, seed).first.estimate()
        place = heuristic_against(NAIVE, preset.rules, deals, seed).place.estimate()
        cost = seconds_per_move(preset.rules, seed) * 1e6
        print(f"| `{preset.name}` | {as_text(first, '.1%')} | {as_text(place, '.2f')} | {cost:.0f} µs |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
