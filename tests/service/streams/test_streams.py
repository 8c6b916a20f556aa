import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from queue import SimpleQueue

import pytest

from president.v1.game_pb2 import END_REASON_DELETED
from president.v1.game_service_pb2 import MoveStatus, PlayGameRequest, PlayGameResponse, WatchGameResponse
from president_client._view import apply_event
from tests.support.api import (
    TIMEOUT,
    Rest,
    bearer,
    error_from_status,
    frames,
    refusal,
    updates_of,
)
from tests.support.processes import wait_until
from tests.support.tables import BOT, OPEN, PASS, SHORT_HANDS, Table, people, play


def events_in(updates):
    return [event for update in updates for event in update.events]


def kinds(update):
    return [event.WhichOneof("payload") for event in update.events]


def test_a_stream_starts_with_the_view_and_then_sends_a_message_per_commit(any_api):
    table = Table(any_api, *SHORT_HANDS)
    with table.watch(2) as updates:
        first = next(updates)
        assert (first.game, list(first.events)) == (table.view(2), [])
        table.move(1, play("3C"))
        table.move(2, PASS)
        assert kinds(next(updates)) == ["cards_played", "turn_started"]
        assert kinds(last := next(updates)) == ["passed", "turn_started"]
        assert not last.HasField("game")


def test_a_stream_cut_after_any_event_resumes_with_no_gap_or_repeat(any_api):
    table = Table(any_api, *SHORT_HANDS)
    table.finish()
    log = table.events(1)
    assert [event.sequence for event in log] == list(range(1, len(log) + 1))
    for cut in range(len(log) + 1):
        with table.watch(1, after_sequence=cut) as updates:
            assert events_in(updates) == log[cut:]


def test_streams_cut_again_and_again_in_a_running_game_add_up_to_its_log(any_api):
    table = Table(any_api, players=[BOT] * 4, deal_count=2, bot_delay=timedelta(milliseconds=2))
    seen = []
    while not (seen and seen[-1].HasField("game_ended")):
        with table.watch(after_sequence=len(seen)) as updates:
            # Only the first few events are kept, as if the line had dropped in the middle of a commit.
            seen += next(updates).events[:7]
    assert seen == table.events()


def test_a_cursor_beyond_the_log_gets_the_view_with_reset(any_api):
    table = Table(any_api, *SHORT_HANDS)
    with table.watch(1, after_sequence=500) as updates:
        first = next(updates)
        assert first.reset
        assert first.game == table.view(1)
        table.move(1, play("3C"))
        assert next(updates).events[0].sequence == first.game.sequence + 1


def test_a_stream_follows_its_player_when_the_numbers_close_up(any_api):
    table = Table(any_api, players=[OPEN, *people(3)])
    with table.watch(2, include_game=True) as updates:
        assert next(updates).game.you.player == 2
        table.call("StartGame", table.host)
        started = next(updates)
    (dealt,) = (event.deal_started for event in started.events if event.HasField("deal_started"))
    assert started.game.you.player == 1
    assert dealt.hand == table.view(2).you.hand


@pytest.mark.parametrize("ending", ["LeaveGame", "SeatBot", "IssueCredential"])
def test_a_stream_ends_with_its_token(any_api, ending):
    table = Table(any_api, *SHORT_HANDS)
    with table.watch(2) as updates:
        next(updates)
        table.call(ending, 2) if ending == "LeaveGame" else table.call(ending, table.host, player=2)
        assert refusal(next, updates).reason == "BAD_CREDENTIAL"


@pytest.mark.parametrize("include_game", [False, True])
def test_a_stream_ends_with_its_deleted_game_however_new_it_is(any_api, include_game):
    table = Table(any_api, *SHORT_HANDS)
    with table.watch(1, include_game=include_game) as updates:
        before = next(updates).game
        table.call("DeleteGame")
        (last,) = updates
    assert (kinds(last), last.HasField("game")) == (["game_ended"], include_game)
    if include_game:
        assert apply_event(before, last.events[0])
        assert last.game == before
        assert last.game.end_reason == END_REASON_DELETED


def test_an_idle_stream_sends_heartbeats(start_server):
    with closing(Rest(start_server("--heartbeat", "50ms"))) as rest:
        table = Table(rest, *SHORT_HANDS)
        with rest.http.stream("GET", f"/v1/games/{table.id}:watch") as response:
            stream = frames(response)
            next(stream)
            for beat in (next(stream), next(stream)):
                assert (beat["event"], "id" in beat, json.loads(beat["data"])["heartbeat"]) == (
                    "heartbeat",
                    False,
                    True,
                )


def test_sse_ids_are_cursors_and_last_event_id_overrides_the_query(rest):
    table = Table(rest, *SHORT_HANDS)
    end = table.finish().sequence
    response = rest.http.get(f"/v1/games/{table.id}:watch?after_sequence=0", headers={"Last-Event-ID": str(end - 2)})
    (frame,) = frames(response)
    assert response.headers["x-accel-buffering"] == "no"
    assert (frame["id"], "event" in frame) == (f"{end}-{table.call('GetGame').commit_id}", False)
    assert [event["sequence"] for event in json.loads(frame["data"])["events"]] == [end - 1, end]


def test_a_browser_at_the_end_of_a_finished_game_is_told_to_stop(rest):
    table = Table(rest, *SHORT_HANDS)
    headers = {"Last-Event-ID": str(table.finish().sequence)}
    assert rest.http.get(f"/v1/games/{table.id}:watch?include_game=true", headers=headers).status_code == 204


def test_streams_and_long_polls_close_when_their_clients_go(start_server):
    with closing(Rest(start_server())) as rest:
        table = Table(rest, *SHORT_HANDS)
        with table.watch() as updates:
            next(updates)
            assert "president_open_streams 1.0" in rest.http.get("/metrics").text
        with pytest.raises(Exception, match="timed out"):
            rest.http.get(f"/v1/games/{table.id}/events?after_sequence={table.view().sequence}&wait=60s", timeout=0.2)
        wait_until(lambda: "president_open_streams 0.0" in rest.http.get("/metrics").text, timeout=30)


def test_pages_of_events_add_up_to_the_log(api):
    table = Table(api, *SHORT_HANDS)
    table.finish()
    pages = [table.call("ListEvents", 1, page_size=3)]
    while pages[-1].has_more:
        pages.append(table.call("ListEvents", 1, page_size=3, after_sequence=pages[-1].events[-1].sequence))
    assert events_in(pages) == table.events(1)
    assert {len(page.events) for page in pages[:-1]} == {3}
    assert refusal(table.call, "ListEvents", after_sequence=500).reason == "CURSOR_EXPIRED"


def test_a_long_poll_returns_the_next_commit_or_else_nothing(api):
    table = Table(api, *SHORT_HANDS)
    now = table.view().sequence
    assert not table.call("ListEvents", after_sequence=now, wait=timedelta(milliseconds=20)).events
    with ThreadPoolExecutor(1) as pool:
        poll = pool.submit(table.call, "ListEvents", after_sequence=now, wait=timedelta(seconds=50))
        with pytest.raises(TimeoutError):
            poll.result(timeout=0.2)
        table.move(1, play("3C"))
        assert kinds(poll.result()) == ["cards_played", "turn_started"]


@contextmanager
def playing(rpc, token, **first):
    outbox = SimpleQueue()
    outbox.put(PlayGameRequest(**first))
    stream = rpc.games.PlayGame(iter(outbox.get, None), metadata=bearer(token), timeout=TIMEOUT)
    yield updates_of(stream), lambda **request: outbox.put(PlayGameRequest(**request))
    outbox.put(None)
    stream.cancel()


def test_play_game_answers_refused_and_repeated_moves_and_stays_open(rpc):
    table = Table(rpc, *SHORT_HANDS)
    with playing(rpc, table.tokens[1], watch={"game_id": table.id}) as (updates, send):
        next(updates)
        send(move={"turn_number": 1, "move": PASS})
        answer = next(updates).move_status
        assert (answer.turn_number, error_from_status(answer.status).reason) == (1, "LEADER_MUST_PLAY")
        send(watch={"game_id": table.id})
        assert error_from_status(next(updates).move_status.status).reason == "MALFORMED_REQUEST"
        send(move={"turn_number": 1, "move": play("3C")})
        assert kinds(next(updates)) == ["cards_played", "turn_started"]
        send(move={"turn_number": 1, "move": play("3C")})
        answer = next(updates).move_status
        assert (answer.turn_number, answer.HasField("status"), answer.status.code) == (1, True, 0)


@pytest.mark.parametrize("include_game", [False, True])
def test_a_stream_can_ask_for_an_answer_to_every_move_even_the_last(rpc, include_game):
    table = Table(rpc, "3C 4C", "5C", "6C")
    watch = {"game_id": table.id, "confirm_moves": True, "include_game": include_game}
    with playing(rpc, table.tokens[1], watch=watch) as (updates, send):
        next(updates)
        send(move={"turn_number": 1, "move": play("3C")})
        assert kinds(next(updates)) == ["cards_played", "turn_started"]
        assert next(updates).move_status == MoveStatus(turn_number=1, status={})
    table.move(2, play("5C"))
    with playing(rpc, table.tokens[3], watch=watch) as (updates, send):
        next(updates)
        send(move={"turn_number": 3, "move": play("6C")})
        last, answer = updates
        assert (kinds(last)[-1], answer.move_status) == ("game_ended", MoveStatus(turn_number=3, status={}))


def test_play_game_is_for_players_and_starts_with_watch(rpc):
    table = Table(rpc, *SHORT_HANDS)
    with playing(rpc, table.created.credentials[0].watch_token, watch={"game_id": table.id}) as (updates, _):
        assert refusal(next, updates).reason == "NOT_ALLOWED"
    with playing(rpc, table.tokens[1], move={"turn_number": 1, "move": play("3C")}) as (updates, _):
        assert refusal(next, updates).reason == "MALFORMED_REQUEST"


def test_a_watch_response_is_a_play_response_on_the_wire():
    def layout(message):
        return {(field.number, field.name, field.type, field.message_type) for field in message.DESCRIPTOR.fields}

    assert layout(WatchGameResponse) < layout(PlayGameResponse)
