"""Spreads the learning over processes. Each learns by itself for a while, and then their weights are averaged."""

import gc
import multiprocessing
import os
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Final, TypeAlias, TypeVar

from tools.training.model import Learner

_Model = TypeVar("_Model", bound=Learner)
Lesson: TypeAlias = Callable[[_Model, int, float, Random], None]
"""Plays a number of deals, and has the model learn from them at a learning rate."""

_WORKERS: Final = 2
_DEALS_PER_LESSON: Final = 160
_LESSONS_BETWEEN_MEANS: Final = 5
_FIRST_RATE: Final = 2e-3


def train(model: _Model, lesson: Lesson[_Model], deals: int) -> Iterator[_Model]:
    """Yields the model as it improves."""
    steps = max(1, deals // (_WORKERS * _DEALS_PER_LESSON * _LESSONS_BETWEEN_MEANS))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # A run that goes on from trained weights must not play the same deals again.
    seed = float(model.parameters[0].sum())
    with multiprocessing.get_context("spawn").Pool(_WORKERS, gc.disable) as pool:
        for step in range(steps):
            work = partial(_work, lesson, model, min(deals, _DEALS_PER_LESSON), _FIRST_RATE * (1 - step / steps))
            model = model.mean(pool.map(work, [f"{seed} {step} {worker}" for worker in range(_WORKERS)]))
            yield model


def _work(lesson: Lesson[_Model], model: _Model, deals: int, rate: float, seed: str) -> _Model:
    rng = Random(seed)
    for _ in range(_LESSONS_BETWEEN_MEANS):
        lesson(model, deals, rate, rng)
    gc.collect()
    return model
