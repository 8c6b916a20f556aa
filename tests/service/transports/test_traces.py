"""A call's `traceparent` puts its trace id on the call's log lines, and on no others."""

import json
import secrets
import socket
from contextlib import closing

import httpx
import pytest

from president.v1 import game_service_pb2 as pb
from tests.support.api import TIMEOUT, Grpc, bearer
from tests.support.processes import wait_until
from tests.support.tables import AT_ONCE, BOT, SHORT_HANDS, Table, play

TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
VALID = f"00-{TRACE}-{PARENT}-01"
ORIGIN = "https://table.example"
CONNECT = "/president.v1.GameService"


@pytest.fixture(scope="module")
def server(serving):
    with serving("--log-level", "debug", "--cors-origin", ORIGIN) as started:
        yield started


@pytest.fixture(scope="module")
def http(server):
    with httpx.Client(base_url=server.http_url, timeout=TIMEOUT) as client:
        yield client


@pytest.fixture(scope="module")
def rpc(server):
    with closing(Grpc(server)) as client:
        yield client


def named(*traceparents):
    """A new request id, and the headers that send it with these."""
    name = secrets.token_hex(8)
    return name, [("x-request-id", name), *(("traceparent", each) for each in traceparents)]


def logged(server, **fields):
    """Each matching line's event and trace id."""
    lines = (json.loads(line) for line in server.output().splitlines() if line[:1] + line[-1:] == "{}")
    return [(line["event"], line.get("trace_id")) for line in lines if fields.items() <= line.items()]


@pytest.mark.parametrize("door", ["rest", "connect", "grpc"])
def test_every_line_of_a_call_has_its_trace_id_and_the_next_call_has_none(server, http, rpc, door):
    def create(headers):
        if door == "grpc":
            rpc.games.CreateGame(pb.CreateGameRequest(players=[{}] * 3), metadata=headers, timeout=TIMEOUT)
        else:
            path = "/v1/games" if door == "rest" else f"{CONNECT}/CreateGame"
            http.post(path, json={"players": [{}] * 3}, headers=headers).raise_for_status()

    for traceparents, expected in (([VALID], TRACE), ([], None)):
        name, headers = named(*traceparents)
        create(headers)
        assert logged(server, request_id=name) == [("game_created", expected), ("call", expected)]


def test_a_stream_and_the_moves_on_it_have_the_trace_id(server, rpc):
    table, (name, headers) = Table(rpc, *SHORT_HANDS), named(VALID)
    move = {"turn_number": 1, "move": play("3C")}
    messages = [pb.PlayGameRequest(watch={"game_id": table.id}), pb.PlayGameRequest(move=move)]
    stream = rpc.games.PlayGame(iter(messages), metadata=headers + bearer(table.tokens[1]), timeout=TIMEOUT)
    assert wait_until(lambda: logged(server, request_id=name, method="MakeMove")) == [("call", TRACE)]
    stream.cancel()
    assert wait_until(lambda: logged(server, request_id=name, method="PlayGame")) == [("call", TRACE)]


def test_a_request_that_is_refused_unread_has_the_trace_id(server, http):
    name, headers = named(VALID)
    http.post(f"{CONNECT}/GetGame", content=b"!", headers=[*headers, ("content-type", "application/grpc-web-text")])
    assert logged(server, request_id=name) == [("call_refused", TRACE)]


def test_a_pipelined_request_does_not_inherit_the_trace_id(server):
    calls = [named(VALID), named()]
    heads = ("".join(f"{name}: {value}\r\n" for name, value in headers) for _, headers in calls)
    with socket.create_connection(("127.0.0.1", server.http_port), TIMEOUT) as connection:
        connection.sendall("".join(f"GET /v1/presets HTTP/1.1\r\n{head}\r\n" for head in heads).encode())
        wait_until(lambda: logged(server, request_id=calls[1][0]))
    assert [logged(server, request_id=name) for name, _ in calls] == [[("call", TRACE)], [("call", None)]]


def test_the_timers_that_a_call_sets_do_not_inherit_the_trace_id(server, rpc):
    request = pb.CreateGameRequest(players=[BOT] * 3, deal_count=1, bot_delay=AT_ONCE)
    game_id = rpc.games.CreateGame(request, metadata=named(VALID)[1], timeout=TIMEOUT).game.game_id
    assert logged(server, game_id=game_id, event="game_created") == [("game_created", TRACE)]
    assert wait_until(lambda: logged(server, game_id=game_id, event="game_ended")) == [("game_ended", None)]


@pytest.mark.parametrize(
    ("traceparents", "expected"),
    [
        ([f"00-{TRACE}-{PARENT}-00"], TRACE),
        ([f"01-{TRACE}-{PARENT}-01"], TRACE),
        ([f"01-{TRACE}-{PARENT}-01-a-later-field"], TRACE),
        ([f"01-{TRACE}-{PARENT}-01more"], None),
        ([f"{VALID}-more"], None),
        ([f"ff-{TRACE}-{PARENT}-01"], None),
        ([f"00-{'0' * 32}-{PARENT}-01"], None),
        ([f"00-{TRACE}-{'0' * 16}-01"], None),
        ([f"00-{TRACE}0-{PARENT}-01"], None),
        ([VALID.upper()], None),
        ([VALID[:-1]], None),
        ([TRACE], None),
        ([""], None),
        ([VALID, VALID], None),
        ([f"01-{TRACE}-{PARENT}-01-more", VALID], None),
    ],
)
def test_only_a_valid_header_is_logged_and_none_is_refused(server, http, traceparents, expected):
    name, headers = named(*traceparents)
    assert http.get("/v1/presets", headers=headers).status_code == 200
    assert logged(server, request_id=name) == [("call", expected)]


@pytest.mark.parametrize("path", ["/v1/games", f"{CONNECT}/CreateGame"])
def test_a_browser_may_send_the_trace_headers(http, path):
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "traceparent,tracestate"}
    preflight = http.options(path, headers={"origin": ORIGIN} | asking)
    assert (preflight.status_code, preflight.headers["access-control-allow-headers"]) == (200, "traceparent,tracestate")
