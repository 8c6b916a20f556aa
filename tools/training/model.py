"""The network of `president_engine.bots.network`, in NumPy: evaluating a batch, learning from one, and exporting it."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from president_engine.bots.network import Inputs

Array: TypeAlias = NDArray[np.float32]

_MOMENTUM: Final = 0.9
_SMOOTHING: Final = 0.999
_WEIGHT_DECAY: Final = 0.01


@dataclass
class Model:
    parameters: list[Array]
    """Each layer's weights, and then its biases."""
    momenta: list[Array]
    squares: list[Array]
    """Adam's second moments. `momenta` are its first."""

    @staticmethod
    def untrained(input_count: int, widths: tuple[int, int]) -> "Model":
        rng = np.random.default_rng(0)
        shapes = [(input_count, widths[0]), widths, (widths[1], 1)]
        deviations = [0.05, (2 / widths[0]) ** 0.5, 0.1]
        parameters = [
            array.astype(np.float32)
            for shape, deviation in zip(shapes, deviations, strict=True)
            for array in (rng.normal(0, deviation, shape), np.full(shape[1], 0.1))
        ]
        return Model(parameters, [0 * each for each in parameters], [0 * each + 1e-5 for each in parameters])

    @staticmethod
    def mean(models: Sequence["Model"]) -> "Model":
        parts = zip(*[(each.parameters, each.momenta, each.squares) for each in models], strict=True)
        return Model(*[[np.mean(arrays, axis=0) for arrays in zip(*part, strict=True)] for part in parts])

    def evaluate(self, batch: Sequence[Inputs]) -> Array:
        return self._layers(batch)[-1][:, 0]

    def learn(self, batch: Sequence[Inputs], targets: Sequence[float], rate: float) -> None:
        """One step of AdamW on the mean squared error."""
        layers = self._layers(batch)
        error = (layers[-1] - np.array(targets, np.float32)[:, None]) / len(batch)
        gradients: list[Array] = []
        for layer in (2, 1, 0):
            gradients[:0] = layers[layer].T @ error, error.sum(axis=0)
            if layer:
                error = error @ self.parameters[2 * layer].T * (layers[layer] > 0)
        for value, momentum, square, gradient in zip(
            self.parameters, self.momenta, self.squares, gradients, strict=True
        ):
            # The tiny constants keep an unused input's state from decaying into subnormal numbers, which are slow.
            momentum += (1 - _MOMENTUM) * (gradient + 1e-15 - momentum)
            square += (1 - _SMOOTHING) * (gradient * gradient + 1e-20 - square)
            value -= rate * (momentum / (np.sqrt(square) + 1e-8) + _WEIGHT_DECAY * value)

    def exported(self) -> tuple[tuple[str, list[int]], tuple[str, list[int]], tuple[list[float], float]]:
        """The arguments of `Network`. Each unit is scaled to use a whole byte, and the next layer undoes that."""
        layers, scales = [], np.ones(len(self.parameters[0]))
        for weights, biases in (self.parameters[:2], self.parameters[2:4]):
            scaled = weights / scales[:, None]
            scales = 127 / np.maximum(np.abs(scaled).max(axis=0), np.abs(biases) / 1e5)
            encoded = b64encode(np.round(scaled * scales).astype(np.int8).tobytes()).decode()
            layers.append((encoded, np.round(biases * scales).astype(int).tolist()))
        return layers[0], layers[1], ((self.parameters[4][:, 0] / scales).tolist(), float(self.parameters[5][0]))

    def _layers(self, batch: Sequence[Inputs]) -> list[Array]:
        width = len(self.parameters[0])
        starts = np.repeat(np.arange(len(batch)) * width, list(map(len, batch)))
        counts = np.zeros(len(batch) * width, np.float32)
        np.add.at(counts, starts + np.fromiter(chain.from_iterable(batch), np.intp, len(starts)), np.float32(1))
        layers = [counts.reshape(len(batch), width)]
        for layer in range(3):
            units = layers[-1] @ self.parameters[2 * layer] + self.parameters[2 * layer + 1]
            layers.append(np.maximum(units, 0) if layer < 2 else units)
        return layers
