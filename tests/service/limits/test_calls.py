"""Overload is answered, counted, and charged to whoever causes it."""

import asyncio
import json
from collections import Counter

import grpc
from google.rpc.status_pb2 import Status

from president.v1.game_service_pb2 import GetGameRequest
from president.v1.game_service_pb2_grpc import GameServiceStub
from president_service import limits
from tests.service.limits.public import GREEDY, KEY, MODEST, times_met
from tests.support.api import Rest, bearer, error_from_json, error_from_status, forwarded_for
from tests.support.processes import wait_until
from tests.support.tables import SHORT_HANDS, Table


def flood(server, table, count, metadata):
    """The reasons that so many calls at once were refused for, with None for success."""

    async def get(stub):
        try:
            await stub.GetGame(GetGameRequest(game_id=table.id), metadata=metadata, timeout=120)
        except grpc.aio.AioRpcError as failure:
            error = error_from_status(Status.FromString(failure.trailing_metadata()["grpc-status-details-bin"]))
            assert error.retry_after or error.reason == "BAD_CREDENTIAL"
            return error.reason
        return None

    async def run():
        async with grpc.aio.insecure_channel(server.grpc_address) as channel:
            stub = GameServiceStub(channel)
            return Counter(await asyncio.gather(*(get(stub) for _ in range(count))))

    return asyncio.run(run())


def test_thousands_of_grpc_calls_at_once_are_each_answered_and_counted(public, client):
    server = public()
    table = Table(client(server), *SHORT_HANDS)
    server.cap(more_mib=400, more_cpu_seconds=30)
    answers = flood(server, table, 4000, forwarded_for(GREEDY))
    assert answers.keys() <= {None, "RATE_LIMITED"}
    assert server.metric("president_calls_total", method="GetGame") == 4000
    assert times_met(server, "address_calls") == answers["RATE_LIMITED"]


def test_a_request_that_needs_a_key_is_not_parsed_without_one(start_server, client):
    rest = client(start_server("--api-key", KEY), kind=Rest)
    reasons = [
        error_from_json(rest.http.post("/v1/games", content="not JSON", headers=bearer(token)).json()).reason
        for token in ("", KEY)
    ]
    assert reasons == ["BAD_CREDENTIAL", "MALFORMED_REQUEST"]


def test_an_address_that_floods_the_server_with_large_requests_is_refused_alone(public, client):
    server = public()
    greedy = client(server, GREEDY)
    request = GetGameRequest(game_id="0" * (limits.REQUEST_BYTES - 100))
    calls = [greedy.games.GetGame.future(request, metadata=greedy.origin) for _ in range(400)]
    wait_until(lambda: times_met(server, "address_calls"))
    assert Table(client(server, MODEST), *SHORT_HANDS).finish().results
    for call in calls:
        call.cancel()


def test_refusals_cannot_flood_the_log(public, client):
    server = public("--lookup-rate", "0")
    table = Table(client(server), *SHORT_HANDS)
    assert flood(server, table, 600, bearer("wrong")) == {"BAD_CREDENTIAL": 600}
    lines = [json.loads(line) for line in server.output().splitlines() if "call_refused" in line]
    assert 0 < len(lines) <= 100 * (len({line["timestamp"][:19] for line in lines}) + 1)
