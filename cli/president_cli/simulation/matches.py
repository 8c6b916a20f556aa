"""Plays the games.

A match is one shuffle played once with each rotation of the bots around the table, so that every bot gets the same
luck. Its games depend on each other, and so do the deals of a game; matches do not.
"""

import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple

from president_cli.simulation.players import Bot
from president_engine.events import DealEnded, DealStarted, Event, PhaseStarted, TurnStarted, seen_by
from president_engine.game import apply, new_game
from president_engine.game_setup import Setup
from president_engine.moves import Player
from president_engine.state import Phase, Title
from president_engine.views import view


class Outcome(NamedTuple):
    """How one player did in one deal."""

    bot: str
    place: int
    title: Title | None
    titled_deal: bool
    seat: int  # 1 is next to the dealer.
    turn: int  # 1 made the first lead of shedding.


@dataclass(frozen=True)
class Simulation:
    setup: Setup
    bots: tuple[Bot, ...]
    least_games: int
    seed: int

    @property
    def rotations(self) -> list[tuple[Bot, ...]]:
        """The distinct ones: equal bots would only repeat each other's games."""
        return list(dict.fromkeys(self.bots[shift:] + self.bots[:shift] for shift in range(len(self.bots))))

    @property
    def match_count(self) -> int:
        return -(-self.least_games // len(self.rotations))

    @property
    def game_count(self) -> int:
        return self.match_count * len(self.rotations)


def play_matches(simulation: Simulation, workers: int) -> Iterator[list[Outcome]]:
    """Each match's outcomes, as it ends. They do not depend on the number of workers."""
    play = partial(_play_match, simulation)
    numbers = range(simulation.match_count)
    workers = min(workers, len(numbers))
    if workers == 1:
        yield from map(play, numbers)
        return
    # Spawned, since a fork would copy the progress bar's thread mid-stride. Ctrl-C is for the parent alone.
    with multiprocessing.get_context("spawn").Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap_unordered(play, numbers)


def _play_match(simulation: Simulation, number: int) -> list[Outcome]:
    seed = f"{simulation.seed} {number}"
    return [outcome for bots in simulation.rotations for outcome in _play_game(simulation.setup, bots, seed)]


def _play_game(setup: Setup, bots: Sequence[Bot], seed: str) -> Iterator[Outcome]:
    shuffles, whims = Random(f"{seed} shuffles"), Random(f"{seed} bots")
    state, latest = new_game(setup, shuffles)
    seating = state.seating
    events: list[Event] = []
    while True:
        for event in latest:
            events.append(event)
            if isinstance(event, DealEnded):
                yield from _outcomes(events, event, bots, seating)
                events, seating = [], event.seating
        if state.turn is None:
            return
        player = state.turn.player
        # Lazily, since most bots never look at the events.
        seen = (seen_by(event, player) for event in events)
        move = bots[player - 1].strategy(view(state, player), seen, whims)
        state, latest = apply(state, player, move, shuffles)


def _outcomes(events: list[Event], end: DealEnded, bots: Sequence[Bot], seating: Sequence[Player]) -> Iterator[Outcome]:
    start = next(event for event in events if isinstance(event, DealStarted))
    shedding = events[events.index(PhaseStarted(Phase.SHED)) :]
    leader = next((event.turn.player for event in shedding if isinstance(event, TurnStarted)), start.dealer)
    for place, player in enumerate(end.finish_order, 1):
        seat = seating.index(player)
        yield Outcome(
            bot=bots[player - 1].name,
            place=place,
            title=start.titles[player - 1],
            titled_deal=any(start.titles),
            seat=(seat - seating.index(start.dealer) - 1) % len(seating) + 1,
            turn=(seat - seating.index(leader)) % len(seating) + 1,
        )
