"""Connect and gRPC-Web give what REST gives."""

import json
import uuid
from contextlib import closing

import httpx
import pytest

from president_service import limits
from tests.support.api import Rest, bearer, refusal
from tests.support.processes import wait_until
from tests.support.tables import Table, people
from tests.support.wire import TRANSPORTS, Transport, over_rest

each_transport = pytest.mark.parametrize("transport", TRANSPORTS, ids=str)
each_json_transport = pytest.mark.parametrize(
    "transport", [transport for transport in TRANSPORTS if transport.codec == "json"], ids=str
)
GET_GAME = "/president.v1.GameService/GetGame"


@pytest.fixture
def table(rest):
    return Table(rest, "3C 3S", "5D 9C", "7H QS")


def play(*cards, turn=1):
    return {"turnNumber": turn, "move": {"action": "MOVE_ACTION_PLAY", "cards": list(cards)}}


def timeless(responses):
    """With only whether each has the server's time, which no two calls share."""
    return [response | {"serverTime": "serverTime" in response} for response in responses]


@each_transport
def test_reading_calls_answer_as_rest_does(transport, http, table):
    table.finish()
    game = {"gameId": table.id}
    for name, request in [
        ("ListPresets", {}),
        ("GetGame", game),
        ("ListEvents", game | {"afterSequence": 2, "pageSize": 5}),
        ("WatchGame", game | {"afterSequence": 0, "includeGame": True}),
    ]:
        ours, rests = (timeless(call(http, name, request, table.tokens[1])) for call in (transport, over_rest))
        assert ours == rests != []
    assert transport(http, "ExportGame", game, table.host) == over_rest(http, "ExportGame", game, table.host)


@each_transport
def test_a_move_repeated_over_rest_is_the_same_move(transport, http, table):
    request = {"gameId": table.id} | play("3c")

    (answer,) = transport(http, "MakeMove", request, table.tokens[1])

    assert answer["game"]["you"]["hand"] == ["3S"]
    assert over_rest(http, "MakeMove", request, table.tokens[1]) == [answer]


@each_transport
def test_a_creation_repeated_over_rest_is_the_same_game(transport, http):
    request = {"players": [{"name": "Åsa"}, {}, {}], "requestId": str(uuid.uuid4())}
    assert transport(http, "CreateGame", request) == over_rest(http, "CreateGame", request)


@each_transport
@pytest.mark.parametrize(
    ("name", "fields", "seat", "reason"),
    [
        ("MakeMove", play("♥K"), 1, "CARD_NOT_HELD"),
        ("MakeMove", play("♥Å"), 1, "UNKNOWN_CARD"),
        ("MakeMove", play("3C", turn=7), 1, "STALE_TURN"),
        ("MakeMove", play("5D"), 2, "NOT_YOUR_TURN"),
        ("EndGame", {}, 1, "NOT_ALLOWED"),
        ("ListEvents", {"afterSequence": 999}, 1, "CURSOR_EXPIRED"),
        ("GetGame", {}, None, "BAD_CREDENTIAL"),
        ("WatchGame", {}, None, "BAD_CREDENTIAL"),
        ("WatchGame", {"gameId": "nosuchgame"}, 1, "GAME_NOT_FOUND"),
        ("JoinGame", {"name": "x" * limits.REQUEST_BYTES}, 1, "TOO_LARGE"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_is_the_one_that_rest_gives(transport, http, table, name, fields, seat, reason):
    call = (http, name, {"gameId": table.id} | fields, table.tokens[seat] if seat else "forged")
    refused = refusal(transport, *call)
    assert refused.reason == reason
    assert refused.args == refusal(over_rest, *call).args


@each_json_transport
@pytest.mark.parametrize("fields", [{"rules": {"joekrs": 2}}, {"players": [{"bot": "CLEVER"}]}, {"dealCount": "many"}])
def test_a_misspelt_request_is_refused_as_rest_refuses_it(transport, http, fields):
    refused = refusal(transport, http, "CreateGame", fields)
    assert refused.reason == "MALFORMED_REQUEST"
    assert refused.args == refusal(over_rest, http, "CreateGame", fields).args


@each_transport
@pytest.mark.parametrize("name", ["GetGame", "WatchGame"])
@pytest.mark.parametrize("payload", [b"\xff\xff\xff", b"\xf8\x07\x01"], ids=["garbage", "field 127"])
def test_a_request_that_cannot_be_read_is_malformed(transport, http, name, payload):
    assert refusal(transport.send, http, name, payload, {}).reason == "MALFORMED_REQUEST"


@each_json_transport
def test_the_size_limit_does_not_count_the_framing(transport, http):
    largest = b"{}".ljust(limits.REQUEST_BYTES)
    assert transport.send(http, "ListPresets", largest, {})
    assert refusal(transport.send, http, "ListPresets", largest + b" ", {}).reason == "TOO_LARGE"


def test_the_size_limit_holds_without_a_content_length(http):
    chunks = iter([b" " * limits.REQUEST_BYTES, b"{}"])
    response = http.post(GET_GAME, content=chunks, headers={"Content-Type": "application/json"})
    assert response.json()["code"] == "resource_exhausted"


@each_transport
def test_another_origin_is_refused(transport, http):
    assert refusal(transport.send, http, "ListPresets", b"", {"Origin": "https://example.com"}).reason == "NOT_ALLOWED"


@each_transport
def test_the_two_way_stream_names_what_to_use_instead(transport, http):
    refused = refusal(transport, http, "PlayGame", {})
    assert refused.code == "UNIMPLEMENTED"
    assert "WatchGame and MakeMove" in refused.message


@pytest.mark.parametrize("content_type", ["application/grpc", "application/grpc+proto"])
def test_native_grpc_is_told_where_to_go(http, content_type):
    response = http.post(GET_GAME, content=bytes(5), headers={"Content-Type": content_type})
    assert response.status_code == 400
    assert "gRPC port" in response.json()["error"]["message"]


def test_a_header_that_is_not_utf8_does_no_harm(http):
    assert Transport("connect", "json").send(http, "ListPresets", b"{}", {"Cookie": "name=Åsa".encode("latin-1")})


def test_a_reading_call_may_be_a_get_and_is_never_cached(http, table):
    request = {"gameId": table.id}
    query = {"encoding": "json", "message": json.dumps(request)}

    response = http.get(GET_GAME, params=query, headers=bearer(table.tokens[1]))

    assert timeless([response.json()]) == timeless(over_rest(http, "GetGame", request, table.tokens[1]))
    assert response.headers["Cache-Control"] == "no-store"
    assert http.get("/president.v1.GameService/CreateGame", params=query).status_code == 405


@each_transport
def test_a_call_is_counted_under_its_protocol(transport, server, http):
    labels = {"code": "INVALID_ARGUMENT", "door": transport.protocol, "method": "StartGame"}
    before = server.metric("president_calls_total", **labels)
    refusal(transport.send, http, "StartGame", b"\xff", {})
    assert server.metric("president_calls_total", **labels) == before + 1


@pytest.fixture
def quiet_server(start_server):
    """It sends no heartbeat in the time of a test, so no write can find out for it that a client has gone."""
    return start_server("--heartbeat=1h", "--cors-origin=https://example.com")


def test_a_stream_opens_at_once_and_ends_when_its_client_hangs_up(quiet_server):
    with closing(Rest(quiet_server)) as rest:
        http, game_id = rest.http, Table(rest, players=people(3)).id
        sequence = http.get(f"/v1/games/{game_id}").json()["game"]["sequence"]
        for transport in TRANSPORTS:
            payload = transport.encode("WatchGame", {"gameId": game_id, "afterSequence": sequence})
            stream = http.send(transport.build(http, "WatchGame", payload, {}), stream=True)
            assert quiet_server.metric("president_open_streams") == 1
            stream.close()
            wait_until(lambda: quiet_server.metric("president_open_streams") == 0)


def test_an_allowed_origin_may_send_and_read_the_protocols_headers(quiet_server):
    origin = {"Origin": "https://example.com"}
    wanted = "authorization,connect-protocol-version,connect-timeout-ms,content-type,grpc-timeout,x-grpc-web"
    question = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": wanted}

    preflight = httpx.options(quiet_server.http_url + GET_GAME, headers=origin | question)
    response = httpx.post(quiet_server.http_url + GET_GAME, headers=origin, json={})

    assert (preflight.status_code, preflight.headers["Access-Control-Allow-Headers"]) == (200, wanted)
    assert "grpc-status-details-bin" in response.headers["Access-Control-Expose-Headers"]


def time_out(transport, milliseconds):
    if transport.protocol == "connect":
        return {"Connect-Timeout-Ms": str(milliseconds)}
    return {"Grpc-Timeout": f"{milliseconds}m"}


@each_transport
@pytest.mark.parametrize(("name", "fields"), [("WatchGame", {}), ("ListEvents", {"wait": "60s"})])
def test_a_call_ends_at_its_time_out(transport, http, table, name, fields):
    payload = transport.encode(name, {"gameId": table.id, "afterSequence": table.view().sequence} | fields)
    assert refusal(transport.send, http, name, payload, time_out(transport, 50)).code == "DEADLINE_EXCEEDED"


@each_transport
@pytest.mark.parametrize("milliseconds", ["soon", "-1", "1.5", "9" * 11])
def test_a_time_out_that_cannot_be_read_is_named(transport, http, milliseconds):
    payload = transport.encode("ListPresets", {})
    assert transport.send(http, "ListPresets", payload, time_out(transport, 60_000))
    assert "timeout" in refusal(transport.send, http, "ListPresets", payload, time_out(transport, milliseconds)).message


@each_transport
def test_an_unknown_compression_is_unimplemented(transport, http):
    refused = refusal(transport.send, http, "WatchGame", b"x", {}, "br")
    assert (refused.code, "gzip" in refused.message) == ("UNIMPLEMENTED", True)


@pytest.mark.parametrize("body", [b"", bytes(4), b"\0\0\0\0\x02x", bytes(10)], ids=["none", "short", "cut", "two"])
def test_a_body_that_is_not_one_envelope_is_malformed(http, body):
    response = http.post(GET_GAME, content=body, headers={"Content-Type": "application/grpc-web"})
    assert b"grpc-status: 3\r\ngrpc-message: the%20body%20must%20be%20one%20message" in response.content


@pytest.mark.parametrize(
    ("method", "content_type", "status"),
    [
        ("ListPresets", "Application/JSON; charset=utf-8", 200),
        ("ListPresets", "text/plain, application/json", 200),
        ("ListPresets", "text/plain", 415),
        ("ListPresets", "application/connect+json", 415),
        ("ListPresets", "application/grpc-web+xml", 415),
        ("WatchGame", "application/json", 415),
    ],
)
def test_the_content_type_must_suit_the_call(http, method, content_type, status):
    response = http.post(f"/president.v1.GameService/{method}", content=b"{}", headers={"Content-Type": content_type})
    assert (response.status_code, "json" in response.headers.get("Accept-Post", "")) == (status, status == 415)
