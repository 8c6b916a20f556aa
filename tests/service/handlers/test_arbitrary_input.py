"""Whatever is sent, the answer is a result or a named refusal, and never the server's own failure."""

import json
from random import Random

import grpc
import pytest
from google.protobuf.json_format import MessageToDict

from president_engine import Refusal, card, card_name
from president_service.transports import json_output
from tests.service.handlers.messages import arbitrary_json, arbitrary_message, mutated
from tests.support.api import METHOD, TIMEOUT, bearer, error_from_rpc
from tests.support.tables import OPEN, SHORT_HANDS, Table, people

ROUNDS = 60
each_method = pytest.mark.parametrize("method", METHOD.values(), ids=METHOD)


@pytest.fixture(scope="module", autouse=True)
def no_failure_is_logged(server):
    start = len(server.output())
    yield
    assert '"level": "error"' not in server.output()[start:]


def requests_for(method, rest, rng):
    """Arbitrary requests that mostly name a real game and hold a real token, so that they get past the first checks."""
    finished = Table(rest, "3C", "4C", "5C")
    finished.finish()
    tables = [Table(rest, *SHORT_HANDS), Table(rest, players=[*people(2), OPEN, OPEN]), finished]
    for _ in range(ROUNDS):
        table, request = rng.choice(tables), arbitrary_message(method.request_type, rng)
        for field, value in {"game_id": table.id, "invite_code": table.created.invite_code, "turn_number": 1}.items():
            if hasattr(request, field) and rng.random() < 0.9:
                setattr(request, field, value)
        if hasattr(request, "wait") and request.wait.seconds > 0:
            request.wait.seconds = 0
        yield table, request, rng.choice(["", table.host, table.tokens[1], table.tokens[1], table.tokens[2]])


@each_method
def test_arbitrary_messages_and_bytes_over_grpc(rest, rpc, method):
    rng, path = Random(method.name), f"/{method.service}/{method.name}"
    for table, request, token in requests_for(method, rest, rng):
        encoded = request.SerializeToString()
        opening = (
            [method.request_type(watch={"game_id": table.id}).SerializeToString()] if method.client_streaming else []
        )
        for data in (encoded, mutated(encoded, rng), rng.randbytes(rng.randrange(20))):
            call = rpc.channel.stream_stream(path)(iter([*opening, data]), metadata=bearer(token), timeout=TIMEOUT)
            try:
                call.initial_metadata() if method.name == "WatchGame" else next(call, None)
            except grpc.RpcError as error:
                assert error_from_rpc(error).code not in ("INTERNAL", "DATA_LOSS", "UNAVAILABLE"), data  # noqa: PT017
            call.cancel()


@pytest.mark.parametrize("name", [name for name, method in METHOD.items() if method.verb == "POST"])
def test_arbitrary_json_and_bytes_over_rest(rest, name):
    rng, method = Random(name), METHOD[name]
    for table, _, token in requests_for(method, rest, rng):
        body = arbitrary_json(method.request_type, rng)
        body = rng.choice([body, body, mutated(body, rng), rng.randbytes(8)])
        response = rest.http.post(method.route.format(game_id=table.id), headers=bearer(token), content=body)
        assert response.status_code < 500, body


def test_arbitrary_text_is_a_card_or_is_refused():
    rng, read = Random(1), 0
    for _ in range(20_000):
        text = "".join(rng.choices([*"0123TJQKAchds♥♤ \0\ud800ßİ🃏", "10", "joker"], k=rng.randrange(4)))
        try:
            read += card(card_name(card(text))) == card(text)
        except Refusal as refused:
            assert refused.reason == "UNKNOWN_CARD"  # noqa: PT017
    assert read > 100


@each_method
def test_our_json_printer_agrees_with_protobufs(method):
    rng = Random(method.name)
    for _ in range(ROUNDS):
        response = arbitrary_message(method.response_type, rng, valid=True)
        expected = MessageToDict(response, always_print_fields_with_no_presence=True)
        assert json.loads(json_output.to_json(response)) == expected
