"""Spreads the learning over processes. Each learns by itself for a while, and then their weights are averaged."""

import gc
import multiprocessing
import os
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Final, TypeAlias

from tools.training.episodes import Episode
from tools.training.learning import play_and_learn
from tools.training.model import Model

Episodes: TypeAlias = Callable[[Random], Iterator[Episode]]

_WORKERS: Final = 2
_GAMES_AT_ONCE: Final = 250
_ROUNDS_BETWEEN_MEANS: Final = 4
_FIRST_RATE: Final = 1.5e-3


def train(model: Model, episodes: Episodes, deals: int) -> Iterator[Model]:
    """Yields the model as it improves."""
    steps = max(1, deals // (_WORKERS * _GAMES_AT_ONCE * _ROUNDS_BETWEEN_MEANS))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with multiprocessing.get_context("spawn").Pool(_WORKERS, gc.disable) as pool:
        for step in range(steps):
            work = partial(_work, episodes, model, _FIRST_RATE * (1 - step / steps))
            model = Model.mean(pool.map(work, [f"{step} {worker}" for worker in range(_WORKERS)]))
            yield model


def _work(episodes: Episodes, model: Model, rate: float, seed: str) -> Model:
    rng = Random(seed)
    for _ in range(_ROUNDS_BETWEEN_MEANS):
        play_and_learn(model, episodes(rng), _GAMES_AT_ONCE, rate, rng)
    gc.collect()
    return model
