"""Streams that stay open after the end, for a results screen."""

import time
from contextlib import closing

import pytest

from president.v1.game_pb2 import GAME_STATUS_ABORTED
from tests.support.api import Rest, refusal
from tests.support.tables import SHORT_HANDS, Table
from tests.support.wire import TRANSPORTS, over_rest

STAY_MS = 1000


def events_in(updates):
    return (event for update in updates for event in update.events)


@pytest.mark.parametrize("opens", ["before the end", "after the end", "from a cursor"])
@pytest.mark.parametrize("include_game", [False, True])
def test_it_carries_presence_signals_and_the_rematchs_id(any_api, opens, include_game):
    table = Table(any_api, *SHORT_HANDS, rematch="REMATCH_BY_CONSENT")
    asked = {"stay_after_end": True, "include_signals": True, "include_game": include_game}
    if opens != "before the end":
        sequence = table.call("EndGame", table.host).game.sequence
        asked |= {"after_sequence": sequence} if opens == "from a cursor" else {}
    with table.watch(1, **asked) as updates:
        assert any(update.presence.connected == [1] for update in updates)
        if opens == "before the end":
            table.call("EndGame", table.host)
            assert any(event.HasField("game_ended") for event in events_in(updates))
        with table.watch(2, **asked) as others:
            next(others)
            assert any(update.presence.connected == [1, 2] for update in updates)
        table.call("SendSignal", 2, kind="chat", text="Well played")
        assert any(update.signal.text == "Well played" for update in updates)
        offered = table.call("Rematch", 2).game.game_id
        assert next(events_in(updates)).rematch_created.next_game_id == offered
        table.call("LeaveGame", 2)
        withdrawn = next(events_in(updates))
        assert (withdrawn.WhichOneof("payload"), withdrawn.rematch_created.next_game_id) == ("rematch_created", "")


@pytest.fixture(scope="module")
def impatient(serving):
    with serving("--heartbeat", "100ms", waits={"stay_after_end_ms": STAY_MS}) as server, closing(Rest(server)) as rest:
        yield rest


def test_it_ends_when_the_time_is_up_on_every_transport(impatient):
    table = Table(impatient, *SHORT_HANDS)
    started = time.monotonic()
    table.call("EndGame", table.host)
    for transport in (*TRANSPORTS, over_rest):
        first, *_ = transport(impatient.http, "WatchGame", {"gameId": table.id, "stayAfterEnd": True})
        assert first["game"]["status"] == "GAME_STATUS_ABORTED"
        assert time.monotonic() - started >= 0.99 * STAY_MS / 1000


def test_deleting_the_game_ends_it(impatient):
    table = Table(impatient, *SHORT_HANDS)
    with table.watch(1, stay_after_end=True) as updates:
        next(updates)
        table.call("DeleteGame")
        assert [event.game_ended.status for event in events_in(updates)] == [GAME_STATUS_ABORTED]


def test_a_revoked_token_ends_it(rpc):
    table = Table(rpc, *SHORT_HANDS)
    table.call("EndGame", table.host)
    with table.watch(1, stay_after_end=True) as updates:
        next(updates)
        table.call("IssueCredential", 1, revoke_old=True)
        assert refusal(list, updates).reason == "BAD_CREDENTIAL"
