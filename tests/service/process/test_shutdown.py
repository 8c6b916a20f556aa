"""SIGTERM: readiness fails, streams end, and calls in flight finish."""

import signal
import threading
from itertools import chain

from google.protobuf import json_format
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from president.v1.game_service_pb2 import ListEventsRequest, MakeMoveRequest, MakeMoveResponse
from tests.support.api import bearer, error_of, updates_of
from tests.support.family import descendants, living
from tests.support.processes import wait_until
from tests.support.replicas import Replica, retried, watchers_of


def test_streams_are_told_to_reconnect_and_long_polls_are_answered(start):
    server = start(Replica)
    table = server.create()
    watchers = watchers_of(server, table)
    game = server.play(table, 1)
    poll = ListEventsRequest(game_id=table.id, after_sequence=game.sequence, wait={"seconds": 60})
    polling = server.rpc.games.ListEvents.future(poll)
    wait_until(lambda: server.metric("president_open_streams") == 4)
    family = descendants(server.pid)

    server.process.send_signal(signal.SIGINT)
    for watcher in watchers:
        ending = watcher.ending()
        assert (ending.code, ending.reason, bool(ending.retry_after)) == ("UNAVAILABLE", "SHUTTING_DOWN", True)
    assert not polling.result().events
    assert server.process.wait(60) == 0
    wait_until(lambda: living().isdisjoint(family))
    server.start()
    assert retried(lambda: server.view(table)).sequence == game.sequence


def test_calls_in_flight_finish(replica):
    by_grpc, by_rest = (replica.next_move(replica.create()) for _ in range(2))
    body = json_format.MessageToJson(MakeMoveRequest(**by_rest[0])).encode()
    connection = replica.http()
    connection.putrequest("POST", f"/v1/games/{by_rest[0]['game_id']}:move")
    for header in [*bearer(by_rest[1]), ("content-length", len(body))]:
        connection.putheader(*header)
    connection.endheaders(body[:10])

    def rest_of_request():
        """gRPC takes up a call as soon as its headers come."""
        wait_until(lambda: error_of(lambda: replica.get("/healthz")))
        connection.send(body[10:])
        yield MakeMoveRequest(**by_grpc[0]).SerializeToString()

    make_move = replica.rpc.channel.stream_unary("/president.v1.GameService/MakeMove")
    moving = make_move.future(rest_of_request(), metadata=bearer(by_grpc[1]))
    # Its answer shows that the server has read all that went before it.
    replica.health()
    replica.process.terminate()

    assert MakeMoveResponse.FromString(moving.result(60)).game.turn.number == 2
    assert connection.getresponse().status == 200
    assert replica.process.wait(60) == 0


def test_during_the_drain_delay_readiness_fails_but_games_go_on(start, store):
    replica = start(Replica, "--redis-url", store.url, "--drain-delay", "1h")
    table = replica.create()
    replica.process.terminate()
    wait_until(lambda: replica.health() == (503, "NOT_SERVING"))
    watchers = watchers_of(replica, table)
    game = replica.play(table, 2)
    for watcher in watchers:
        watcher.wait_for(game.sequence)


def test_shutdown_does_not_wait_for_a_redis_that_is_down(store, replica):
    watchers = watchers_of(replica, replica.create())
    store.kill()
    wait_until(lambda: replica.health()[0] == 503)
    assert replica.stop() == 0
    assert [watcher.ending().reason for watcher in watchers] == ["SHUTTING_DOWN"] * 3


def test_health_watches_and_reflection_streams_are_counted_and_end_at_shutdown(replica):
    done = threading.Event()
    health = HealthStub(replica.rpc.channel).Watch(HealthCheckRequest(), timeout=60)
    questions = chain([ServerReflectionRequest(list_services="")], iter(done.wait, True))
    reflection = ServerReflectionStub(replica.rpc.channel).ServerReflectionInfo(questions, timeout=60)
    try:
        assert next(health).status == HealthCheckResponse.SERVING
        assert next(reflection).list_services_response.service
        assert replica.metric("president_open_streams") == 2
        replica.process.terminate()
        assert next(health).status == HealthCheckResponse.NOT_SERVING
        assert error_of(next, updates_of(health)).reason == "SHUTTING_DOWN"
        assert list(reflection) == []
    finally:
        done.set()
