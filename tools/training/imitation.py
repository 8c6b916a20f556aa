"""Fits the policy network to the moves that the shedding network rates best (policy distillation)."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import Final, NamedTuple

import numpy as np

from president_engine.bots import move_inputs, shedding_inputs
from president_engine.bots.network import SCORE_UNIT, Group, Inputs, LayerWeights, joined
from president_engine.bots.outlook import after
from president_engine.bots.playout import play_on
from president_engine.bots.policy import expected_place
from president_engine.kernel.offers import legal_moves
from president_engine.kernel.position import Position
from president_engine.shedding import position_of
from tools.training.episodes import shedding_starts
from tools.training.learning import explore, replayed
from tools.training.model import Learner, as_text, counts_of

_TEMPERATURE: Final = 0.04
"""A move that is worse by this many places is e times less likely."""
_USES_OF_A_SAMPLE: Final = 4
_SHARED: Final = shedding_inputs.LAYOUT.size


class Decision(NamedTuple):
    shared: Group
    options: Inputs
    places: list[float]


class PolicyModel(Learner):
    """The `Scorer` of `president_engine.bots.network`. Its `parameters` are its weights and its biases."""

    @staticmethod
    def untrained(width: int) -> "PolicyModel":
        weights = np.random.default_rng(0).normal(0, 0.03, (move_inputs.LAYOUT.size, width))
        return PolicyModel.of([weights, np.zeros(width)])

    def learn(self, batch: Sequence[Decision], rate: float) -> None:
        """One step on the cross-entropy."""
        weights, biases = self.parameters
        sizes = np.array([len(each.options) for each in batch])
        starts = np.cumsum(sizes) - sizes
        shared = counts_of([each.shared for each in batch], range(_SHARED))
        options = counts_of([option for each in batch for option in each.options], range(_SHARED, len(weights)))
        units = np.repeat(shared @ weights[:_SHARED] + biases, sizes, axis=0) + options @ weights[_SHARED:]
        slopes = (units > 0) * np.resize(np.array([1, -1], np.float32), len(biases))
        places = np.array([place for each in batch for place in each.places], np.float32)
        logits = np.stack([np.einsum("ij,ij->i", units, slopes), -places / _TEMPERATURE], axis=1)
        odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, starts), sizes, axis=0))
        odds /= np.repeat(np.add.reduceat(odds, starts), sizes, axis=0)
        error = slopes * ((odds[:, :1] - odds[:, 1:]) / len(batch))
        shared_error = np.add.reduceat(error, starts)
        self.descend([np.vstack([shared.T @ shared_error, options.T @ error]), shared_error.sum(axis=0)], rate)
        np.clip(weights, -127 / SCORE_UNIT, 127 / SCORE_UNIT, out=weights)

    def exported(self) -> LayerWeights:
        weights, biases = self.parameters
        return as_text(weights * SCORE_UNIT), np.round(biases * SCORE_UNIT).astype(int).tolist()


_replay: Final[list[Decision]] = []


def play_and_imitate(model: PolicyModel, deals: int, rate: float, rng: Random) -> None:
    starts = islice(shedding_starts(rng), deals)
    decisions = [decision for state in starts for decision in _decisions(position_of(state).copy(), rng)]
    for batch in replayed(_replay, decisions, _USES_OF_A_SAMPLE, rng):
        model.learn(batch, rate)


def _decisions(position: Position, rng: Random) -> Iterator[Decision]:
    while position.still_in:
        seat = position.on_turn
        moves = legal_moves(position, seat)
        options, index = [after(position, move) for move in moves], 0
        if len(moves) > 1:
            places = [expected_place(each, seat) for each in options]
            shared = joined(shedding_inputs.inputs_for(position, seat))
            yield Decision(shared, move_inputs.inputs_for(position, moves), places)
            index = explore(places, rng)
        position = options[index]
        play_on(position, position.still_in, stop_at=position.still_in)
