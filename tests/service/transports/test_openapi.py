"""The OpenAPI document is current, valid, and true of the server."""

import json
import re
from contextlib import closing

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from openapi_spec_validator import OpenAPIV31SpecValidator
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)
from websockets.sync.client import connect

from president.v1.game_pb2 import GameStatus
from president_service.transports.methods import METHODS
from tests.support.api import Rest, bearer
from tests.support.identity import KEY
from tests.support.tables import OPEN, Table, people, request_id
from tools.describe import ROOT, descriptions

DOCUMENT = json.loads((ROOT / "service/president_service/web/openapi.json").read_text(encoding="utf-8"))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
REST_METHODS = [method for method in METHODS if method.route]
HOST_CALLS = {"JoinGame", "SeatBot", "StartGame", "EndGame", "ExportGame"}
KEY_CALLS = {
    "ListPresets",
    "CreateGame",
    "QuickJoin",
    "ListOpenGames",
    "GetInvite",
    "ListGames",
    "DeleteGame",
    "ReadFeed",
    "ForgetPlayer",
    "SetBanned",
}


@pytest.fixture(scope="module")
def rest(app_server):
    with closing(Rest(app_server)) as client:
        yield client


@pytest.fixture(scope="module")
def api(app_server, rest):
    # With its enums closed, requests use the listed values, and a response may hold no other.
    document = json.loads(rest.http.get("/openapi.json").text.replace('"x-extensible-enum"', '"enum"'))
    # Made-up credentials would stop nearly every call at 401.
    config = schemathesis.Config.from_dict(
        {"base-url": app_server.http_url, "generation": {"with-security-parameters": False}}
    )
    return schemathesis.openapi.from_dict(document, config=config)


def test_the_derived_files_are_current():
    for path, text in descriptions().items():
        assert path.read_text(encoding="utf-8") == text, "run `make generate`"


def test_the_document_is_valid_openapi():
    OpenAPIV31SpecValidator(DOCUMENT).validate()


def test_the_document_has_every_route_and_no_other():
    described = {(verb.upper(), path) for path, verbs in DOCUMENT["paths"].items() for verb in verbs}
    in_json = {"game_id": "{gameId}", "invite_code": "{inviteCode}"}
    assert described == {(method.verb, method.route.format_map(in_json)) for method in REST_METHODS} | {
        ("GET", "/v1/games/{gameId}:play")
    }


def test_the_websockets_messages_match_the_document(app_server, rest):
    def check(message, schema):
        Draft202012Validator(schema | {"components": DOCUMENT["components"]}).validate(message)

    socket = DOCUMENT["paths"]["/v1/games/{gameId}:play"]["get"]
    table, received = Table(rest, "3C", "4C", "5C", key=KEY), []
    with connect(f"ws{app_server.http_url.removeprefix('http')}/v1/games/{table.id}:play", proxy=None) as opened:
        for message in (
            {"token": table.tokens[1], "watch": {"includeSignals": True}},
            {"move": {"turnNumber": 9, "move": {"action": "MOVE_ACTION_PASS"}}},
        ):
            check(message, socket["x-client-messages"])
            opened.send(json.dumps(message))
        while not any("moveStatus" in each for each in received):
            received.append(json.loads(opened.recv(timeout=20)))
        table.finish()
        received += map(json.loads, opened)
    for message in received:
        check(message, socket["responses"]["101"]["content"]["application/json"]["schema"])
    assert {"game", "moveStatus", "end"} <= {field for message in received for field in message}


def test_no_schema_has_the_name_of_anothers_constructor_in_go():
    names = DOCUMENT["components"]["schemas"].keys()
    assert not names & {f"New{name}" for name in names}


def test_an_enum_lists_its_values_but_admits_new_ones():
    status = DOCUMENT["components"]["schemas"]["GameStatus"]
    assert status["type"] == "string"
    assert status["x-extensible-enum"] == status["examples"] == GameStatus.keys()
    assert '"enum"' not in json.dumps(DOCUMENT)


def game_for(rest, provider, name):
    """The path parameters of a game in which this call can succeed, and the caller who may make it."""
    user = provider.token(request_id())
    if name in ("JoinGame", "SeatBot", "StartGame"):
        table = Table(rest, key=user, players=[*people(3), OPEN])
    else:
        table = Table(rest, "3C 3S", "5D 9C", "7H QS", key=user)
    if name in ("Rematch", "WatchGame", "ListEvents", "ExportGame"):
        table.finish()
    path = {"inviteCode": table.created.invite_code} if name == "GetInvite" else {"gameId": table.id}
    return path, bearer(KEY if name in KEY_CALLS else table.host if name in HOST_CALLS else user)


def good_body(operation):
    """The document's own example, but for a move, which has to fit the cards."""
    definition = operation.definition.raw
    if definition["operationId"] == "MakeMove":
        return {"turnNumber": 1, "move": {"action": "MOVE_ACTION_PLAY", "cards": ["3C"]}}
    return definition["requestBody"]["content"]["application/json"].get("example", {})


@pytest.mark.parametrize("method", REST_METHODS, ids=lambda method: method.name)
def test_a_call_that_succeeds_matches_the_document(api, rest, provider, method):
    path, caller = game_for(rest, provider, method.name)
    operation = api.find_operation_by_id(method.name)
    case = operation.Case(path_parameters=path, headers=caller)
    if method.verb == "POST":
        case.body, case.media_type = good_body(operation), "application/json"

    assert case.call_and_validate(checks=CHECKS).status_code == 200


@pytest.mark.parametrize("method", REST_METHODS, ids=lambda method: method.name)
def test_schemathesis_finds_no_server_error_or_mismatch(api, rest, provider, method):
    path, caller = game_for(rest, provider, method.name)
    operation = api.find_operation_by_id(method.name)
    statuses = set()

    @seed(1)
    @settings(max_examples=20, deadline=None, database=None, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode))
    def probe(case):
        if "{" in method.route:
            case.path_parameters = path
        if re.search(r"[0-9]s", str((case.query or {}).get("wait"))):
            case.query["wait"] = "0.001s"  # A long poll would spend the test's time.
        if str((case.query or {}).get("stayAfterEnd")).lower() in ("true", "1"):
            case.query["stayAfterEnd"] = "false"  # And so would a stream that stays open.
        bodies = [case.body]
        if isinstance(case.body, dict):
            # A request stops at its first fault, so each field is also tried alone in a body that is otherwise good.
            bodies += [good_body(operation) | {name: value} for name, value in case.body.items()]
        for body in bodies:
            case.body = body
            statuses.add(case.call_and_validate(headers=caller, checks=CHECKS).status_code)

    probe()
    assert statuses - {401, 403, 404}
