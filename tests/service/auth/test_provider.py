"""An identity provider that changes its keys, or fails."""

import asyncio
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import jwt
import pytest

from president_service.auth import provider_keys
from president_service.auth.provider_keys import FetchError, fetch_keys
from tests.service.auth.verifier import Verifier
from tests.support.api import Rest, refusal
from tests.support.identity import NEW_KEY, Provider, claims_of, public_jwk, signed
from tests.support.ports import free_port
from tests.support.processes import wait_until

NEVER = 1000
STRANGER = NEW_KEY["EdDSA"]()
JWK = public_jwk(STRANGER)
UNUSABLE_KEYS = [
    *(None, 7, [], {}, {"kty": "RSA"}, {"kty": "oct"}, {"kty": "RSA", "n": 1, "e": []}),
    *(JWK | odd for odd in ({"alg": "none"}, {"alg": ["EdDSA"]}, {"kid": []}, {"x": "!"}, {"use": "enc"})),
    {"kty": "oct", "k": "c2VjcmV0"},
    jwt.get_algorithm_by_name("EdDSA").to_jwk(STRANGER, as_dict=True),
]


@pytest.fixture
def provider():
    with closing(Provider()) as started:
        yield started


@pytest.fixture
def set_waits(monkeypatch):
    def set_them(**seconds):
        for name, value in seconds.items():
            monkeypatch.setattr(provider_keys, f"_{name.upper()}", value)

    set_them(cool_down=NEVER, callers_wait=NEVER, fetch_timeout=NEVER)
    return set_them


@pytest.fixture
def verify(provider, set_waits):
    """It has fetched the keys once."""
    with Verifier(*provider.flags) as verifier:
        assert verifier(provider.token("ada")) == "ada"
        yield verifier


def run_until(verifier, condition):
    wait_until(lambda: verifier.run(asyncio.sleep(0.01)) or condition(), interval=0)


def strangers_token(key_id="unknown"):
    return signed({"alg": "EdDSA", "kid": key_id}, claims_of("eve"), STRANGER)


def trickle():
    for _ in range(5000):
        yield b" "
        time.sleep(0.02)


def test_a_server_starts_serves_and_stops_whatever_its_provider_does(provider, start_server):
    provider.status = 503
    server = start_server(*provider.flags)
    wait_until(lambda: "provider_down" in server.output())
    with closing(Rest(server)) as api, ThreadPoolExecutor() as pool:
        error = refusal(api.call, "ListMyGames", provider.token("ada"))
        assert (error.code, error.reason, error.retry_after) == ("UNAVAILABLE", "PROVIDER_UNAVAILABLE", 5)
        assert api.http.get("/readyz").status_code == 200
        assert api.call("ListPresets").presets

        provider.status = 200
        wait_until(lambda: "provider_up" in server.output())
        assert re.findall(r"Error 503|provider_\w+", server.output()) == ["Error 503", "provider_down", "provider_up"]

        provider.body, fetches = trickle(), provider.fetches
        waiting = pool.submit(refusal, api.call, "ListMyGames", strangers_token())
        wait_until(lambda: provider.fetches > fetches)
        assert not api.call("ListMyGames", provider.token("ada")).games
        assert server.stop() == 0
        assert "cannot be reached for newer ones" in waiting.result().message


def test_a_new_key_works_at_once_and_a_withdrawn_one_stops(provider, verify):
    old = provider.token("ada")
    assert verify(old) == "ada"
    provider.rotate(keep_old=False, algorithm="ES256")
    assert verify(provider.token("ada")) == "ada"
    assert "`kid` names none" in verify(old).message


@pytest.mark.parametrize("keeps_its_id", [False, True])
def test_a_file_is_read_again_though_nobody_names_a_new_key(provider, set_waits, tmp_path, keeps_its_id):
    set_waits(refresh_interval=0.05)
    (file := tmp_path / "keys.json").write_text(json.dumps(provider.key_set()))
    old = provider.token("ada")
    with Verifier("--jwks-url", file, *provider.flags[2:]) as verify:
        assert verify(old) == "ada"
        provider.keys = {next(iter(provider.keys)) if keeps_its_id else "new": STRANGER}
        file.write_text(json.dumps(provider.key_set()))
        run_until(verify, lambda: not verify.users.recall(old))
        assert ("algorithm" if keeps_its_id else "`kid` names none") in verify(old).message
        assert verify(provider.token("ada")) == "ada"


@pytest.mark.parametrize("left", [[], UNUSABLE_KEYS], ids=["empty", "unusable"])
def test_withdrawing_the_last_key_stops_its_tokens(provider, set_waits, left):
    set_waits(refresh_interval=0.05, cool_down=0.05)
    with Verifier(*provider.flags) as verify:
        known = provider.token("ada")
        assert verify(known) == "ada"
        provider.body, fetches = [json.dumps({"keys": left}).encode()], provider.fetches
        run_until(verify, lambda: provider.fetches > fetches + 1)
        for token in known, provider.token("bea"):
            assert getattr(verify(token), "message", "").endswith("names none of the identity provider's keys")
        provider.body = None
        run_until(verify, lambda: verify(known) == "ada")


def test_a_token_need_not_name_the_only_key(provider, verify):
    assert verify(signed({"alg": "RS256"}, claims_of("ada"), *provider.keys.values())) == "ada"


def test_a_flood_of_unknown_keys_causes_one_fetch_and_nobody_is_verified_again(provider, verify):
    known, flood = provider.token("ada"), [strangers_token(str(number)) for number in range(200)]
    assert verify(known) == "ada"

    async def at_once():
        return await asyncio.gather(*map(verify.judge, flood[:100]))

    answers = {error.message for error in (*verify.run(at_once()), *map(verify, flood[100:]))}
    assert answers == {"the JWT's `kid` names none of the identity provider's keys"}
    assert provider.fetches == 2
    assert verify.users.recall(known)


def test_only_an_unknown_key_waits_for_a_slow_provider(provider, verify):
    with_known_key = provider.token("ada")
    provider.is_answering.clear()
    provider.rotate(algorithm="EdDSA")
    waiting = verify.get_loop().create_task(verify.judge(provider.token("bea")))
    run_until(verify, lambda: provider.fetches == 2)
    assert verify(with_known_key) == "ada"
    assert not waiting.done()
    provider.is_answering.set()
    run_until(verify, waiting.done)
    assert waiting.result() == "bea"


@pytest.mark.parametrize("failure", ["error", "rubbish", "silence", "trickle"])
def test_known_keys_outlast_an_outage_and_new_ones_work_after_it(provider, verify, set_waits, failure):
    with_known_key = provider.token("ada")
    provider.rotate(algorithm="EdDSA")
    provider.status = 500 if failure == "error" else 200
    provider.body = {"rubbish": [b"<html>Back soon</html>"], "trickle": trickle()}.get(failure)
    if failure == "silence":
        provider.is_answering.clear()
    set_waits(fetch_timeout=0.2, cool_down=0.05)
    assert "cannot be reached for newer ones" in verify(provider.token("bea")).message
    assert verify(with_known_key) == "ada"

    set_waits(fetch_timeout=NEVER)
    provider.status, provider.body = 200, None
    provider.is_answering.set()
    run_until(verify, lambda: verify(provider.token("bea")) == "bea")


def test_a_provider_that_hangs_from_the_start_is_asked_again(provider, set_waits):
    set_waits(callers_wait=0.05, fetch_timeout=0.2, cool_down=0.05)
    provider.is_answering.clear()
    with Verifier(*provider.flags) as verify:
        assert verify(provider.token("ada")).reason == "PROVIDER_UNAVAILABLE"
        run_until(verify, lambda: provider.fetches > 1)
        set_waits(fetch_timeout=NEVER)
        provider.is_answering.set()
        run_until(verify, lambda: verify(provider.token("ada")) == "ada")


@pytest.mark.parametrize(
    ("cause", "bodies"),
    [
        ("not JSON", [b"", b"<html>", b"\xff", b"[" * 100_000, b'{"keys": [']),
        ("not a JWK set", [b"null", b"[]", b'{"keys": {}}', b'{"a1": "-----BEGIN CERTIFICATE-----"}']),
        ("larger than 1 MiB", [b" " * 2**21]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_rubbish_fails_a_fetch_with_its_cause(provider, cause, bodies):
    for body in bodies:
        provider.body = [body]
        with pytest.raises(FetchError, match=cause):
            fetch_keys(provider.url)


def test_a_fetch_ends_if_nobody_listens_or_its_answer_does_not(provider, set_waits):
    with pytest.raises(FetchError, match="refused"):
        fetch_keys(f"http://127.0.0.1:{free_port()}/")
    set_waits(fetch_timeout=0.2)
    provider.body = trickle()
    with pytest.raises(FetchError, match="timed out"):
        fetch_keys(provider.url)


def test_unusable_keys_do_not_spoil_a_set(provider):
    provider.body = [json.dumps({"keys": UNUSABLE_KEYS + provider.key_set()["keys"]}).encode()]
    assert fetch_keys(provider.url).keys() == provider.keys.keys()
