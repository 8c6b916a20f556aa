"""One record for each person or address, with a claim for each game that they hold."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Final, NamedTuple

from president_service.store.keys import Keys
from president_service.store.link import Link
from president_service.store.script import Script

_HOLD: Final = Script("hold")
_READ: Final = Script("read_claims")
_REPLACE: Final = Script("replace_claims")
_PERCENT_FULL: Final = Script("percent_full")
_LEASE_MS: Final = 10_000
"""Longer than a commit can take."""
_FIELD: Final = "game:"


class Stage(IntEnum):
    """A game only ever goes down this scale. It counts towards the cap of its own stage, and of each lower one."""

    OVER = 0
    GAME = 1
    LOBBY = 2
    LISTED = 3


class Cap(IntEnum):
    GAMES = Stage.GAME
    LOBBIES = Stage.LOBBY
    LISTED = Stage.LISTED
    BYTES = 4


class Claim(NamedTuple):
    stage: Stage
    size: int = 0
    """The game's stored bytes, if the holder pays for them."""
    lease_end_ms: int = 0
    """Until then, by Redis's clock, the change that the claim is for may still be under way."""

    def counts_towards(self, cap: Cap) -> bool:
        return self.size > 0 if cap is Cap.BYTES else self.stage >= cap


class HoldingStore:
    def __init__(self, link: Link, keys: Keys, lifetime_ms: int) -> None:
        """A record expires `lifetime_ms` after its last claim."""
        self._link = link
        self._keys = keys
        self._lifetime_ms = lifetime_ms

    async def claim(
        self, holder: str, game_id: str, claim: Claim, caps: Sequence[int]
    ) -> tuple[Cap | None, Claim | None]:
        """Raises a game's claim to this one, and renews its lease, unless that passes one of `caps`.

        Returns the cap that is in the way, or else the stored claim if the game had none.
        """
        numbers = (int(claim.stage), claim.size, _LEASE_MS, self._lifetime_ms, *caps)
        cap, made = await _HOLD.run(self._link, (self._keys.holder(holder),), _FIELD + game_id, *numbers)
        return Cap(cap) if cap else None, _decode(made) if made else None

    async def read(self, holder: str) -> tuple[dict[str, Claim], int]:
        """The claims by game id, and Redis's time."""
        now_ms, record = await _READ.run(self._link, (self._keys.holder(holder),))
        fields = zip(map(bytes.decode, record[::2]), record[1::2], strict=True)
        return {name.removeprefix(_FIELD): _decode(value) for name, value in fields if name.startswith(_FIELD)}, now_ms

    async def replace(self, holder: str, changes: Sequence[tuple[str, Claim, Claim | None]]) -> None:
        """Each change has a game id, its claim and what replaces that. A claim that was renewed since is left alone."""
        if changes:
            parts = (part for game_id, old, new in changes for part in (_FIELD + game_id, _encode(old), _encode(new)))
            await _REPLACE.run(self._link, (self._keys.holder(holder),), *parts)

    async def percent_full(self, game_id: str) -> int:
        """How much of `maxmemory` is used on the primary that stores this game. 0 if it has no such limit."""
        return int(await _PERCENT_FULL.run(self._link, (self._keys.game(game_id),)))


def _encode(claim: Claim | None) -> str:
    return f"{claim.stage:d} {claim.size} {claim.lease_end_ms}" if claim else ""


def _decode(value: bytes) -> Claim:
    stage, size, lease_end_ms = map(int, value.split())
    return Claim(Stage(stage), size, lease_end_ms)
