"""A small neural network, evaluated with the standard library alone.

Its inputs are counts, and nearly all are 0, so `Inputs` lists each input's index once per count. Two hidden
layers of rectified linear units follow, and one output. A row of weights is packed in one integer, 32 bits to a
weight, so that one addition adds a whole row.
"""

from base64 import b64decode
from collections.abc import Sequence
from itertools import compress
from operator import mul
from struct import Struct
from typing import Final, TypeAlias

Inputs: TypeAlias = list[int]

_LANE: Final = 32


class InputLayout:
    """Numbers a network's inputs, in the order in which they are declared."""

    def __init__(self) -> None:
        self.size = 0

    def row(self, length: int) -> list[int]:
        self.size += length
        return list(range(self.size - length, self.size))

    def grid(self, rows: int, length: int) -> list[list[int]]:
        return [self.row(length) for _ in range(rows)]


class _Layer:
    def __init__(self, weights: str, biases: Sequence[int]) -> None:
        """`weights` are signed bytes in base64, a row for each input."""
        width = len(biases)
        self.rows = [_packed(row) for row in Struct(f"{width}b").iter_unpack(b64decode(weights))]
        self._signs = _packed([1 << _LANE - 1] * width)
        self._biases = _packed(biases) + self._signs
        self._lanes = Struct(f"<{width}I")

    def activate(self, total: int) -> tuple[int, ...]:
        """Adds the biases to a sum of rows, and unpacks it, with 0 for each unit that is negative."""
        total += self._biases
        positive = total & self._signs
        kept = total & positive - (positive >> _LANE - 1)
        return self._lanes.unpack(kept.to_bytes(self._lanes.size, "little"))


def _packed(values: Sequence[int]) -> int:
    return sum([value << _LANE * lane for lane, value in enumerate(values)])


class Network:
    def __init__(
        self, first: tuple[str, list[int]], second: tuple[str, list[int]], output: tuple[list[float], float]
    ) -> None:
        self._first, self._second = _Layer(*first), _Layer(*second)
        self._weights, self._bias = output

    @property
    def input_count(self) -> int:
        return len(self._first.rows)

    def evaluate(self, inputs: Inputs) -> float:
        first, second = self._first, self._second
        units = first.activate(sum(map(first.rows.__getitem__, inputs)))
        units = second.activate(sum(map(mul, filter(None, units), compress(second.rows, units))))
        weighted: float = sum(map(mul, units, self._weights))
        return weighted + self._bias
