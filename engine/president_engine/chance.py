"""The source of randomness for shuffles."""

import random
from typing import Any, Final, Protocol


class Chance(Protocol):
    """A source of randomness: the part of `random.Random` that the rules use."""

    def shuffle(self, items: list[Any], /) -> None:
        """Shuffles `items` in place."""

    def randrange(self, stop: int, /) -> int:
        """Returns a random integer from 0 to `stop - 1`."""


SYSTEM_CHANCE: Final[Chance] = random.SystemRandom()
