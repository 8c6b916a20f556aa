"""Temporal-difference learning: the outlook after a move is fitted to the best outlook at the seat's next turn."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import ceil
from random import Random
from typing import Final, NamedTuple, TypeAlias, TypeVar

from president_engine.bots.network import Group, joined
from president_engine.bots.outlook import Outlook
from president_engine.kernel.packing import Seat
from tools.training.episodes import Episode
from tools.training.model import Model

_LAMBDA: Final = 0.5
_NOISE: Final = 0.03
"""Exploration noise, measured in finishing places. It is added to each move's value, so close moves all get tried."""
_AT_RANDOM: Final = 0.02
_BATCH: Final = 8192
_USES_OF_A_SAMPLE: Final = 2
_REPLAY_SIZE: Final = 500_000

Sample: TypeAlias = tuple[Group, float]
_T = TypeVar("_T")


class _Decision(NamedTuple):
    outlook: Outlook
    expected: float
    best_expected: float


@dataclass
class _Game:
    episode: Episode
    seat: Seat = 0
    options: list[Outlook] = field(default_factory=list)
    decisions: dict[Seat, list[_Decision]] = field(default_factory=lambda: defaultdict(list))


_replay: Final[list[Sample]] = []


def play_and_learn(
    episodes: Callable[[Random], Iterator[Episode]], model: Model, deals: int, rate: float, rng: Random
) -> None:
    samples = list(_samples(model, list(islice(episodes(rng), deals)), rng))
    for batch in replayed(_replay, samples, _USES_OF_A_SAMPLE, rng):
        inputs, targets = zip(*batch, strict=True)
        model.learn(inputs, targets, rate)


def replayed(replay: list[_T], samples: list[_T], uses: int, rng: Random) -> Iterator[list[_T]]:
    """Experience replay: adds the samples to this process's earlier ones, and draws batches from them all."""
    replay += samples
    del replay[:-_REPLAY_SIZE]
    for _ in range(ceil(uses * len(samples) / _BATCH)):
        yield rng.choices(replay, k=_BATCH)


def _samples(model: Model, episodes: list[Episode], rng: Random) -> Iterator[Sample]:
    """Plays all the episodes side by side, so that the network is evaluated in batches."""
    games = [_Game(episode, *first) for episode in episodes if (first := next(episode, None))]
    while games:
        outputs = iter(model.evaluate([joined(option.inputs) for game in games for option in game.options]).tolist())
        going_on = []
        for game in games:
            expected = [option.best_place + option.rivals * next(outputs) for option in game.options]
            index = explore(expected, rng)
            game.decisions[game.seat].append(_Decision(game.options[index], expected[index], min(expected)))
            try:
                game.seat, game.options = game.episode.send(index)
                going_on.append(game)
            except StopIteration as end:
                for seat, place in end.value.items():
                    yield from _targets(game.decisions[seat], place)
        games = going_on


def explore(expected: list[float], rng: Random) -> int:
    if rng.random() < _AT_RANDOM:
        return rng.randrange(len(expected))
    noisy = [place - _NOISE * rng.expovariate(1) for place in expected]
    return noisy.index(min(noisy))


def _targets(decisions: list[_Decision], place: float) -> Iterator[Sample]:
    """λ-returns, less what each exploring move was expected to cost."""
    for outlook, expected, best_expected in reversed(decisions):
        if outlook.rivals:
            yield joined(outlook.inputs), (place - outlook.best_place) / outlook.rivals
        place = best_expected + _LAMBDA * (place - expected)
