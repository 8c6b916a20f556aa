"""Behind the proxy, a stream's status arrives while its client's sending side is still open."""

import grpc
from google.rpc.status_pb2 import Status

from president.v1 import game_service_pb2 as pb
from tests.support.api import bearer, error_from_status
from tests.support.processes import wait_until
from tests.system.deploy.manifests import KEY, run
from tests.system.deploy.streams import ending, play_game, playing


def holder_of_the_stream(topology):
    def only_holder():
        holders = [each for each in topology.replicas if each.metric("president_open_streams")]
        return len(holders) == 1 and holders[0]

    return wait_until(only_holder)


def reason_of(stream):
    details = dict(stream.trailing_metadata())["grpc-status-details-bin"]
    return error_from_status(Status.FromString(details)).reason


def test_a_stream_answers_moves_and_ends_with_its_game(service, created):
    with playing(service, created) as (stream, move):
        assert move().events[0].HasField("cards_played")
        service.EndGame(pb.EndGameRequest(game_id=created.game.game_id), metadata=bearer(KEY))
        assert ending(stream) is grpc.StatusCode.OK


def test_a_stream_that_is_refused_gets_its_reason(service):
    with play_game(service, KEY, game_id="0" * 12) as (stream, _):
        assert (ending(stream), reason_of(stream)) == (grpc.StatusCode.NOT_FOUND, "GAME_NOT_FOUND")


def test_grpcurl_finds_the_services(topology):
    """Reflection is a two-way stream too."""
    assert "president.v1.GameService" in run("grpcurl", "-plaintext", "-max-time", "20", topology.proxy.address, "list")


def test_a_stopping_replica_ends_its_stream_and_the_next_goes_to_the_other(topology, service, created):
    with playing(service, created) as (stream, _):
        assert holder_of_the_stream(topology).stop() == 0
        assert (ending(stream), reason_of(stream)) == (grpc.StatusCode.UNAVAILABLE, "SHUTTING_DOWN")
    with playing(service, created) as (_, move):
        assert move().events


def test_a_killed_replica_ends_its_stream_with_no_reason(topology, service, created):
    """Caddy resets a response that was broken off, and gRPC reports that reset as INTERNAL."""
    with playing(service, created) as (stream, _):
        holder_of_the_stream(topology).kill()
        assert (ending(stream), stream.trailing_metadata()) == (grpc.StatusCode.INTERNAL, ())
