"""Where shuffles come from."""

import random
from typing import Any, Final, Protocol


class Chance(Protocol):
    """The part of `random.Random` that the rules use."""

    def shuffle(self, items: list[Any], /) -> None: ...

    def randrange(self, stop: int, /) -> int: ...


SYSTEM_CHANCE: Final[Chance] = random.SystemRandom()
