"""How the heuristic bot fares against random and naive players, and what its moves cost.

    python benchmarks/bot_strength.py [DEALS [SEED]]

`president simulate` measures the bots against each other. This adds the naive player, who is a yardstick and no bot.
"""

import sys
from collections.abc import Iterable
from random import Random
from time import thread_time

from president_cli.simulation.matches import Simulation, play_matches
from president_cli.simulation.report import as_text
from president_cli.simulation.standings import Breakdown, Row, tally
from president_engine import PRESETS, Action, Event, Move, Setup, apply, new_game
from president_engine.bots import heuristic_move
from president_engine.playing_cards import JOKER
from president_engine.rules import Rules
from president_engine.state import Phase
from president_engine.views import View, view


def naive_move(seen: View, _events: Iterable[Event], _rng: Random) -> Move | None:
    """The lowest playable rank, with as many cards as it can. Otherwise the weakest choice. It never jumps in."""
    if not seen.choices:
        return None
    moves = [choice.first_move() for choice in seen.choices]
    if seen.phase is not Phase.SHED or moves[0].action is not Action.PLAY:
        return moves[0]
    height_of = seen.rules.ladder.height_of

    def heights(move: Move) -> set[int]:
        return {height_of[card] for card in move.cards + move.joker_as if card != JOKER}

    alike = [move for move in moves if move.cards and heights(move) == heights(moves[0])]
    return max(alike, key=lambda move: len(move.cards))


NAIVE = f"{__file__}:naive_move"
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
