"""A cursor that names its commit tells a game's history from one that Redis has lost."""

from types import SimpleNamespace

import pytest

from tests.support.api import frames, refusal
from tests.support.replicas import Replica
from tests.support.stores import Node, losing_writes
from tests.support.tables import SHORT_HANDS, Table, play


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    store = Node(tmp_path_factory.mktemp("redis")).start()
    replica = Replica(tmp_path_factory.mktemp("replica"), "--redis-url", store.url).start()
    yield store, replica
    replica.kill()
    store.kill()
    replica.check_and_close()


@pytest.fixture(params=["to the cursor", "past the cursor"])
def regrown(request, service):
    """A game whose first move was lost and made anew, with cursors from before that move and from after it."""
    store, replica = service
    table = Table(replica.rest, *SHORT_HANDS)
    kept = cursor_of(table)
    with losing_writes(store):
        table.move(1, play("3C"))
        lost = cursor_of(table)
    assert table.move(1, play("7H")).sequence == lost["after_sequence"]
    if request.param == "past the cursor":
        table.move(2, play("8H"))
    return SimpleNamespace(table=table, kept=kept, lost=lost, replica=replica)


def cursor_of(table):
    fetched = table.call("GetGame")
    return {"after_sequence": fetched.game.sequence, "after_commit_id": fetched.commit_id}


@pytest.mark.parametrize("transport", ["rpc", "rest", "websocket"])
def test_a_stream_is_reset_only_if_its_commit_was_lost(regrown, transport):
    table = regrown.table.via(getattr(regrown.replica, transport))
    now = table.call("GetGame")
    with table.watch(**regrown.lost) as updates:
        first = next(updates)
    assert (first.reset, first.game, first.commit_id, list(first.events)) == (True, now.game, now.commit_id, [])
    with table.watch(**regrown.kept) as updates:
        first = next(updates)
    missed = table.events(after=regrown.kept["after_sequence"])
    assert (first.reset, first.commit_id, list(first.events)) == (False, now.commit_id, missed)


@pytest.mark.parametrize("wait", [0, 60])
def test_list_events_refuses_a_lost_commit(regrown, wait):
    assert refusal(regrown.table.call, "ListEvents", wait={"seconds": wait}, **regrown.lost).reason == "CURSOR_EXPIRED"
    assert regrown.table.call("ListEvents", wait={"seconds": wait}, **regrown.kept).events


def test_an_event_source_is_reset_by_the_id_that_it_was_last_sent(service):
    store, replica = service
    table = Table(replica.rest, *SHORT_HANDS)

    def first_frame(**headers):
        with replica.rest.http.stream("GET", f"/v1/games/{table.id}:watch", headers=headers) as response:
            return next(frames(response))

    with losing_writes(store):
        table.move(1, play("3C"))
        lost = first_frame()["id"]
    table.move(1, play("7H"))
    kept = first_frame()["id"]
    table.move(2, play("8H"))
    assert '"reset":true' in first_frame(**{"last-event-id": lost})["data"]
    assert '"reset":true' not in first_frame(**{"last-event-id": kept})["data"]


def test_last_event_id_replaces_the_whole_cursor_of_the_query(rest):
    table = Table(rest, *SHORT_HANDS)
    opened_with = cursor_of(table)
    seen = table.move(1, play("3C")).sequence
    table.move(2, play("4C"))
    with table.watch(headers=[("last-event-id", str(seen))], **opened_with) as updates:
        assert list(next(updates).events) == table.events(after=seen)


def test_a_page_that_ends_inside_a_commit_can_be_followed(rest):
    table = Table(rest, *SHORT_HANDS)
    table.move(1, play("3C"))
    events, cursor = [], {}
    while (page := table.call("ListEvents", page_size=1, **cursor)).events:
        events += page.events
        cursor = {"after_sequence": len(events), "after_commit_id": page.commit_id}
    assert events == table.events()
    assert cursor == cursor_of(table) == {"after_sequence": len(events), "after_commit_id": page.commit_id}


def test_a_live_update_names_its_commit(any_api):
    table = Table(any_api, *SHORT_HANDS)
    with table.watch(2, **cursor_of(table), include_game=True) as with_views, table.watch(2) as updates:
        next(with_views), next(updates)
        table.move(1, play("3C"))
        assert next(with_views).commit_id == next(updates).commit_id == cursor_of(table)["after_commit_id"]


@pytest.mark.parametrize("cursor", [{"after_commit_id": "0123abcd"}, {"after_sequence": 1, "after_commit_id": "1"}])
def test_half_a_cursor_or_a_made_up_one_is_refused(rest, cursor):
    error = refusal(Table(rest, *SHORT_HANDS).call, "ListEvents", **cursor)
    assert (error.reason, "after_commit_id" in str(error)) == ("MALFORMED_REQUEST", True)
