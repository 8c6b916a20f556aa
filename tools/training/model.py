"""The network of `president_engine.bots.network`, in NumPy: evaluating a batch, learning from one, and exporting it."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from president_engine.bots.network import Group, Weights, joined

Array: TypeAlias = NDArray[np.float32]

_MOMENTUM: Final = 0.9
_SMOOTHING: Final = 0.99
_WEIGHT_DECAY: Final = 0.05
_LARGEST_FIRST_BIAS: Final = 4000  # Leaves room in a 16-bit lane for 200 inputs.
_LARGEST_SECOND_BIAS: Final = 1e7


@dataclass
class Learner:
    """Parameters that learn by gradient descent: matrices by the Muon optimizer, and vectors by Adam."""

    parameters: list[Array]
    momenta: list[Array]
    squares: list[Array]

    @classmethod
    def of(cls, parameters: Sequence[NDArray[np.floating]]) -> Self:
        arrays = [each.astype(np.float32) for each in parameters]
        return cls(arrays, [0 * each for each in arrays], [0 * each + 1e-5 for each in arrays])

    @classmethod
    def mean(cls, models: Sequence[Self]) -> Self:
        parts = zip(*[(each.parameters, each.momenta, each.squares) for each in models], strict=True)
        return cls(*[[np.mean(arrays, axis=0) for arrays in zip(*part, strict=True)] for part in parts])

    def descend(self, gradients: list[Array], rate: float) -> None:
        for value, momentum, square, gradient in zip(
            self.parameters, self.momenta, self.squares, gradients, strict=True
        ):
            # The tiny constants keep an unused input's state from decaying into subnormal numbers, which are slow.
            momentum += (1 - _MOMENTUM) * (gradient + 1e-15 - momentum)
            if value.size > len(value):
                direction = 0.2 * len(value) ** 0.5 * _orthogonalized(momentum)
            else:
                square += (1 - _SMOOTHING) * (gradient * gradient + 1e-20 - square)
                direction = momentum / (np.sqrt(square) + 1e-8)
            value -= rate * (direction + _WEIGHT_DECAY * value)


def _orthogonalized(matrix: Array) -> Array:
    """Brings each singular value near to 1, by Muon's Newton-Schulz iteration."""
    matrix = matrix / np.linalg.norm(matrix)
    for _ in range(5):
        gram = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * gram @ gram - 4.775 * gram)
    return matrix


class Model(Learner):
    """Its `parameters` are each layer's weights, and then its biases."""

    @staticmethod
    def untrained(input_count: int, widths: tuple[int, int]) -> "Model":
        rng = np.random.default_rng(0)
        shapes = [(input_count, widths[0]), widths, (widths[1], 1)]
        deviations = [0.05, (2 / widths[0]) ** 0.5, 0.1]
        return Model.of(
            [
                array
                for shape, deviation in zip(shapes, deviations, strict=True)
                for array in (rng.normal(0, deviation, shape), np.full(shape[1], 0.1))
            ]
        )

    @staticmethod
    def imported(weights: Weights) -> "Model":
        """Undoes `exported`, but for the units' scales, which it sets as in an untrained model."""
        parameters, scales = [], np.ones(1)
        for (encoded, biases), deviation in zip(weights[:2], (0.08, 0.12), strict=True):
            scaled = np.frombuffer(b64decode(encoded), np.int8).reshape(-1, len(biases)) * scales[:, None]
            scales = scaled.std(axis=0) / deviation
            parameters += [scaled / scales, np.array(biases) / scales]
        return Model.of([*parameters, (np.array(weights[2][0]) * scales)[:, None], np.array(weights[2][1:])])

    def evaluate(self, batch: Sequence[Group]) -> Array:
        return self._layers(batch)[-1][:, 0]

    def learn(self, batch: Sequence[Group], targets: Sequence[float], rate: float) -> None:
        """One step on the cross-entropy."""
        layers = self._layers(batch)
        error = (layers[-1] - np.array(targets, np.float32)[:, None]) / len(batch)
        gradients: list[Array] = []
        for layer in (2, 1, 0):
            gradients[:0] = layers[layer].T @ error, error.sum(axis=0)
            if layer:
                error = error @ self.parameters[2 * layer].T * (layers[layer] > 0)
        self.descend(gradients, rate)

    def exported(self) -> Weights:
        """Each unit is scaled to use a whole byte, and the next layer undoes that."""
        layers, scales = [], np.ones(len(self.parameters[0]))
        for layer, largest_bias in enumerate((_LARGEST_FIRST_BIAS, _LARGEST_SECOND_BIAS)):
            scaled, biases = self.parameters[2 * layer] / scales[:, None], self.parameters[2 * layer + 1]
            scales = 1 / np.maximum(np.abs(scaled).max(axis=0) / 127, np.abs(biases) / largest_bias)
            layers.append((as_text(scaled * scales), np.round(biases * scales).astype(int).tolist()))
        return layers[0], layers[1], ((self.parameters[4][:, 0] / scales).tolist(), float(self.parameters[5][0]))

    def _layers(self, batch: Sequence[Group]) -> list[Array]:
        layers = [counts_of(batch, range(len(self.parameters[0])))]
        for layer in range(3):
            units = layers[-1] @ self.parameters[2 * layer]
            units += self.parameters[2 * layer + 1]
            layers.append(np.maximum(units, 0, out=units) if layer < 2 else (1 + np.tanh(units / 2)) / 2)
        return layers


def counts_of(batch: Sequence[Group], inputs: range) -> Array:
    """A row for each group, with the count of each of `inputs`."""
    sizes = np.fromiter(map(len, batch), np.intp, len(batch)) // 2
    starts = np.repeat(np.arange(len(batch)) * len(inputs) - inputs.start, sizes)
    counts = np.zeros(len(batch) * len(inputs), np.float32)
    np.add.at(counts, starts + np.frombuffer(joined(batch), np.uint16), np.float32(1))
    return counts.reshape(len(batch), len(inputs))


def as_text(weights: NDArray[np.floating]) -> str:
    return b64encode(np.round(weights).astype(np.int8).tobytes()).decode()
