"""Random play of `president` against OpenSpiel's `dou_dizhu`, both driven from Python.

A step is what a player does: list the legal moves, pick one at random, and make it. OpenSpiel deals through some
fifty chance steps, and how those are driven decides the ratio, so there are three figures, and one for the kernel:

    whole_deals    dealing included, with each chance step sampled from `chance_outcomes`, as for any OpenSpiel game
    quick_dealing  dealing included, with OpenSpiel's cards drawn straight from `legal_actions`
    moves_alone    dealing left out on both sides
    kernel         moves alone, by the unchecked step that the bots use in place of `choices` and `apply`

    pip install open_spiel
    python benchmarks/engine_speed.py [--json]
"""

import argparse
import json
import platform
import random
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from typing import Any, NamedTuple

from president_engine import Move, Setup, State, apply, choices, new_game, preset
from president_engine.kernel.offers import legal_moves
from president_engine.kernel.position import Position
from president_engine.kernel.steps import step
from president_engine.shedding import position_of


@dataclass
class Tally:
    steps: int = 0
    playing_seconds: float = 0
    dealing_seconds: float = 0

    def playing_rate(self) -> float:
        return self.steps / self.playing_seconds

    def overall_rate(self) -> float:
        return self.steps / (self.playing_seconds + self.dealing_seconds)


class Game(NamedTuple):
    deal: Callable[[random.Random], Any]
    play: Callable[[Any, random.Random], int]
    """Plays what `deal` returned to its end, and returns the number of steps."""


def play_state(state: State, rng: random.Random) -> int:
    steps = 0
    while state.turn:
        choice = rng.choice(choices(state))
        picked = choice.pool if choice.pick == len(choice.pool) else tuple(rng.sample(choice.pool, choice.pick))
        state, _ = apply(state, state.turn.player, Move(choice.action, choice.required + picked), rng)
        steps += 1
    return steps


def play_position(position: Position, rng: random.Random) -> int:
    steps = 0
    while position.still_in:
        seat = position.on_turn
        step(position, seat, rng.choice(legal_moves(position, seat)))
        steps += 1
    return steps


def dou_dizhu(quick_dealing: bool) -> Game:
    import pyspiel

    game = pyspiel.load_game("dou_dizhu")

    def deal(rng: random.Random) -> Any:
        state = game.new_initial_state()
        while state.is_chance_node():
            if quick_dealing:
                state.apply_action(rng.choice(state.legal_actions()))
            else:
                outcomes, odds = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(rng.choices(outcomes, odds)[0])
        return state

    def play(state: Any, rng: random.Random) -> int:
        steps = 0
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
            steps += 1
        return steps

    return Game(deal, play)


def run_round(game: Game, seed: int, seconds: float) -> Tally:
    rng, tally = random.Random(seed), Tally()
    while tally.playing_seconds + tally.dealing_seconds < seconds:
        started = time.process_time()
        state = game.deal(rng)
        dealt = time.process_time()
        tally.steps += game.play(state, rng)
        tally.playing_seconds += time.process_time() - dealt
        tally.dealing_seconds += dealt - started
    return tally


def measure(rounds: int = 9, seconds: float = 0.5) -> dict[str, Any]:
    """Player steps per CPU-second, as medians of interleaved rounds that follow one round of warming up."""
    setup = Setup(preset("president").rules, player_count=4, deal_count=1)
    president = Game(lambda rng: new_game(setup, rng)[0], play_state)
    kernel = Game(lambda rng: position_of(new_game(setup, rng)[0]), play_position)
    games = {"president": president, "kernel": kernel, "usual": dou_dizhu(False), "quick": dou_dizhu(True)}
    tallies: dict[str, list[Tally]] = {name: [] for name in games}
    for seed in range(rounds + 1):
        for name, game in games.items():
            tallies[name].append(run_round(game, seed, seconds))

    def compare(peer: str, rate: Callable[[Tally], float], own: str = "president") -> dict[str, float]:
        ours, theirs = (round(statistics.median(map(rate, tallies[name][1:]))) for name in (own, peer))
        return {"president": ours, "dou_dizhu": theirs, "ratio": round(ours / theirs, 2)}

    return {
        "python": platform.python_version(),
        "open_spiel": metadata.version("open_spiel"),
        "compiled": not hasattr(apply, "__code__"),
        "rounds": rounds,
        "steps_per_cpu_second": {
            "whole_deals": compare("usual", Tally.overall_rate),
            "quick_dealing": compare("quick", Tally.overall_rate),
            "moves_alone": compare("quick", Tally.playing_rate),
            "kernel": compare("quick", Tally.playing_rate, "kernel"),
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=0.5, help="CPU time of each side in a round")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not arguments.seconds > 0:
        parser.error("--rounds and --seconds must be above 0")
    try:
        result = measure(arguments.rounds, arguments.seconds)
    except ModuleNotFoundError as missing:
        sys.exit(f"{missing}: this benchmark needs `pip install open_spiel`")
    if arguments.json:
        print(json.dumps(result, indent=2))
        return
    print(f"{'player steps per CPU-second':<28}{'president':>10}{'dou_dizhu':>11}{'ratio':>8}")
    for label, row in result["steps_per_cpu_second"].items():
        print(f"{label:<28}{row['president']:>10,}{row['dou_dizhu']:>11,}{row['ratio']:>7.2f}×")


if __name__ == "__main__":
    main()
