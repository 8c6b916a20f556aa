"""Which tokens are a user's, and the flags that decide it."""

import json
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import jwt
import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from president_cli.commands.serve import serve
from president_service import logs
from president_service.auth.users import check_keys
from president_service.errors import StartupError
from president_service.process import launch
from tests.service.auth.verifier import Verifier, settings_from
from tests.support.api import Grpc, Rest, refusal
from tests.support.identity import AUDIENCE, ISSUER, NEW_KEY, algorithm_of, claims_of, public_jwk, signed
from tests.support.processes import Server
from tests.support.tables import OPEN, SHORT_HANDS, Table
from tests.support.wire import TRANSPORTS, over_rest

KEYS = {algorithm: new_key() for algorithm, new_key in NEW_KEY.items()}
"""Each one's id is its algorithm."""
RSA, HEADER = KEYS["RS256"], {"alg": "RS256", "kid": "RS256"}
PUBLIC_PEM = RSA.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
CHECKS = ["--jwt-issuer", ISSUER, "--jwt-audience", AUDIENCE]
SECRET = "a secret that is long enough for HS256"
URL = "https://127.0.0.1/jwks.json"


def token(user="ada", key=RSA, **claims):
    return signed({"alg": algorithm_of(key), "kid": algorithm_of(key)}, claims_of(user, **claims), key)


def with_header(header, key=RSA):
    return signed(header, claims_of("ada"), key)


def without_signature(signed_token):
    return signed_token.rpartition(".")[0] + "."


BAD_TOKENS = {
    "is unsigned": [
        without_signature(with_header({"alg": "none"})),
        without_signature(token()),
        with_header(HEADER | {"alg": "none"}),
    ],
    "algorithm": [
        with_header(HEADER | {"alg": "HS256"}, PUBLIC_PEM),
        with_header(HEADER | {"alg": "ES256"}, KEYS["ES256"]),
        *(with_header(HEADER | {"alg": odd}) for odd in ("RS512", "rs256", "None", "", None, 256, ["RS256"], {})),
    ],
    "another key": [
        *(token(key=new_key()) for new_key in NEW_KEY.values()),
        without_signature(token("eve")) + token().rpartition(".")[2],
        without_signature(token(key=KEYS["ES256"])) + "A" * 86,
        token(key=NEW_KEY["EdDSA"](), exp=1),
    ],
    "`kid` names none": [with_header(HEADER | {"kid": odd}) for odd in ("other", "", "../keys", "\0", "\ud800")],
    "has no `kid`": [with_header({"alg": "RS256"}), with_header({"alg": "RS256", "jwk": public_jwk(RSA)})],
    "header": [
        *(with_header(HEADER | {"kid": odd}) for odd in (None, 7, ["RS256"], {})),
        *(with_header(odd) for odd in (HEADER | {"crit": ["exp"]}, [], "RS256", b"\xff", b"[" * 2000)),
        "..",
    ],
    "`aud`": [token(aud=odd) for odd in ("other", AUDIENCE[:-1], ["other"], [[AUDIENCE]], {AUDIENCE: 1}, [], 7, None)],
    "`iss`": [token(iss=odd) for odd in ("https://other.example/", ISSUER[:-1], [ISSUER], "", None)],
    "`exp`": [token(exp=odd) for odd in (None, "9999999999", "soon", True, [], float("inf"), float("nan"))],
    "`nbf`": [token(nbf=odd) for odd in (time.time() + 3000, "0", {}, float("nan"))],
    "`sub`": [token(odd) for odd in (None, "", "x" * 256, 7, True, ["ada"], "\ud800")],
    "not well-formed": [
        *(signed(HEADER, odd, RSA) for odd in ([], "ada", b"", b"\xff", b"[" * 2000)),
        with_header(HEADER | {"b64": False}),
        token() + "!",
    ],
    "three parts": [".", token().rpartition(".")[0], token() + ".a.b"],
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Two workers, whose keys come from a file."""
    folder = tmp_path_factory.mktemp("server")
    key_set = {"keys": [public_jwk(key) | {"kid": key_id} for key_id, key in KEYS.items()]}
    (folder / "our keys.json").write_text(json.dumps(key_set))
    started = Server(folder, "--jwks-url=our keys.json", *CHECKS, "--workers=2", "--log-level=debug")
    yield started.start()
    started.stop()


@pytest.fixture
def rest(server):
    with closing(Rest(server)) as client:
        yield client


@pytest.fixture
def rpc(server):
    with closing(Grpc(server)) as client:
        yield client


def check_is_not_logged(server, tokens):
    log = server.output()
    assert '"reason": "BAD_CREDENTIAL"' in log
    assert not [part for each in tokens for part in each.split(".") if len(part) > 8 and part[:40] in log]
    assert "Traceback" not in log


@pytest.mark.parametrize("cause", BAD_TOKENS)
def test_a_bad_token_is_refused_with_its_cause_and_is_not_logged(server, rest, rpc, cause):
    for number, bad in enumerate(BAD_TOKENS[cause]):
        for api in rest, rpc:
            error = refusal(api.call, "ListPresets", bad)
            assert (error.code, error.reason) == ("UNAUTHENTICATED", "BAD_CREDENTIAL"), number
            assert cause in error.message, number
    check_is_not_logged(server, BAD_TOKENS[cause])


def test_a_huge_token_is_refused_even_if_it_is_signed(server, rest):
    assert rest.call("ListPresets", token(notes="x" * 5000)).presets
    huge = [token(notes="x" * 6000), token(notes="x" * 40_000), "." * 60_000]
    for each in huge:
        error = refusal(rest.call, "ListPresets", each)
        assert (error.code, "at most 8192" in error.message) == ("UNAUTHENTICATED", True)
    check_is_not_logged(server, huge)


def test_the_longest_token_always_passes_over_grpc(rpc):
    longest = next(each for size in range(5750, 0, -1) if len(each := token(notes="x" * size)) <= 8192)
    assert len(longest) > 8185
    for _ in range(200):
        assert not rpc.call("ListOpenGames", longest).games


def test_a_token_that_is_not_ascii_is_refused(rest):
    error = rest.http.get("/v1/me/games", headers={"Authorization": b"Bearer \xff.\xc3\xa4.\x80"}).json()["error"]
    assert (error["status"], "base64url" in error["message"]) == ("UNAUTHENTICATED", True)


def test_a_token_is_refused_in_a_url(server, rest):
    table, ada = Table(rest, *SHORT_HANDS, key=token()), token()
    assert "only a watch token" in refusal(rest.json, "GET", f"/v1/games/{table.id}:watch?watch_token={ada}").message
    check_is_not_logged(server, [ada])


def test_what_providers_put_in_their_tokens_is_accepted(rest):
    table = Table(rest, *SHORT_HANDS, key=token())
    soon = time.time() + 10
    for good in (
        *(token(key=key) for key in KEYS.values()),
        token(aud=["https://issuer.example/userinfo", AUDIENCE]),
        token(iat=soon, nbf=soon, exp=soon + 600.5, jti=7),
        token(exp=10**400),
        with_header(HEADER | {"typ": "at+jwt"}),
    ):
        assert table.view(good).you.player == 1


def test_each_subject_is_a_user_of_their_own(rest):
    users = ["bea", "Bea", "bea ", "auth0|6553da", "{bea}", "bea\0", "bea\n", "*", "🃏" * 255, "🃏" * 254 + "x"]
    games = [Table(rest, key=token(user), players=[{"name": "Bea"}, OPEN, OPEN]).id for user in users]
    for user, game_id in zip(users, games, strict=True):
        assert [game.game_id for game in rest.call("ListMyGames", token(user)).games] == [game_id]


@pytest.mark.parametrize("send", [over_rest, *TRANSPORTS], ids=lambda send: getattr(send, "__name__", str(send)))
def test_each_protocol_on_the_http_port_takes_a_token_for_calls_and_streams(rest, send):
    table = Table(rest, *SHORT_HANDS, key=token())
    table.call("EndGame", token())
    for name in "GetGame", "WatchGame":
        (answer,) = send(rest.http, name, {"gameId": table.id}, token())
        assert answer["game"]["you"]["player"] == 1
        for bad, reason in (token(exp=1), "CREDENTIAL_EXPIRED"), (token(aud="other"), "BAD_CREDENTIAL"):
            error = refusal(send, rest.http, name, {"gameId": table.id}, bad)
            assert (error.code, error.reason) == ("UNAUTHENTICATED", reason)


def test_a_server_with_users_does_not_trust_loopback(api):
    lobby = {"players": [{"name": "Ada"}, OPEN, OPEN]}
    assert refusal(api.call, "CreateGame", **lobby).code == "UNAUTHENTICATED"
    for name in "ListGames", "ReadFeed":
        assert refusal(api.call, name).code == "UNAUTHENTICATED"
        assert refusal(api.call, name, token()).code == "PERMISSION_DENIED"
    for trusted_only in lobby | {"labels": {"rated": "yes"}}, {"players": [{"name": "A", "external_id": "b"}] * 3}:
        assert refusal(api.call, "CreateGame", token(), **trusted_only).code == "PERMISSION_DENIED"
    assert Table(api, key=token(), **lobby).view().players[0].external_id == ""


def test_a_server_with_users_may_be_behind_a_proxy(rest):
    headers = {"Host": "games.example", "X-Forwarded-For": "203.0.113.7", "Authorization": f"Bearer {token()}"}
    assert rest.http.get("/v1/me/games", headers=headers).status_code == 200


def test_only_a_server_with_users_loads_their_libraries():
    script = "import sys, president_service.process.launch; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "president_service.process.app" in loaded
    # The Redis client imports the top of `cryptography`, which holds only its version.
    assert not {"jwt", "cryptography.hazmat"} & set(loaded)


@pytest.mark.parametrize("checks", [[], CHECKS[:2], CHECKS[2:], CHECKS], ids=["neither", "issuer", "audience", "both"])
def test_with_a_secret_the_issuer_is_optional_and_a_token_for_another_audience_is_refused(checks):
    with Verifier("--jwt-secret", SECRET, *checks) as verify:
        audience = AUDIENCE if AUDIENCE in checks else None
        assert verify(jwt.encode(claims_of("ada", aud=audience), SECRET, headers={"kid": "any"})) == "ada"
        for claims in (claims_of("ada", iss=value, aud=audience) for value in ("other", None)):
            assert (verify(jwt.encode(claims, SECRET)) == "ada") == (ISSUER not in checks)
        assert (verify(jwt.encode(claims_of("ada", aud=None), SECRET)) == "ada") == (AUDIENCE not in checks)
        assert "--jwt-audience" in verify(jwt.encode(claims_of("ada", aud="password-reset"), SECRET)).message
        assert "another key" in verify(jwt.encode(claims_of("ada"), SECRET + "!")).message
        for other_algorithm in token(), with_header({"alg": "HS512"}, SECRET.encode()):
            assert "algorithm" in verify(other_algorithm).message


@pytest.mark.parametrize(
    ("claims", "is_accepted"),
    [
        ({"aud": "web"}, True),
        ({"aud": ["idd:7", "app"]}, True),
        ({"azp": "web"}, True),
        ({"client_id": "app"}, True),
        ({"aud": "other", "azp": "web", "client_id": "app"}, False),
        ({"aud": [], "azp": "web"}, False),
        ({"azp": "other", "client_id": "app"}, False),
        *(({"client_id": odd}, False) for odd in ("other", "we", ["web"], {"web": 1}, None)),
    ],
    ids=str,
)
def test_any_audience_may_match_and_without_one_the_tokens_client_must(claims, is_accepted):
    with Verifier("--jwt-secret", SECRET, "--jwt-audience", "web", "--jwt-audience", "app") as verify:
        assert (verify(jwt.encode(claims_of("ada", **{"aud": None} | claims), SECRET)) == "ada") == is_accepted


@pytest.mark.parametrize(
    ("flags", "env", "message"),
    [
        (["--jwks-url", URL], {}, "needs --jwt-issuer and --jwt-audience"),
        (["--jwks-url", URL, *CHECKS[:2]], {"PRESIDENT_JWT_AUDIENCE": ""}, "needs --jwt-issuer and --jwt-audience"),
        (["--jwks-url", URL, *CHECKS[2:]], {"PRESIDENT_JWT_ISSUER": ""}, "needs --jwt-issuer and --jwt-audience"),
        (["--jwks-url", URL, *CHECKS], {"PRESIDENT_JWT_SECRET": SECRET}, "not both"),
        (CHECKS, {"PRESIDENT_JWKS_URL": "", "PRESIDENT_JWT_SECRET": ""}, "need --jwks-url or --jwt-secret"),
        (["--host", "0.0.0.0"], {"PRESIDENT_JWT_SECRET": ""}, "would let anyone manage every game"),
        ([], {"PRESIDENT_JWT_SECRET": " \n"}, "cannot be empty"),
        *(([flag, ""], {}, "cannot be empty") for flag in ("--jwks-url", "--jwt-secret", *CHECKS[::2])),
        ([], {"PRESIDENT_JWT_SECRET": PUBLIC_PEM.decode()}, "give public keys with --jwks-url"),
        *(
            (["--jwks-url", url, *CHECKS], {}, "or an http or https URL")
            for url in ("https://", "https:/keys", "ftp://127.0.0.1/", URL + " x", "https://me:hunter2@127.0.0.1/")
        ),
        (["--jwks-url", "https://127.0.0.1:port/", *CHECKS], {}, "--jwks-url"),
        (["--jwks-url", "missing.json", *CHECKS], {}, "No such file"),
        (["--jwks-url", str(Path(__file__).parent), *CHECKS], {}, "Is a directory"),
        (["--jwks-url", Path(__file__).as_uri().replace("file", "FILE", 1), *CHECKS], {}, "not JSON"),
    ],
    ids=lambda value: "" if isinstance(value, (list, dict)) else value,
)
def test_a_bad_setting_stops_start_up(monkeypatch, flags, env, message):
    monkeypatch.setattr(logs, "configure", lambda _: None)
    monkeypatch.setattr(launch, "_allow_many_connections", lambda: pytest.fail("it went on to start"))
    stopped = CliRunner().invoke(serve, flags, env={"GRPC_VERBOSITY": "NONE"} | env, catch_exceptions=False)
    assert stopped.exit_code != 0
    assert message in stopped.output.splitlines()[-1]
    assert not [secret for secret in (SECRET, "hunter2") if secret in stopped.output]


@pytest.mark.parametrize(
    ("flags", "is_weak"),
    [
        (["--jwt-secret", "s" * 31], True),
        (["--jwt-secret", "s" * 31 + "\udcff"], False),
        (["--jwks-url", "http://keys.example/", *CHECKS], True),
        (["--jwks-url", "http://localhost/", *CHECKS], False),
        (["--jwks-url", "https://keys.example/", *CHECKS], False),
    ],
)
def test_a_weak_setting_gets_a_warning(flags, is_weak):
    assert any(flags[0] in warning for warning in launch._warnings(settings_from(*flags))) == is_weak


def test_a_key_file_with_no_key_stops_start_up(tmp_path):
    (file := tmp_path / "keys.json").write_text('{"keys": []}')
    with pytest.raises(StartupError, match="no public signing key"):
        check_keys(settings_from("--jwks-url", file, *CHECKS))
