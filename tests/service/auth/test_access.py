import json
import ssl
from contextlib import ExitStack, closing

import grpc
import httpx
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from president.v1.game_service_pb2 import ListPresetsRequest
from tests.support.api import Grpc, Rest, error_from_json, error_from_rpc, frames, refusal
from tests.support.certificates import self_signed
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, people, play, request_id

KEY, OTHER_KEY = "first-key-0123456789", "second-key-0123456789"
THREE = {"players": people(3)}


@pytest.fixture
def serve(start_server):
    """Gives a REST client of a new server."""
    with ExitStack() as clients:
        yield lambda *flags, **options: clients.enter_context(closing(Rest(start_server(*flags, **options))))


@pytest.mark.parametrize("path", ["/v1/presets", "/", "/metrics"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example"},
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"X-Forwarded-For": "203.0.113.9"},
        {"Forwarded": "for=203.0.113.9"},
    ],
)
def test_a_server_with_no_key_refuses_what_is_not_local(rest, path, headers):
    response = rest.http.get(path, headers=headers)
    assert (response.status_code, error_from_json(response.json()).reason) == (403, "NOT_ALLOWED")


def test_a_server_with_no_key_refuses_forwarded_grpc(rpc):
    with pytest.raises(grpc.RpcError) as raised:
        rpc.games.ListPresets(ListPresetsRequest(), metadata=[("x-forwarded-for", "203.0.113.9")])
    assert error_from_rpc(raised.value).reason == "NOT_ALLOWED"


@pytest.mark.parametrize("host", ["localhost:8080", "127.0.0.1", "[::1]:8080"])
def test_a_server_with_no_key_serves_its_own_pages(rest, host):
    assert rest.http.get("/v1/presets", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


def test_with_keys_only_a_key_creates_and_any_key_is_a_host(serve):
    rest = serve(env={"PRESIDENT_API_KEY": f"{KEY}, {OTHER_KEY}"})
    for token in ("", "wrong"):
        for method, fields in (("CreateGame", THREE), ("ListGames", {}), ("ReadFeed", {})):
            assert refusal(rest.call, method, token, **fields).code == "UNAUTHENTICATED"
    request = {"players": [{"name": "Ada", "external_id": "u1"}, BOT, OPEN], "labels": {"a": "b"}}
    table = Table(rest, key=KEY, request_id=(once := request_id()), **request)
    assert Table(rest, key=OTHER_KEY, request_id=once, **request).id == table.id
    assert refusal(table.view).reason == "NOT_ALLOWED"
    assert (table.view(OTHER_KEY).players[0].external_id, table.view(OTHER_KEY).labels) == ("u1", {"a": "b"})
    for token in (1, table.host):
        assert "u1" not in str([table.view(token).players, [event.seat_changed for event in table.events(token)]])
        assert not table.view(token).labels
        assert not table.events(token)[0].game_created.game.labels
    assert not table.call("StartGame", OTHER_KEY, bot="BOT_LEVEL_RANDOM").game.HasField("you")


def test_on_a_public_server_anyone_creates_but_the_platforms_part_needs_a_key(serve):
    rest = serve("--public", "--api-key", KEY)
    table = Table(rest, players=[OPEN] * 3)
    assert table.view().allow_spectators
    assert refusal(rest.call, "CreateGame", "wrong", **THREE).reason == "BAD_CREDENTIAL"
    assert refusal(rest.call, "CreateGame", labels={"a": "b"}, **THREE).reason == "NOT_ALLOWED"
    assert refusal(table.join, external_id="u1").reason == "NOT_ALLOWED"
    for token in ("", table.host):
        assert refusal(table.call, "DeleteGame", token).code == "UNAUTHENTICATED"
    assert rest.http.get("/v1/presets", headers={"Host": "games.example"}).status_code == 200


def test_rates_are_shared_by_replicas_and_spare_key_holders(shared_redis, serve):
    flags = (*shared_redis(), "--public", "--api-key", KEY, "--create-rate", "2", "--join-rate", "1")
    first, second = serve(*flags), serve(*flags)
    table = Table(first, players=[OPEN] * 3)
    Table(second, **THREE)
    response = first.http.post("/v1/games", json=THREE)
    assert (response.status_code, response.json()["error"]["details"][0]["reason"]) == (429, "RATE_LIMITED")
    assert 0 < int(response.headers["retry-after"]) <= 60
    assert "retryDelay" in response.json()["error"]["details"][1]
    Table(first, key=KEY, **THREE)
    table.join()
    table.api = second
    assert refusal(table.join).reason == "RATE_LIMITED"


def test_after_too_many_wrong_guesses_only_tokens_get_in(serve):
    rest = serve("--public", "--lookup-rate", "2")
    table = Table(rest, *SHORT_HANDS)
    reasons = [refusal(rest.call, "GetGame", game_id="0" * 12).reason for _ in range(3)]
    assert reasons == ["GAME_NOT_FOUND", "GAME_NOT_FOUND", "RATE_LIMITED"]
    assert refusal(table.view).reason == refusal(table.view, "wrong").reason == "RATE_LIMITED"
    assert table.view(1).you.player == 1


@pytest.mark.parametrize(
    ("flags", "expected"), [((), [200, 429, 429]), (("--trusted-proxy", "127.0.0.0/8"), [200, 200, 429])]
)
def test_a_forwarded_address_counts_only_from_a_trusted_proxy(serve, flags, expected):
    rest = serve("--public", "--create-rate", "1", *flags)
    chains = ("203.0.113.1", "203.0.113.2", "203.0.113.3, 203.0.113.2")
    assert [
        rest.http.post("/v1/games", json=THREE, headers={"X-Forwarded-For": c}).status_code for c in chains
    ] == expected


def test_rates_are_off_in_loopback_mode(serve):
    rest = serve("--create-rate", "1")
    assert len({Table(rest, **THREE).id for _ in range(3)}) == 3


def test_streams_are_limited_but_a_crowd_cannot_lock_a_player_out(serve):
    rest = serve("--max-game-streams", "1", "--max-streams", "2")
    table, other = Table(rest, *SHORT_HANDS), Table(rest, *SHORT_HANDS)
    with table.watch() as spectator:
        next(spectator)
        response = rest.http.get(f"/v1/games/{table.id}:watch")
        (frame,) = frames(response)
        assert (response.status_code, frame["event"], frame["retry"]) == (200, "status", "5000")
        assert error_from_json(json.loads(frame["data"])).reason == "RATE_LIMITED"
        with table.watch(1) as player, other.watch(1) as one_too_many:
            assert next(player).game.you.player == 1
            assert refusal(next, one_too_many).reason == "RATE_LIMITED"


def test_cors_lets_in_the_named_origins_only(serve):
    rest = serve("--cors-origin", "https://Table.example/")
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    allowed = {"Origin": "https://table.example"}
    preflight = rest.http.options("/v1/games", headers=allowed | asking)
    assert preflight.headers["access-control-allow-origin"] == "https://table.example"
    assert "authorization" in preflight.headers["access-control-allow-headers"]
    refused = rest.http.post("/v1/games", headers=allowed)
    assert (refused.status_code, refused.headers["access-control-allow-origin"]) == (400, "https://table.example")
    foreign = rest.http.get("/v1/presets", headers={"Origin": "https://other.example"})
    assert (foreign.status_code, "access-control-allow-origin" in foreign.headers) == (403, False)


def test_tls_covers_both_ports(start_server, tmp_path):
    cert, key = self_signed(tmp_path)
    server = start_server("--tls-cert", cert, "--tls-key", key)
    assert httpx.get(f"{server.http_url}/readyz", verify=ssl.create_default_context(cafile=cert)).status_code == 200
    with grpc.secure_channel(server.grpc_address, grpc.ssl_channel_credentials(cert.read_bytes())) as channel:
        answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    assert answer.status == health_pb2.HealthCheckResponse.SERVING


def test_logs_name_each_request_and_hold_no_secret(start_server):
    server = start_server("--api-key", KEY, "--log-level", "debug")
    with closing(Rest(server)) as rest, closing(Grpc(server)) as rpc:
        table = Table(rest, "3C 10H 10D", "4C 10S", "5C 10C", key=KEY, request_id=(once := request_id()))
        watcher = table.created.credentials[0].watch_token
        rest.http.get(f"/v1/games/{table.id}?watch_token={watcher}", headers={"X-Request-Id": "from-the-proxy"})
        for table.api in (rest, rpc):
            refusal(table.move, 1, play("10H 3C"))
            refusal(table.move, 1, play("10S"))
        metrics = rest.http.get("/metrics").text
    lines = [json.loads(line) for line in server.output().splitlines() if line.startswith("{")]
    assert all(line["request_id"] for line in lines)
    assert [line["method"] for line in lines if line["request_id"] == "from-the-proxy"] == ["GetGame"]
    assert [line["reason"] for line in lines if "reason" in line] == ["NOT_A_SET", "CARD_NOT_HELD"] * 2
    for secret in (KEY, once, watcher, table.host, table.tokens[1], table.created.invite_code, "10H", "10S"):
        assert secret not in (server.output() + metrics).replace(table.id, "")
    assert 'president_calls_total{code="FAILED_PRECONDITION",door="grpc",method="MakeMove"} 2.0' in metrics
    assert 'president_call_seconds_count{method="MakeMove"} 4.0' in metrics
