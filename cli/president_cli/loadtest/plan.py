"""What a load test is to do, and where."""

from dataclasses import dataclass, field
from typing import Literal

from president.v1.rules_pb2 import Rules
from president_cli.address import Address

Transport = Literal["stream", "unary", "rest", "websocket", "websocket-json"]
OVER_HTTP: tuple[Transport, ...] = ("rest", "websocket", "websocket-json")
"""These transports use the HTTP port, and a second connection for each player who makes a call."""


@dataclass(frozen=True, slots=True)
class Plan:
    address: Address
    transport: Transport = "stream"
    games: int = 50
    players: int = 4
    preset: str = "president"
    deals: int = 3
    rate: float | None = None
    """Moves a second over all games. With none, each game moves as soon as its last move has arrived."""
    duration: float = 30
    processes: int = 1
    pool: str = ""
    """The pool in which players ask for a quick match. With no pool or queue, each group creates its games."""
    queue: str = ""
    api_key: str = field(default="", repr=False)
    rules: Rules | None = None
    """The options that differ from the preset's."""
    labels: dict[str, str] = field(default_factory=dict)
    include_game: bool = False
    other_replicas: tuple[Address, ...] = ()
    """A game's players are spread evenly over `address` and these."""

    @property
    def is_quick_match(self) -> bool:
        return bool(self.pool or self.queue)


class NoResult(Exception):
    """The run says nothing about the server's speed. The message says why."""
