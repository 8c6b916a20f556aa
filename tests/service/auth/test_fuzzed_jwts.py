"""A JWT is accepted or refused, and never breaks the code that reads it."""

import json
import string
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.service.auth.verifier import Verifier
from tests.support.documents import ANYTHING
from tests.support.fuzzing import TEXT, edited, examples
from tests.support.identity import AUDIENCE, ISSUER, NEW_KEY, claims_of, public_jwk, signed

KEYS = {algorithm: new_key() for algorithm, new_key in NEW_KEY.items()}
ALGORITHMS = st.sampled_from(list(KEYS))
INSERTIONS = st.text(string.ascii_letters + string.digits + "-_+/=. ", max_size=3) | TEXT
HEADERS = st.dictionaries(st.sampled_from(["alg", "kid", "typ", "crit", "b64", "jwk", "zip"]), ANYTHING, max_size=2)
CLAIMS = st.dictionaries(st.sampled_from(["sub", "iss", "aud", "exp", "nbf", "iat", "jti"]), ANYTHING, max_size=2)


@pytest.fixture(scope="module")
def user_of(tmp_path_factory):
    """None after a refusal, which must be fit to send."""
    file = tmp_path_factory.mktemp("keys") / "keys.json"
    file.write_text(json.dumps({"keys": [public_jwk(key) | {"kid": key_id} for key_id, key in KEYS.items()]}))
    with Verifier("--jwks-url", file, "--jwt-issuer", ISSUER, "--jwt-audience", AUDIENCE) as verify:

        def user_unless_refused(token):
            if isinstance(verdict := verify(token), str):
                return verdict
            assert verdict.code_name == "UNAUTHENTICATED"
            assert len(verdict.status().SerializeToString()) < 300
            return None

        yield user_unless_refused


def token(algorithm, header, claims):
    return signed({"alg": algorithm, "kid": algorithm} | header, claims, KEYS[algorithm])


ISSUED = {algorithm: token(algorithm, {}, claims_of("ada", exp=2**32)) for algorithm in KEYS}


@examples(200)
@given(ALGORITHMS, st.data())
def test_a_changed_jwt_is_refused(user_of, algorithm, data):
    original = ISSUED[algorithm]
    changed = data.draw(edited(original, INSERTIONS))
    # PyJWT allows base64's padding at the end, as some providers send it.
    assert user_of(changed) is None or changed.rstrip("=") == original
    assert user_of(original) == "ada"


@examples(400)
@given(ALGORITHMS, HEADERS, CLAIMS)
def test_a_signed_jwt_is_accepted_only_with_the_right_claims(user_of, algorithm, header, changes):
    claims = claims_of("ada") | changes
    candidate = token(algorithm, header, claims)
    if (user := user_of(candidate)) is None:
        assert header.keys() & {"alg", "kid", "crit", "b64"} or changes.keys() - {"iat", "jti"} or len(candidate) > 8192
    else:
        assert not header.keys() & {"alg", "kid", "crit"}
        assert (claims["sub"], claims["iss"], claims["aud"]) == (user, ISSUER, AUDIENCE)
        assert user.encode()
        assert claims.get("nbf", 0) - 30 <= time.time() < claims["exp"]
