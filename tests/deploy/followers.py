"""Clients that follow a game to its end, and resume when their stream breaks."""

import json

import grpc

from president.v1.game_service_pb2 import WatchGameRequest
from tests.support.processes import wait_until


def follow_over_grpc(service, game_id, token, sequences):
    """Fills `sequences`, and returns how many streams it took."""
    streams = 0

    def reaches_the_end():
        nonlocal streams
        streams += 1
        request = WatchGameRequest(game_id=game_id, after_sequence=len(sequences))
        try:
            for update in service.WatchGame(request, metadata=[("authorization", f"Bearer {token}")], timeout=120):
                sequences.extend(event.sequence for event in update.events)
        except grpc.RpcError as error:
            if error.code() is not grpc.StatusCode.UNAVAILABLE:
                raise
            return False
        return True

    wait_until(reaches_the_end, timeout=120, interval=0.1)
    return streams


def follow_over_sse(http, game_id, watch_token, sequences):
    """The same, as a browser does it: any status but 200 ends it for good."""
    streams, last_event_id = 0, "0"

    def is_told_to_stop():
        nonlocal streams, last_event_id
        url = f"/v1/games/{game_id}:watch?watch_token={watch_token}"
        with http.stream("GET", url, headers={"last-event-id": last_event_id}) as response:
            if response.status_code == 204:
                return True
            assert response.status_code == 200
            streams += 1
            for line in response.iter_lines():
                field, _, value = line.partition(": ")
                if field == "id":
                    last_event_id = value
                elif field == "data":
                    sequences.extend(event["sequence"] for event in json.loads(value).get("events", ()))
        return False

    wait_until(is_told_to_stop, timeout=120, interval=0.1)
    return streams
