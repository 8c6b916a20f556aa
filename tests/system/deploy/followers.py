"""Clients that follow a game to its end, and resume when their stream breaks."""

import json
import time

from president_client import Client
from tests.support.api import frames


def follow_over_grpc(address, game_id, token, sequences):
    """Fills `sequences`, and returns how many streams it took."""
    retries = []
    with Client(address, token, on_retry=lambda error, _: retries.append(error), patience=120) as client:
        for update in client.session(game_id, after_sequence=0):
            sequences.extend(event.sequence for event in update.events)
    assert {error.code for error in retries} <= {"UNAVAILABLE"}
    return 1 + len(retries)


def follow_over_sse(http, game_id, watch_token, sequences):
    """The same, as a browser does it: any status but 200 ends it for good."""
    streams, last_event_id, deadline = 0, "0", time.monotonic() + 120
    url = f"/v1/games/{game_id}:watch?watch_token={watch_token}"
    while True:
        with http.stream("GET", url, headers={"last-event-id": last_event_id}) as response:
            if response.status_code == 204:
                return streams
            assert (response.status_code, time.monotonic() < deadline) == (200, True)
            streams += 1
            for frame in frames(response):
                last_event_id = frame.get("id", last_event_id)
                sequences.extend(event["sequence"] for event in json.loads(frame.get("data", "{}")).get("events", ()))
        time.sleep(0.1)
