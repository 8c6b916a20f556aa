"""Issues and verifies tokens, which give a caller a role in one game.

A token is a claim, signed with BLAKE2b under a key in the game's own snapshot, so replicas share no secret and no
token is stored.
"""

import base64
import hashlib
import hmac
from typing import Final

from president.v1.game_service_pb2 import Credential
from president_engine.moves import NOBODY
from president_service.auth.caller import Caller
from president_service.convert.audience import HOST, KEY_HOLDERS, SPECTATORS, Audience, only
from president_service.errors import ApiError, Fault
from president_service.game.stored import StoredGame
from president_service.game.views import Viewer
from president_service.schema.store_pb2 import STAY_SEATED, Grant, Occupant
from president_service.settings import Scope

WATCH_PREFIX: Final = "watch_"
_PLAYER_PREFIX: Final = "player_"
_HOST_PREFIX: Final = "host_"
_SIGNATURE_BYTES: Final = 18
_SIGNATURE_LENGTH: Final = _SIGNATURE_BYTES * 4 // 3


def host_token(game: StoredGame, epoch: str) -> str:
    return _signed(game.snapshot.host_key, _HOST_PREFIX + epoch)


def credential(game: StoredGame, grant: Grant) -> Credential:
    key, occupant = game.snapshot.seat_key, game.occupant_with(grant.token_epoch)
    return Credential(
        player=(occupant or grant).player,
        token=_signed(key, _PLAYER_PREFIX + grant.token_epoch),
        watch_token=_signed(key, WATCH_PREFIX + grant.token_epoch),
    )


def identify(game: StoredGame, caller: Caller) -> Viewer:
    """Who a caller is in this game. A bad credential is an error, never a spectator."""
    if caller.user:
        audience = HOST if caller.user == game.snapshot.host.person else SPECTATORS
        occupant = game.occupant_who_is(caller.user)
        if occupant:
            return _viewer(occupant, audience, can_act=True)
        return Viewer(audience, is_invited=any(each.person == caller.user for each in game.invited()))
    if not caller.token:
        return host_viewer(game, caller) if caller.has_key else spectator(caller)
    claim = caller.token[:-_SIGNATURE_LENGTH]
    is_for_host, epoch = claim.startswith(_HOST_PREFIX), claim.partition("_")[2]
    key = game.snapshot.host_key if is_for_host else game.snapshot.seat_key
    if key != caller.signed_with and not is_same_secret(caller.token, _signed(key, claim)):
        raise ApiError(Fault.BAD_CREDENTIAL, "the credential is neither a token for this game nor an API key")
    caller.signed_with = key
    if is_for_host:
        if epoch == game.snapshot.host_epoch:
            return host_viewer(game, caller)
        raise ApiError(Fault.BAD_CREDENTIAL, "this host token has ended: the host left, or got a new credential")
    if occupant := game.occupant_with(epoch):
        return _viewer(occupant, _base_audience(caller), can_act=claim.startswith(_PLAYER_PREFIX))
    if any(each.previous_epoch == epoch for each in game.invited()):
        return Viewer(_base_audience(caller), is_invited=True)
    raise _ended()


def redeem(game: StoredGame, grant: Grant, caller: Caller) -> tuple[Credential, Viewer]:
    """The credential for a grant, and its holder as a viewer. Raises if it has been revoked since it was granted."""
    if not game.occupant_with(grant.token_epoch) and (own := game.occupant_who_is(caller.user)):
        grant = Grant(token_epoch=own.token_epoch)  # A person keeps a seat whose token has changed.
    if not game.occupant_with(grant.token_epoch):
        raise _ended()
    issued = credential(game, grant)
    viewer = identify(game, Caller(issued.token, is_trusted=caller.is_platform and not caller.has_key))
    return issued, identify(game, caller) if caller.user else viewer


def spectator(caller: Caller) -> Viewer:
    return Viewer(_base_audience(caller))


def host_viewer(game: StoredGame, caller: Caller) -> Viewer:
    """The invite code seats people, so it takes the scope for that."""
    if Scope.CREATE in scopes_of(game, caller):
        return Viewer(_base_audience(caller) | HOST)
    return Viewer(_base_audience(caller), is_limited_host=True)


def scopes_of(game: StoredGame, caller: Caller) -> Scope:
    return ~Scope(game.snapshot.host_lacks) if caller.token.startswith(_HOST_PREFIX) else caller.scopes


def is_jwt(token: str) -> bool:
    """A JWT has dots, and a game's token has none."""
    return "." in token


def is_same_secret(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode())


def _ended() -> ApiError:
    return ApiError(Fault.BAD_CREDENTIAL, "this token has ended: its player left, was removed, or got a new one")


def _viewer(occupant: Occupant, audience: Audience, can_act: bool) -> Viewer:
    if occupant.stay == STAY_SEATED:
        return Viewer(audience | only(player := occupant.player), player, occupant, can_act)
    return Viewer(audience, NOBODY, occupant, can_act)


def _base_audience(caller: Caller) -> Audience:
    return KEY_HOLDERS if caller.is_platform and Scope.READ in caller.scopes else SPECTATORS


def _signed(key: bytes, claim: str) -> str:
    signature = hashlib.blake2b(claim.encode(errors="replace"), key=key, digest_size=_SIGNATURE_BYTES).digest()
    return claim + base64.urlsafe_b64encode(signature).decode()
