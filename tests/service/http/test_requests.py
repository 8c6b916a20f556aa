"""Ordinary HTTP that the API's description does not mention."""

import base64
import gzip
import json
import struct

import httpx
import pytest

from president.v1.game_service_pb2 import GetGameRequest, GetGameResponse
from president_service import limits
from president_service.transports.methods import METHODS
from president_service.transports.query import split_query
from tests.support.api import checked, frames, refusal
from tests.support.sockets import CREATE, HEALTH, answer, connect, refused
from tests.support.tables import SHORT_HANDS, Table, people
from tests.support.wire import TRANSPORTS

NEW_GAME = json.dumps({"players": people(3), "dealCount": 7}).encode()
ZIPPED = gzip.compress(NEW_GAME)


@pytest.fixture(scope="module")
def finished(rest):
    table = Table(rest, *SHORT_HANDS)
    table.finish()
    return table


@pytest.fixture(
    params=[None, *(each for each in TRANSPORTS if each.codec == "json")], ids=lambda each: str(each or "rest")
)
def create_zipped(request, http):
    def create(body):
        if request.param:
            return request.param.send(http, "CreateGame", body, {}, encoding="gzip")[0]
        return checked(http.post("/v1/games", content=body, headers={"Content-Encoding": "gzip"})).json()

    return create


def test_a_body_may_be_gzipped_up_to_the_size_limit(create_zipped):
    largest = NEW_GAME.ljust(limits.REQUEST_BYTES)
    assert create_zipped(gzip.compress(largest))["game"]["dealCount"] == 7
    assert refusal(create_zipped, gzip.compress(largest + b" ")).reason == "TOO_LARGE"
    assert refusal(create_zipped, gzip.compress(bytes(20_000_000))).reason == "TOO_LARGE"


@pytest.mark.parametrize("body", [NEW_GAME, ZIPPED[:-1], ZIPPED[:-8] + bytes(8), ZIPPED + b"x"], ids=range(4))
def test_damaged_gzip_is_named(create_zipped, body):
    error = refusal(create_zipped, body)
    assert (error.reason, "gzip" in error.message) == ("MALFORMED_REQUEST", True)


@pytest.mark.parametrize("path", ["/v1/games", "/president.v1.GameService/CreateGame"])
def test_an_unknown_encoding_is_named_with_the_one_to_use(http, path):
    response = http.post(path, content=NEW_GAME, headers={"Content-Type": "application/json", "Content-Encoding": "br"})
    assert response.is_error
    assert "'br'" in response.text
    assert "gzip" in response.text


def test_a_charset_given_as_the_encoding_does_no_harm(http):
    assert http.post("/v1/games", content=NEW_GAME, headers={"Content-Encoding": "UTF-8"}).status_code == 200


def test_grpc_web_text_may_come_in_padded_pieces_but_must_be_base64(http, finished):
    def call(body):
        headers = {"Content-Type": "application/grpc-web-text+proto"}
        response = http.post("/president.v1.GameService/GetGame", content=body, headers=headers)
        assert response.headers["Content-Type"] == headers["Content-Type"]
        return b"".join(base64.b64decode(response.text[at : at + 4]) for at in range(0, len(response.text), 4))

    message = GetGameRequest(game_id=finished.id).SerializeToString()
    received = call(base64.b64encode(struct.pack(">BI", 0, len(message))) + base64.b64encode(message))
    assert GetGameResponse(game=finished.view()).SerializeToString() in received
    assert b"base64" in call(b"not base 64")


@pytest.mark.parametrize(
    "query",
    [
        "lastEventId=3",
        "afterSequence=0&lastEventId=3&r=4417",
        "evs_buffer_size_limit=1&evs_preamble&evs_last_event_id=3",
    ],
)
def test_a_polyfill_resumes_from_its_query(http, finished, query):
    first = next(frames(http.get(f"/v1/games/{finished.id}:watch?{query}")))
    assert json.loads(first["data"])["events"][0]["sequence"] == 4


@pytest.mark.parametrize("options", [{"params": {"afterSequence": 3}}, {"json": {"afterSequence": 3}}])
def test_a_stream_may_be_opened_with_a_post_and_then_names_its_events(http, finished, options):
    path = f"/v1/games/{finished.id}:watch"
    expected = [frame | {"event": "message"} for frame in frames(http.get(path, params={"afterSequence": 3}))]
    assert list(frames(http.post(path, **options))) == expected != []


@pytest.mark.parametrize("query", ["_=1712", "t=1712", "nocache", "cacheBuster=x", "_dc=1", "0.4417", "lastEventId="])
def test_a_cache_buster_is_ignored(http, finished, query):
    assert http.get(f"/v1/presets?{query}").status_code == 200
    assert http.get(f"/v1/games/{finished.id}:watch?{query}").status_code == 200
    assert http.post(f"/v1/games?{query}", content=NEW_GAME).status_code == 200


def test_no_field_is_taken_for_a_cache_buster():
    names = {
        name
        for each in METHODS
        for field in each.descriptor.input_type.fields
        for name in (field.name, field.json_name)
    }
    assert [name for name in names if not split_query(name.encode()).fields] == []


@pytest.mark.parametrize(("query", "named"), [("_=1&afterSequnce=3", "afterSequnce"), ("_&" * 101, "100 parameters")])
def test_a_wrong_query_still_gets_its_error(http, finished, query, named):
    assert named in refusal(checked, http.get(f"/v1/games/{finished.id}:watch?{query}")).message


@pytest.mark.parametrize("path", ["/v1/presets", "/v1/games/000000000000", "/docs", "/", "/table/main.js"])
def test_head_is_get_without_the_body(http, path):
    head, get = http.head(path), http.get(path)
    assert (head.status_code, int(head.headers["Content-Length"])) == (get.status_code, get.num_bytes_downloaded)
    assert get.status_code == (404 if "games" in path else 200)


def test_docs_with_a_trailing_slash_leads_to_the_page(http):
    assert http.get("/docs/", follow_redirects=True).raise_for_status().url.path == "/docs"


def test_head_of_a_stream_ends_at_once(server, rest):
    with connect(
        server, b"HEAD /v1/games/%b:watch HTTP/1.1\r\n\r\n" % Table(rest, *SHORT_HANDS).id.encode()
    ) as connection:
        assert b"text/event-stream" in connection.recv(1 << 16)
        connection.sendall(HEALTH)
        assert answer(connection) == (200, b"ok\n")


def test_a_page_is_sent_whole_whatever_the_range_and_can_be_revalidated(http):
    whole = http.get("/openapi.json")
    ranged = http.get("/openapi.json", headers={"Range": "bytes=" + ",".join(f"{at}-{at}" for at in range(0, 198, 2))})
    assert (ranged.status_code, ranged.content) == (200, whole.content)
    assert http.get("/openapi.json", headers={"If-None-Match": whole.headers["ETag"]}).status_code == 304


def test_a_client_that_asks_first_is_spared_sending_too_large_a_body(server):
    with connect(
        server, CREATE + b"expect: 100-continue\r\ncontent-length: %d\r\n\r\n" % (limits.REQUEST_BYTES + 1)
    ) as asking:
        assert refused(asking) == (413, "TOO_LARGE")


def test_a_preflight_may_ask_for_head_or_a_private_network(start_server):
    server = start_server("--cors-origin=https://example.com")
    question = {"Access-Control-Request-Method": "HEAD", "Access-Control-Request-Private-Network": "true"}
    for origin, status in ("https://example.com", 200), ("https://example.org", 400):
        assert (
            httpx.options(f"{server.http_url}/v1/presets", headers=question | {"Origin": origin}).status_code == status
        )
