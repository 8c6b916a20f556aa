"""Verifies users' JWTs. Only a server with users imports this module, since its libraries are large."""

import hashlib
import math
import os
import time
import warnings
from collections import OrderedDict
from typing import Any, Final, NamedTuple

import jwt
from jwt.utils import base64url_encode

from president_service import limits
from president_service.auth.caller import Caller
from president_service.auth.guests import is_guest_id
from president_service.auth.provider_keys import FetchError, ProviderKeys, fetch_keys
from president_service.errors import ApiError, Fault, StartupError
from president_service.settings import Settings

_LONGEST_TOKEN: Final = 8 * 1024
"""Parsing takes time in proportion to the length, and comes before any rate limit."""
_REMEMBERED_TOKENS: Final = 20_000
_CLOCK_SKEW_SECONDS: Final = 30
"""The leeway for `nbf`, since a new token is used at once. `exp` has no leeway."""
_BAD_SUBJECT: Final = f"`sub` must be a string of 1 to {limits.EXTERNAL_ID_LENGTH} characters"
_PROBLEMS: Final[dict[type[jwt.PyJWTError], str]] = {
    jwt.InvalidSignatureError: "signature is wrong: it was signed with another key, or changed",
    jwt.InvalidAlgorithmError: "algorithm (`alg`) is not that of its key",
    jwt.InvalidIssuerError: "issuer (`iss`) is not the one that this server trusts",
    jwt.exceptions.InvalidSubjectError: _BAD_SUBJECT,
}
"""Our own messages, because PyJWT's can quote the token."""

# Start-up warns of a short secret, in the log's own format.
warnings.filterwarnings("ignore", category=jwt.warnings.InsecureKeyLengthWarning)


class _Verified(NamedTuple):
    caller: Caller
    expiry: float
    key: jwt.PyJWK


class Users:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._keys = ProviderKeys(settings.jwks_url) if settings.jwks_url else _secret_key(settings.jwt_secret or "")
        self._verified: OrderedDict[bytes, _Verified] = OrderedDict()

    async def keep_keys_fresh(self) -> None:
        if isinstance(self._keys, ProviderKeys):
            await self._keys.keep_fresh()

    def recall(self, token: str) -> Caller | None:
        """The user of a token that was verified earlier and is still good. This saves checking its signature."""
        known = self._verified.get(_digest(token))
        if known and time.time() < known.expiry and self._is_current(known.key):
            return known.caller
        return None

    async def verify(self, token: str) -> Caller:
        key = await self._find_key(_key_id(token))
        claims = self._decode(token, key)
        _check_audience(claims, self._settings.jwt_audiences)
        verified = _Verified(_caller(claims["sub"]), _check_times(claims), key)
        self._verified[_digest(token)] = verified
        if len(self._verified) > _REMEMBERED_TOKENS:
            self._verified.popitem(last=False)
        return verified.caller

    async def _find_key(self, key_id: str | None) -> jwt.PyJWK:
        if isinstance(self._keys, jwt.PyJWK):
            return self._keys
        return self._keys.get(key_id) or await self._keys.look_for(key_id)

    def _is_current(self, key: jwt.PyJWK) -> bool:
        return isinstance(self._keys, jwt.PyJWK) or self._keys.get(key.key_id) is key

    def _decode(self, token: str, key: jwt.PyJWK) -> dict[str, Any]:
        # `_check_times` checks `exp` and `nbf`, because PyJWT accepts strings for them and has one leeway for both.
        options: jwt.types.Options = {
            "require": ["exp", "sub"],
            "verify_aud": False,
            "verify_exp": False,
            "verify_nbf": False,
            "verify_iat": False,
            "verify_jti": False,
        }
        try:
            return jwt.decode(token, key, [key.algorithm_name], options, issuer=self._settings.jwt_issuer)
        except jwt.MissingRequiredClaimError as error:
            raise _bad(f"claims lack `{error.claim}`") from None
        except jwt.PyJWTError as error:
            raise _bad(_PROBLEMS.get(type(error), "claims or signature are not well-formed")) from None


def check_keys(settings: Settings) -> None:
    """Stops start-up for a bad key file or secret. A URL is not checked, so a replica starts during an outage."""
    if settings.jwks_url and settings.jwks_url.startswith("file:"):
        try:
            if not fetch_keys(settings.jwks_url):
                raise FetchError("it has no public signing key")
        except FetchError as failure:
            raise StartupError(f"--jwks-url: cannot use {settings.jwks_url}: {failure}") from None
    if settings.jwt_secret:
        try:
            key = _secret_key(settings.jwt_secret)
            key.Algorithm.prepare_key(key.key)
        except jwt.InvalidKeyError:
            raise StartupError("--jwt-secret is a key in PEM or JWK form: give public keys with --jwks-url") from None


def _secret_key(secret: str) -> jwt.PyJWK:
    return jwt.PyJWK({"kty": "oct", "k": base64url_encode(os.fsencode(secret)).decode()}, "HS256")


def _key_id(token: str) -> str | None:
    """The token's `kid`. Refuses a malformed or unsigned token first, so that one cannot cause a fetch of the keys."""
    if len(token) > _LONGEST_TOKEN:
        raise _bad(f"length is {len(token)} characters, but may be at most {_LONGEST_TOKEN}")
    if token.count(".") != 2 or not token.isascii():
        raise _bad("form must be three parts in base64url, with dots between them")
    try:
        # The other parts are left off, or PyJWT would decode them twice.
        header = jwt.get_unverified_header(token.partition(".")[0] + "..")
    except jwt.PyJWTError:
        raise _bad("header must be a JSON object, with a string for any `kid`, and no `crit`") from None
    if token.endswith(".") or header.get("alg") == "none":
        raise ApiError(Fault.BAD_CREDENTIAL, "the JWT is unsigned")
    return header.get("kid")


def _caller(user: str) -> Caller:
    # JSON can spell half of a surrogate pair, which is not text.
    if not 1 <= len(user) <= limits.EXTERNAL_ID_LENGTH or user.encode(errors="replace").decode() != user:
        raise _bad(_BAD_SUBJECT)
    if is_guest_id(user):
        raise _bad("`sub` has the form of a guest's id, which only that guest's token can claim")
    return Caller(user=user, origin="user:" + hashlib.blake2b(user.encode(), digest_size=12).hexdigest())


def _check_audience(claims: dict[str, Any], ours: tuple[str, ...]) -> None:
    """A token with no `aud` may name the app that it was issued to instead, as Clerk's and Cognito's do."""
    if (audience := claims.get("aud")) is not None:
        if not any(each in ours for each in (audience if isinstance(audience, list) else [audience])):
            raise _bad("audience (`aud`) is not one that this server's --jwt-audience names")
    elif ours and claims.get("azp", claims.get("client_id")) not in ours:
        raise _bad("claims lack `aud`, and have no `azp` or `client_id` that this server's --jwt-audience names")


def _check_times(claims: dict[str, Any]) -> float:
    """Returns the expiry."""
    start, expiry, now = _time(claims, "nbf"), _time(claims, "exp"), time.time()
    if expiry <= now:
        raise ApiError(Fault.CREDENTIAL_EXPIRED, "the JWT has expired: refresh it, and send the same request again")
    if start > now + _CLOCK_SKEW_SECONDS:
        raise _bad("time has not come (`nbf`)")
    return expiry


def _time(claims: dict[str, Any], name: str) -> float:
    seconds: float = claims.get(name, 0)
    if type(seconds) not in (int, float) or not abs(seconds) < math.inf:
        raise _bad(f"`{name}` must be a number of seconds since 1970")
    return seconds


def _digest(token: str) -> bytes:
    """The cache key of a token. A digest keeps the cache's size independent of the tokens' length."""
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _bad(problem: str) -> ApiError:
    return ApiError(Fault.BAD_CREDENTIAL, f"the JWT's {problem}")
