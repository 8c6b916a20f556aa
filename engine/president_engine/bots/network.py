"""Small neural networks, evaluated with the standard library alone.

Their inputs are counts, and nearly all are 0, so a `Group` lists each input's index once per count. A row of weights is
packed in one integer, a lane to each unit, so that one addition adds a whole row.
"""

from array import array
from base64 import b64decode
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from math import tanh
from operator import mul
from struct import Struct, calcsize
from typing import Final, TypeAlias

Group: TypeAlias = bytes
"""Indexes of inputs, 16 bits each. Join inputs that recur together, since a layer caches the sum for each group."""
Inputs: TypeAlias = list[Group]
LayerWeights: TypeAlias = tuple[str, list[int]]
"""The weights as signed bytes in base64, a row for each input, and the biases."""
Weights: TypeAlias = tuple[LayerWeights, LayerWeights, tuple[list[float], float]]

SCORE_UNIT: Final = 128
"""A `Scorer`'s score for a logit of 1."""

_MOST_CARDS: Final = 128  # More than two decks and their jokers.

joined: Final = b"".join


class InputLayout:
    """Numbers a network's inputs, in the order in which they are declared."""

    def __init__(self, after: "InputLayout | None" = None) -> None:
        self.size: int = after.size if after else 0

    def row(self, length: int) -> list[Group]:
        self.size += length
        return [array("H", [index]).tobytes() for index in range(self.size - length, self.size)]

    def grid(self, rows: int, length: int) -> list[list[Group]]:
        return [self.row(length) for _ in range(rows)]

    def counts(self, length: int) -> list[Group]:
        """A row that takes any count of cards as its index. Its last input stands for every higher count too."""
        row = self.row(length)
        return row + row[-1:] * _MOST_CARDS

    def grid_of_counts(self, rows: int, length: int) -> list[list[Group]]:
        return [self.counts(length) for _ in range(rows)]


class Layer:
    def __init__(self, weights: LayerWeights, lane: str) -> None:
        """`lane` is the `struct` format of one unit in a packed row. It must be wide enough for the unit's sum."""
        encoded, biases = weights
        self._sign_bit = 8 * calcsize(lane) - 1
        self._lanes = Struct(f"<{len(biases)}{lane}")
        self._signs = int.from_bytes(self._lanes.pack(*[-1 << self._sign_bit] * len(biases)), "little")
        self.rows = [self._packed(row) for row in Struct(f"{len(biases)}b").iter_unpack(b64decode(encoded))]
        self.biases = self._packed(biases) + self._signs
        self.sum_of = lru_cache(maxsize=1024)(self._sum_of)

    def rectified(self, total: int) -> int:
        """Sets each negative unit to 0, in a sum of `biases` and rows."""
        positive = total & self._signs
        return total & positive - (positive >> self._sign_bit)

    def activate(self, total: int) -> tuple[int, ...]:
        return self._lanes.unpack(self.rectified(total).to_bytes(self._lanes.size, "little"))

    def _sum_of(self, group: Group) -> int:
        return sum(map(self.rows.__getitem__, array("H", group)))

    def _packed(self, values: Sequence[int]) -> int:
        """The sum of the values, each shifted to its lane. A negative one borrows from the next lane."""
        return (int.from_bytes(self._lanes.pack(*values), "little") ^ self._signs) - self._signs


class Network:
    """Two hidden layers of rectified linear units, and one logistic output."""

    def __init__(self, weights: Weights) -> None:
        self._first, self._second = Layer(weights[0], "h"), Layer(weights[1], "i")
        self._weights, self._bias = weights[2]

    @property
    def input_count(self) -> int:
        return len(self._first.rows)

    def evaluate(self, inputs: Inputs) -> float:
        """Returns a number from 0 to 1."""
        first, second = self._first, self._second
        units = first.activate(sum(map(first.sum_of, inputs), first.biases))
        units = second.activate(sum(map(mul, filter(None, units), compress(second.rows, units)), second.biases))
        logit: float = sum(map(mul, units, self._weights), self._bias)
        return (1 + tanh(logit / 2)) / 2


class Scorer:
    """One hidden layer, whose even units add to the score and whose odd units subtract from it."""

    def __init__(self, weights: LayerWeights) -> None:
        self._layer = Layer(weights, "h")

    @property
    def input_count(self) -> int:
        return len(self._layer.rows)

    def scores(self, shared: Inputs, options: Inputs) -> list[int]:
        """Each option's score, plus a constant. An option's inputs are its own group and `shared`."""
        sum_of, rectified = self._layer.sum_of, self._layer.rectified
        total: int = sum(map(sum_of, shared), self._layer.biases)
        # 2**16 is -1 modulo 2**16 + 1, so the remainder is the alternating sum of the lanes.
        return [(rectified(total + sum_of(option)) + 2**15) % (2**16 + 1) for option in options]
