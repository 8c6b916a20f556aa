"""Overload is answered, counted, and charged to whoever causes it."""

import asyncio
import json
from collections import Counter
from types import SimpleNamespace

import grpc
import pytest
from google.rpc.status_pb2 import Status

from president.v1.game_service_pb2 import GetGameRequest
from president.v1.game_service_pb2_grpc import GameServiceStub
from president_service import limits
from president_service.auth.caller import KEY_HOLDER, Caller
from president_service.auth.shares import Capacity
from president_service.errors import ApiError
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


@pytest.fixture
def share_of():
    capacity = Capacity(SimpleNamespace(max_streams=100, max_address_streams=100))

    async def share_of(caller):
        return capacity.share_of(caller)

    return lambda caller: asyncio.run(share_of(caller))


def calls_let_in(share, held):
    for count in range(limits.CALLS + 1):
        try:
            held.enter_context(share)
        except ApiError as error:
            return count, error.retry_after and error.reason
    return None


def test_each_address_may_have_half_of_the_calls_that_are_left(share_of, held):
    callers = [*(Caller(origin=address) for address in "abc"), KEY_HOLDER]
    assert [calls_let_in(share_of(caller), held) for caller in callers] == [
        (2000, "RATE_LIMITED"),
        (1000, "RATE_LIMITED"),
        (500, "RATE_LIMITED"),
        (500, "OVERLOADED"),
    ]
    held.close()
    assert calls_let_in(share_of(callers[0]), held) == (2000, "RATE_LIMITED")


def test_an_address_in_debt_waits_with_its_calls_but_not_with_its_moves(share_of):
    greedy, modest, key = map(share_of, (Caller(origin=GREEDY), Caller(origin=MODEST), KEY_HOLDER))
    for share in (greedy, key):
        share.charge(calls=1000 * limits.CALL_RATE)

    async def which_wait():
        turns = (
            greedy.pace(1),
            greedy.pace_move(limits.REQUEST_BYTES),
            greedy.pace_move(100),
            modest.pace(1),
            key.pace(1),
        )
        tasks = [asyncio.create_task(turn) for turn in turns]
        await asyncio.sleep(0.05)
        return [not task.done() for task in tasks]

    assert asyncio.run(which_wait()) == [True, True, False, False, False]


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
