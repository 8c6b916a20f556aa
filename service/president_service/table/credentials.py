"""Tokens, and who a caller is at a table.

A token is a claim, signed with BLAKE2b under a key in the game's own snapshot, so replicas share no secret and no
token is stored.
"""

import base64
import hashlib
import hmac
import secrets
from dataclasses import dataclass, replace
from typing import Final

from president.store.v1.store_pb2 import Grant
from president.v1.game_service_pb2 import Credential
from president_engine.moves import NOBODY, Player
from president_service.convert.audience import HOST, KEY_HOLDERS, SPECTATORS, Audience, only
from president_service.errors import ApiError, Fault
from president_service.table.table import Table

WATCH_PREFIX: Final = "watch_"
_PLAYER_PREFIX: Final = "player_"
_HOST_PREFIX: Final = "host_"
_TENURE_BYTES: Final = 6
_SIGNATURE_BYTES: Final = 18
_SIGNATURE_LENGTH: Final = _SIGNATURE_BYTES * 4 // 3


@dataclass(slots=True)
class Caller:
    """Who is calling, as far as can be told without a game."""

    token: str = ""
    """Their bearer credential, unless it is an API key."""
    has_key: bool = False
    is_trusted: bool = False
    """Whether they may use the platform's calls and fields: with a key, or on a loopback-only server."""
    address: str = ""


@dataclass(slots=True)
class Viewer:
    """Who a caller is in one game."""

    audience: Audience = SPECTATORS
    player: Player = NOBODY
    can_move: bool = False

    @property
    def is_host(self) -> bool:
        return bool(self.audience & HOST)


def new_key() -> bytes:
    return secrets.token_bytes(32)


def new_tenure() -> str:
    return secrets.token_urlsafe(_TENURE_BYTES)


def host_token(table: Table) -> str:
    return _signed(table.snapshot.host_key, _HOST_PREFIX)


def credential(table: Table, grant: Grant) -> Credential:
    key = table.snapshot.seat_key
    return Credential(
        player=table.player_with(grant.tenure) or grant.player,
        token=_signed(key, _PLAYER_PREFIX + grant.tenure),
        watch_token=_signed(key, WATCH_PREFIX + grant.tenure),
    )


def identify(table: Table, caller: Caller) -> Viewer:
    """A bad credential is an error, never a spectator."""
    if not caller.token:
        return host_viewer(caller) if caller.has_key else spectator(caller)
    claim = caller.token[:-_SIGNATURE_LENGTH]
    key = table.snapshot.host_key if claim == _HOST_PREFIX else table.snapshot.seat_key
    if is_same_secret(caller.token, _signed(key, claim)):
        if claim == _HOST_PREFIX:
            return host_viewer(caller)
        if player := table.player_with(claim.partition("_")[2]):
            return Viewer(_standing(caller) | only(player), player, can_move=claim.startswith(_PLAYER_PREFIX))
        raise ApiError(Fault.BAD_CREDENTIAL, "this token has ended: its player left, was removed, or got a new one")
    raise ApiError(Fault.BAD_CREDENTIAL, "the credential is neither a token for this game nor an API key")


def redeem(table: Table, grant: Grant, caller: Caller) -> tuple[Credential, Viewer]:
    """A granted credential and who it makes its holder. A repeated request cannot revive one that has since ended."""
    issued = credential(table, grant)
    return issued, identify(table, replace(caller, token=issued.token))


def spectator(caller: Caller) -> Viewer:
    return Viewer(_standing(caller))


def host_viewer(caller: Caller) -> Viewer:
    return Viewer(_standing(caller) | HOST)


def as_viewer(table: Table, caller: Caller) -> Viewer:
    viewer = identify(table, caller)
    if not (viewer.player or viewer.is_host or table.snapshot.facts.allow_spectators):
        raise ApiError(Fault.NOT_ALLOWED, "this game allows no spectators: send a token as `Authorization: Bearer`")
    return viewer


def as_player(table: Table, caller: Caller) -> Viewer:
    viewer = identify(table, caller)
    if not viewer.can_move:
        raise ApiError(Fault.NOT_ALLOWED, "only a player may do this: send their token as `Authorization: Bearer`")
    return viewer


def as_host(table: Table, caller: Caller) -> Viewer:
    viewer = identify(table, caller)
    if not viewer.is_host:
        raise ApiError(Fault.NOT_ALLOWED, "only the host may do this: send the host token as `Authorization: Bearer`")
    return viewer


def is_same_secret(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode())


def _standing(caller: Caller) -> Audience:
    return KEY_HOLDERS if caller.is_trusted else SPECTATORS


def _signed(key: bytes, claim: str) -> str:
    signature = hashlib.blake2b(claim.encode(errors="replace"), key=key, digest_size=_SIGNATURE_BYTES).digest()
    return claim + base64.urlsafe_b64encode(signature).decode()
