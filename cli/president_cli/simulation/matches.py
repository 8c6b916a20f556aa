"""Plays the games.

A match is one shuffle played once with each rotation of the bots through the seats, so that every bot gets the same
luck. Its games depend on each other, and so do the deals of a game; matches do not.
"""

import multiprocessing
import signal
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, NamedTuple

from president_cli.simulation.players import BadBot, load
from president_engine import Phase, State, Title
from president_engine.bots.interface import NoMove, ask
from president_engine.events import DealEnded, DealStarted, Event, PhaseStarted, TurnStarted, seen_by
from president_engine.game import apply, interrupts, new_game
from president_engine.game_setup import Setup
from president_engine.moves import Player
from president_engine.refusals import Refusal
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
    bots: tuple[str, ...]
    least_games: int
    seed: int
    think_seconds: float = 0

    @property
    def rotations(self) -> list[tuple[str, ...]]:
        """The distinct rotations of the bots. A duplicate would only repeat the same game."""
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
    # Spawned, since forking is unsafe while the progress bar's thread runs. Only the parent handles Ctrl-C.
    with multiprocessing.get_context("spawn").Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap_unordered(play, numbers)


def _play_match(simulation: Simulation, number: int) -> list[Outcome]:
    seed = f"{simulation.seed} {number}"
    return [outcome for bots in simulation.rotations for outcome in _play_game(simulation, bots, seed)]


def _play_game(simulation: Simulation, bots: Sequence[str], seed: str) -> Iterator[Outcome]:
    shuffles, whims = Random(f"{seed} shuffles"), Random(f"{seed} bots")
    state, latest = new_game(simulation.setup, shuffles)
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
        # As on a server, whoever may jump in gets the chance before the bot on turn.
        for player in state.clockwise_after(state.turn.player):
            if player != state.turn.player and not interrupts(state, player):
                continue
            name = bots[player - 1]
            with _blaming(name, state):
                bot = load(name, simulation.think_seconds)
                if move := ask(bot, view(state, player), _SeenEvents(events, player), whims):
                    state, latest = apply(state, player, move, shuffles)
                    break


class _SeenEvents(Sequence[Event]):
    """Applies `seen_by` to an event only when it is read, since most bots read none."""

    def __init__(self, events: list[Event], viewer: Player) -> None:
        self._events, self._viewer, self._length = events, viewer, len(events)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        positions = range(self._length)[index]
        if isinstance(positions, range):
            return [self[position] for position in positions]
        return seen_by(self._events[positions], self._viewer)


@contextmanager
def _blaming(name: str, state: State) -> Iterator[None]:
    try:
        yield
    except (Refusal, NoMove) as error:
        raise BadBot(f"{name} made no legal move in deal {state.deal_number}: {error}") from None
    except Exception:
        raise BadBot(f"{name} failed in deal {state.deal_number}:\n{traceback.format_exc()}") from None


def _outcomes(events: list[Event], end: DealEnded, bots: Sequence[str], seating: Sequence[Player]) -> Iterator[Outcome]:
    start = next(event for event in events if isinstance(event, DealStarted))
    shedding = events[events.index(PhaseStarted(Phase.SHED)) :]
    leader = next((event.turn.player for event in shedding if isinstance(event, TurnStarted)), start.dealer)
    for place, player in enumerate(end.finish_order, 1):
        seat = seating.index(player)
        yield Outcome(
            bot=bots[player - 1],
            place=place,
            title=start.titles[player - 1],
            titled_deal=any(start.titles),
            seat=(seat - seating.index(start.dealer) - 1) % len(seating) + 1,
            turn=(seat - seating.index(leader)) % len(seating) + 1,
        )
