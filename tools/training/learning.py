"""Temporal-difference learning: the outlook after a move is fitted to the best outlook at the seat's next turn."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import Final, NamedTuple

from president_engine.bots.network import Inputs
from president_engine.bots.outlook import Outlook
from president_engine.kernel.packing import Seat
from tools.training.episodes import Episode
from tools.training.model import Model

_LAMBDA: Final = 0.6
_NOISE: Final = 0.04
"""Exploration noise, measured in finishing places. It is added to each move's value, so close moves all get tried."""
_AT_RANDOM: Final = 0.04
_BATCH: Final = 512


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


def play_and_learn(model: Model, episodes: Iterator[Episode], count: int, rate: float, rng: Random) -> None:
    samples = list(_samples(model, list(islice(episodes, count)), rng))
    rng.shuffle(samples)
    for start in range(0, len(samples) - _BATCH + 1, _BATCH):
        batch, targets = zip(*samples[start : start + _BATCH], strict=True)
        model.learn(batch, targets, rate)


def _samples(model: Model, episodes: list[Episode], rng: Random) -> Iterator[tuple[Inputs, float]]:
    """Plays all the episodes side by side, so that the network is evaluated in batches."""
    games = [_Game(episode, *first) for episode in episodes if (first := next(episode, None))]
    while games:
        outputs = iter(model.evaluate([option.inputs for game in games for option in game.options]).tolist())
        going_on = []
        for game in games:
            expected = [option.best_place + option.rivals * next(outputs) for option in game.options]
            index = _explore(expected, rng)
            game.decisions[game.seat].append(_Decision(game.options[index], expected[index], min(expected)))
            try:
                game.seat, game.options = game.episode.send(index)
                going_on.append(game)
            except StopIteration as end:
                for seat, place in end.value.items():
                    yield from _targets(game.decisions[seat], place)
        games = going_on


def _explore(expected: list[float], rng: Random) -> int:
    if rng.random() < _AT_RANDOM:
        return rng.randrange(len(expected))
    noisy = [place - _NOISE * rng.expovariate(1) for place in expected]
    return noisy.index(min(noisy))


def _targets(decisions: list[_Decision], place: float) -> Iterator[tuple[Inputs, float]]:
    """λ-returns, less what each exploring move was expected to cost."""
    for outlook, expected, best_expected in reversed(decisions):
        if outlook.rivals:
            yield outlook.inputs, (place - outlook.best_place) / outlook.rivals
        place = best_expected + _LAMBDA * (place - expected)
