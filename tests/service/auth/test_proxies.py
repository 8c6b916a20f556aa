"""What a proxy in front changes: who may read the metrics, and the warning about one that is not trusted."""

import json
from contextlib import closing

import pytest

from president_service.auth.headers import check_may_read_metrics
from president_service.errors import ApiError
from tests.service.auth.verifier import settings_from
from tests.support.api import Rest, bearer, error_from_json
from tests.support.identity import KEY
from tests.support.sockets import complaints

CLIENT, BALANCER = "203.0.113.7", "198.51.100.1"
PUBLIC, PUBLIC_V6 = "100.128.0.1", "2000::1"
"""Never connected to."""


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Forwarded-For": "10.0.0.7"},
        {"Forwarded": "for=10.0.0.7"},
        {"Via": "1.1 proxy"},
        {"Host": "games.example"},
        {"Origin": "https://other.example"},
    ],
    ids=str,
)
def test_through_a_proxy_the_metrics_need_a_key(app_rest, provider, headers):
    for token in "", "not-the-key-of-the-platform", provider.token("ada"):
        response = app_rest.http.get("/metrics", headers=headers | dict(bearer(token)))
        assert response.status_code == 401
        assert "API key" in error_from_json(response.json()).message
    for allowed in headers | dict(bearer(KEY)), {}:
        assert "president_open_streams" in app_rest.http.get("/metrics", headers=allowed).text


@pytest.mark.parametrize(
    ("peer", "host", "is_allowed"),
    [
        ("10.1.0.9", "10.1.2.3:8080", True),
        ("100.64.0.9", "100.64.2.3:8080", True),
        ("fd00::9", "[fd00::3]:8080", True),
        ("::ffff:172.18.0.9", "replica-1:8080", True),
        ("192.168.0.9", "games1.example.com:8080", True),
        ("127.0.0.1", "localhost:9999", True),
        (PUBLIC, "10.1.2.3:8080", False),
        (f"::ffff:{PUBLIC}", "localhost:8080", False),
        (PUBLIC_V6, "localhost:8080", False),
        ("172.17.0.1", f"{PUBLIC}:8080", False),
        ("10.1.0.9", "games.example.com:443", False),
        ("10.1.0.9", "[:8080", False),
        ("", "localhost:8080", False),
    ],
)
def test_with_no_key_both_ends_of_the_call_must_be_private(peer, host, is_allowed):
    assert may_read(settings_from("--public"), {"host": host}, peer) == is_allowed


def test_the_metrics_cannot_be_used_to_guess_a_short_key():
    assert not may_read(settings_from("--api-key", "short"), dict(bearer("short")), PUBLIC)


def may_read(settings, headers, peer):
    try:
        check_may_read_metrics(settings, headers, peer)
    except ApiError:
        return False
    return True


@pytest.mark.parametrize(
    ("trusted", "headers", "named"),
    [
        ([], {"X-Forwarded-For": CLIENT}, ["127.0.0.1"]),
        (["127.0.0.1"], {"X-Real-IP": CLIENT}, ["127.0.0.1"]),
        (["127.0.0.1"], {"X-Forwarded-For": f"{CLIENT},{BALANCER}"}, [BALANCER]),
        (["127.0.0.1", BALANCER], {"X-Forwarded-For": f"{CLIENT},{BALANCER}"}, []),
    ],
    ids=["not trusted", "another header", "a balancer that adds itself", "all trusted"],
)
def test_a_proxy_whose_clients_would_share_one_limit_gets_one_warning(start_server, trusted, headers, named):
    server = start_server("--public", "--max-streams=100", *(f"--trusted-proxy={each}" for each in trusted))
    with closing(Rest(server)) as rest:
        for client in CLIENT, "203.0.113.8":
            sent = {name: value.replace(CLIENT, client) for name, value in headers.items()}
            assert rest.http.get("/v1/presets", headers=sent).status_code == 200
    warnings = [json.loads(line) for line in complaints(server)]
    assert [(each["event"], each["address"]) for each in warnings] == [("untrusted_proxy", each) for each in named]
