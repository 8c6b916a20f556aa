"""Other people's HTTP clients, on their default settings."""

import base64
import json
import subprocess
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from connectrpc.client import ConnectClientSync
from connectrpc.compat import google_protobuf_binary_codec
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.protocol import ProtocolType
from google.rpc.status_pb2 import Status

from president.v1.game_service_pb2 import GetGameRequest, GetGameResponse, WatchGameRequest, WatchGameResponse
from tests.support.api import METHOD, Rest, bearer, error_from_status
from tests.support.proxy import Proxy
from tests.support.tables import BOT, SHORT_HANDS, Table, people, play
from tests.support.tools import need

CLIENTS = Path(__file__).with_name("stock")
NEW_GAME = json.dumps({"players": people(3), "dealCount": 7})


@pytest.fixture(scope="module")
def site():
    """Another origin, with the browser clients."""
    if not (CLIENTS / "node_modules").exists():
        subprocess.run([need("npm"), "ci", "--no-audit"], cwd=CLIENTS, check=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=CLIENTS)) as files:
        Thread(target=files.serve_forever).start()
        yield f"http://127.0.0.1:{files.server_port}"
        files.shutdown()


@pytest.fixture(scope="module")
def server(serving):
    with serving("--cors-origin=*", "--heartbeat=1h") as started:
        yield started


@pytest.fixture
def rest(server):
    with closing(Rest(server)) as client:
        yield client


@pytest.fixture
def table(rest):
    return Table(rest, *SHORT_HANDS)


@pytest.fixture
def page(chromium, site):
    with closing(chromium.new_page()) as page:
        page.set_default_timeout(60_000)
        page.goto(site)
        yield page


def received(page):
    while True:
        yield page.evaluate("Promise.race([next(), new Promise((_, fail) => setTimeout(fail, 60_000, 'silence'))])")


@pytest.mark.parametrize("header", ["Accept: */*", "Transfer-Encoding: chunked", "Expect: 100-continue"])
def test_curl_may_offer_http2(server, rest, header):
    def post(path, body, token=""):
        options = [
            "--http2",
            "-sS",
            "--noproxy",
            "*",
            "-H",
            header,
            "-H",
            f"Authorization:{token and f'Bearer {token}'}",
        ]
        return json.loads(subprocess.check_output([need("curl"), *options, server.http_url + path, "-d", body]))

    assert post("/v1/games", NEW_GAME)["game"]["dealCount"] == 7
    lobby = Table(rest, players=[*people(3), {}])
    assert len(post(f"/v1/games/{lobby.id}:start", json.dumps(BOT), lobby.host)["game"]["players"]) == 4


def test_javas_client_may_offer_http2(server):
    need("javac")
    printed = subprocess.check_output([need("java"), CLIENTS / "Post.java", f"{server.http_url}/v1/games", NEW_GAME])
    assert [json.loads(line)["game"]["dealCount"] for line in printed.splitlines()] == [7, 7, 7]


def test_the_event_source_polyfill_resumes_and_stops_with_the_game(page, server, table):
    with Proxy(server.http_port) as proxy:
        url = f"http://{proxy.address}/v1/games/{table.id}:watch?watch_token={table.watch_tokens[1]}"
        page.evaluate("url => listen(url)", url)
        ids = received(page)
        assert next(ids) == table.view().sequence
        proxy.cut()
        moved = table.move(1, play("3C"))
        assert next(ids) == moved.sequence
        table.call("EndGame", table.host)
        assert next(ids) == table.view().sequence
        page.wait_for_function("source.readyState === source.CLOSED")


@pytest.fixture
def grpc_web(page, server):
    def call(name, token="", **fields):
        request = list(METHOD[name].request_type(**fields).SerializeToString())
        url = f"{server.http_url}/president.v1.GameService/{name}"
        page.evaluate("options => call(options)", [url, request, dict(bearer(token))])
        return received(page)

    return call


def reason_of(error):
    status = Status.FromString(base64.b64decode(error["metadata"]["grpc-status-details-bin"] + "=="))
    assert (error["code"], error["message"]) == (status.code, status.message)
    return error_from_status(status).reason


def test_googles_grpc_web_client_makes_a_call(grpc_web, table):
    answer = next(grpc_web("GetGame", table.tokens[1], game_id=table.id))
    assert GetGameResponse.FromString(bytes(answer["data"])).game == table.view(1)


@pytest.mark.parametrize("name", ["GetGame", "WatchGame"])
def test_googles_grpc_web_client_gets_the_reason_of_a_refusal(grpc_web, name):
    assert reason_of(next(grpc_web(name, game_id="0" * 12))) == "GAME_NOT_FOUND"


def test_googles_grpc_web_client_gets_events_as_they_happen(grpc_web, table):
    stream, events = grpc_web("WatchGame", game_id=table.id, after_sequence=0), []
    for step in (table.view, table.take_hint, table.take_hint, table.finish):
        step()
        while len(events) < table.view().sequence:
            events += WatchGameResponse.FromString(bytes(next(stream)["data"])).events

    assert events == table.events()
    assert next(stream) == "end"


def test_googles_grpc_web_client_gets_the_error_that_ends_a_stream(grpc_web, table):
    stream = grpc_web("WatchGame", table.tokens[3], game_id=table.id)
    assert "data" in next(stream)
    table.call("IssueCredential", table.host, player=3)
    assert reason_of(next(item for item in stream if "data" not in item)) == "BAD_CREDENTIAL"


def test_googles_grpc_web_client_gets_its_deadline_from_the_server(page, server, table):
    request = WatchGameRequest(game_id=table.id, after_sequence=table.view().sequence).SerializeToString()
    url = f"{server.http_url}/president.v1.GameService/WatchGame"
    page.evaluate("([url, request]) => call([url, request, { deadline: Date.now() + 200 }])", [url, list(request)])
    assert reason_of(next(item for item in received(page) if "data" not in item)) == "REQUEST_TIMEOUT"


@pytest.mark.parametrize("protocol", [ProtocolType.CONNECT, ProtocolType.GRPC_WEB])
def test_connects_python_client_may_compress(server, table, protocol):
    def described(name, stream_type):
        method = METHOD[name]
        types = {"input": method.request_type, "output": method.response_type, "stream_type": stream_type}
        return MethodInfo(
            name=name, service_name=method.service, idempotency_level=IdempotencyLevel.NO_SIDE_EFFECTS, **types
        )

    get, watch = described("GetGame", StreamType.UNARY), described("WatchGame", StreamType.SERVER_STREAM)
    table.finish()
    game = table.view()
    with ConnectClientSync(server.http_url, protocol=protocol, codec=google_protobuf_binary_codec()) as client:
        for use_get in {False, protocol == ProtocolType.CONNECT}:
            assert (
                client.execute_unary(request=GetGameRequest(game_id=table.id), method=get, use_get=use_get).game == game
            )
        updates = client.execute_server_stream(request=WatchGameRequest(game_id=table.id), method=watch)
        assert [update.game for update in updates] == [game]
        with pytest.raises(ConnectError, match="no such game"):
            client.execute_unary(request=GetGameRequest(game_id="0" * 12), method=get)
