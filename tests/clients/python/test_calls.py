"""The SDK's calls: what is retried, and what is raised."""

from datetime import timedelta

import grpc
import pytest
from google.rpc.code_pb2 import Code
from google.rpc.status_pb2 import Status

import president_client
from president.v1.game_service_pb2 import CreateGameRequest
from president_client import (
    Client,
    Conflict,
    InvalidRequest,
    NotAllowed,
    NotFound,
    PresidentError,
    Unavailable,
)
from tests.support.api import METHOD
from tests.support.ports import free_port
from tests.support.proxy import Proxy
from tests.support.tables import PASS, SHORT_HANDS, Table, people, request_id


def test_a_refusal_has_a_type_and_the_servers_reason_and_is_not_retried(server, rest):
    table = Table(rest, *SHORT_HANDS)
    with Client(server.grpc_address, table.tokens[1], on_retry=lambda *_: pytest.fail("retried")) as client:
        for kind, reason, call in [
            (InvalidRequest, "UNKNOWN_PRESET", lambda: client.with_options(token="").create_game(preset="poker")),
            (InvalidRequest, "TOO_LARGE", lambda: client.join_game(name="x" * 300_000)),
            (NotFound, "GAME_NOT_FOUND", lambda: client.get_game(game_id="nope")),
            (NotFound, "GAME_NOT_FOUND", lambda: list(client.session("nope"))),
            (NotAllowed, "NOT_ALLOWED", lambda: client.end_game(game_id=table.id)),
            (NotAllowed, "BAD_CREDENTIAL", lambda: list(client.session(table.id, "forged"))),
            (Conflict, "LEADER_MUST_PLAY", lambda: client.make_move(game_id=table.id, turn_number=1, move=PASS)),
            (Conflict, "STALE_TURN", lambda: client.make_move(game_id=table.id, turn_number=9, move=PASS)),
        ]:
            with pytest.raises(kind, match=f"^{reason}: .") as raised:
                call()
            assert raised.value.reason == reason


def test_a_call_whose_replies_are_lost_takes_effect_once(server):
    label, retries = request_id(), []
    request = CreateGameRequest(players=people(3), labels={"test": label})
    with Proxy(server.grpc_port) as proxy, Client(proxy.address, on_retry=lambda _, n: retries.append(n)) as client:
        client.list_presets()
        proxy.replies_to_lose[label.encode()] = 2
        created = client.send(request)
        assert [game.game_id for game in client.list_games(label=f"test={label}").games] == [created.game.game_id]
    assert retries[:2] == [1, 2]
    assert not request.request_id, "the caller's request is left as it was, so sending it again makes another game"


def test_patience_runs_out_when_nobody_answers():
    retries = []
    client = Client(f"127.0.0.1:{free_port()}", patience=0.5, on_retry=lambda error, _: retries.append(error))
    with client, pytest.raises(Unavailable) as raised:
        client.list_presets()
    assert {error.reason for error in (*retries, raised.value)} == {"UNAVAILABLE"}
    assert retries


def test_the_wait_that_the_server_asks_for_is_kept(start_server, monkeypatch):
    server = start_server("--public", "--create-rate", "1")
    with Client(server.grpc_address) as client:

        def stop(seconds):
            raise InterruptedError(seconds)

        asked = []
        hopeful = client.with_options(on_retry=lambda error, _: asked.append(error))
        with monkeypatch.context() as patch, pytest.raises(InterruptedError) as waited:  # noqa: PT012
            patch.setattr("time.sleep", stop)
            while True:
                hopeful.create_game(players=people(3))
    assert asked[0].reason == "RATE_LIMITED"
    assert waited.value.args[0] > asked[0].retry_after > 0


def test_a_long_poll_outlasts_the_timeout(server, rest):
    game = Table(rest, *SHORT_HANDS).view()
    with Client(server.grpc_address, timeout=2, patience=0) as client:
        page = client.list_events(game_id=game.game_id, after_sequence=game.sequence, wait=timedelta(seconds=3))
    assert not page.events


@pytest.mark.parametrize("mistake", ["the HTTP port", "TLS"])
def test_a_wrong_kind_of_port_is_named_and_not_retried(server, mistake):
    port, tls = (server.grpc_port, grpc.ssl_channel_credentials()) if mistake == "TLS" else (server.http_port, None)
    client = Client(f"127.0.0.1:{port}", tls=tls, patience=2, on_retry=lambda error, _: pytest.fail(str(error)))
    with client:
        for attempt in client.list_presets, client.list_presets, lambda: list(client.session("any")):
            with pytest.raises(InvalidRequest, match=f"^WRONG_PROTOCOL: .*{mistake}"):
                attempt()


@pytest.mark.parametrize("address", ["http://localhost:8080", " HTTPS://games.example/", "grpc://localhost:50051"])
def test_a_url_is_not_an_address(address):
    with pytest.raises(ValueError, match="host:port"):
        Client(address)


def test_a_token_may_end_in_a_newline_but_must_be_ascii(server, rest):
    table = Table(rest, *SHORT_HANDS)
    with Client(server.grpc_address, table.tokens[1] + "\n") as client:
        assert client.get_game(game_id=table.id).game.you.player == 1
        with pytest.raises(ValueError, match="printable ASCII"):
            client.with_options(token="nyckel-å").list_presets()


def test_every_call_of_the_api_is_a_method():
    methods = {name.replace("_", "") for name in dir(Client)}
    assert {name.lower() for name, method in METHOD.items() if not method.server_streaming} <= methods


def test_every_public_name_has_a_docstring():
    for name in president_client.__all__:
        value = getattr(president_client, name)
        members = [getattr(value, each) for each in dir(value) if each[0] != "_"] if isinstance(value, type) else []
        assert all(each.__doc__ for each in [value, *members] if callable(each)), name


@pytest.mark.parametrize("code", ["UNAVAILABLE", "INTERNAL", "UNKNOWN"])
def test_a_cut_connection_is_the_same_error_whichever_code_grpc_gives_it(code):
    error = PresidentError.from_status(Status(code=Code.Value(code), message="Socket closed"))
    assert (type(error), error.code, error.reason) == (Unavailable, "UNAVAILABLE", "UNAVAILABLE")
