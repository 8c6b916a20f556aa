"""What a player needs of a transport."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from president.v1.game_service_pb2 import CreateGameRequest, CreateGameResponse
from president.v1.moves_pb2 import Choice, Move


@dataclass(slots=True)
class Update:
    """The little that a player reads from one message of a stream. A zero means no change."""

    sequences: list[int] = field(default_factory=list)
    view_sequence: int = 0
    deal: int = 0
    turn: int = 0
    choices: Sequence[Choice] = ()
    ended: bool = False
    reset: bool = False


class Client(Protocol):
    """One player's own connection, with at most one stream. All that goes wrong is raised as a `PresidentError`."""

    async def create_game(self, request: CreateGameRequest, api_key: str) -> CreateGameResponse: ...

    async def end_game(self, game_id: str, host_token: str) -> None: ...

    async def watch(self, game_id: str, token: str, after_sequence: int | None) -> AsyncIterator[Update]: ...

    async def move(self, game_id: str, token: str, turn: int, move: Move) -> None: ...

    def stop_watching(self) -> None: ...

    async def close(self) -> None: ...
