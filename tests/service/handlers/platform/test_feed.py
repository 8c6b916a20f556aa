import json
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from president_client import Refused
from tests.support.platform import KEY, PEOPLE, Api, damaged, kinds
from tests.support.ports import free_port
from tests.support.processes import RedisServer, wait_until
from tests.support.tables import OPEN, request_id


@pytest.fixture
def cursor(api):
    """At the end of the feed."""
    return api.catch_up()[1]


def test_a_game_reports_its_milestones_in_order(api, cursor):
    game = api.create_short(deal_count=2, labels={"cup": "spring"})
    game.finish()
    entries = [entry for entry in api.catch_up(cursor)[0] if entry["gameId"] == game.id]
    final = api.get(game.id)

    assert kinds(entries) == ["GAME_CREATED", "GAME_STARTED", "DEAL_ENDED", "DEAL_ENDED", "GAME_ENDED"]
    assert [entry["result"] for entry in entries[2:4]] == final["results"]
    assert entries[-1]["endReason"] == "END_REASON_COMPLETED"
    assert [seat["points"] for seat in entries[-1]["players"]] == [seat["points"] for seat in final["players"]]
    for entry in entries:
        assert (entry["preset"], entry["labels"]) == ("president", {"cup": "spring"})
        assert [seat["externalId"] for seat in entry["players"]] == ["user-ada", "user-bo", "user-cy"]


def test_an_entry_has_the_sequence_of_the_event_that_it_reports(api):
    game = api.finished_game()
    events = {event["sequence"]: event for event in api.json("GET", f"/v1/games/{game.id}/events")["events"]}
    payloads = ("gameCreated", "gameStarted", "dealEnded", "gameEnded")
    for entry, payload in zip(api.entries_of(game.id), payloads, strict=True):
        assert payload in events[entry["sequence"]]


def test_the_feed_holds_no_names_and_no_secrets(api):
    game = api.finished_game(players=[{"name": f"Secret Name {number}"} for number in range(3)])
    text = json.dumps(api.entries_of(game.id))
    assert "GAME_ENDED" in text
    for secret in ("Secret Name", game.host, game.created.invite_code, *game.tokens.values()):
        assert secret not in text


def test_a_game_that_the_host_ends_keeps_the_points_of_its_finished_deals(api):
    game = api.create_short(deal_count=2)
    game.finish(deals=1)
    api.act(game.id, "end")
    *_, deal, end = api.entries_of(game.id)
    assert end["endReason"] == "END_REASON_HOST"
    assert [seat["points"] for seat in end["players"]] == deal["result"]["points"] == [2, 1, 0]


def test_a_repeated_request_adds_no_entry(api, cursor):
    key = request_id()
    games = {api.create([OPEN] * 3, requestId=key).id for _ in range(3)}
    assert [entry["gameId"] for entry in api.catch_up(cursor)[0] if entry["gameId"] in games] == list(games)


@pytest.mark.parametrize("page_size", [1, 7, 1000])
def test_a_reader_that_races_the_writers_gets_each_entry_once_and_in_order(api, cursor, page_size):
    entries = []
    with ThreadPoolExecutor(4) as pool:
        games = [pool.submit(api.finished_game) for _ in range(12)]
        while not all(game.done() for game in games):
            page = api.feed(cursor=cursor, page_size=page_size)
            assert len(page["entries"]) <= page_size
            entries += page["entries"]
            cursor = page["cursor"]
    entries += api.catch_up(cursor, page_size)[0]
    for game in games:
        own = [entry for entry in entries if entry["gameId"] == game.result().id]
        assert kinds(own) == ["GAME_CREATED", "GAME_STARTED", "DEAL_ENDED", "GAME_ENDED"]


def test_a_cursor_can_be_used_again_and_with_a_newline(api, cursor):
    game = api.create()
    for typed in (cursor, cursor, cursor + "\n"):
        assert [entry for entry in api.catch_up(typed)[0] if entry["gameId"] == game.id] == api.entries_of(game.id)


def test_a_damaged_cursor_is_refused(api, cursor):
    for _ in range(2):
        api.create()
    for spoilt in [*damaged(cursor), api.page(page_size=1)["nextPageToken"]]:
        with pytest.raises(Refused, match="INVALID_CURSOR", check=lambda error: error.code == "INVALID_ARGUMENT"):
            api.feed(cursor=spoilt)


def test_a_long_poll_waits_for_an_entry_or_a_shutdown(start_server, cursor):
    server = start_server("--api-key", KEY, "--key-prefix", "quiet")
    api = Api(server)
    with pytest.raises(Refused, match=r"INVALID_CURSOR.*another feed"):
        api.feed(cursor=cursor)

    began = time.monotonic()
    empty = api.feed(wait="0.2s")
    assert empty["entries"] == []
    assert time.monotonic() - began >= 0.2

    with ThreadPoolExecutor() as pool:
        poll = pool.submit(api.feed, cursor=empty["cursor"], wait="60s")
        assert not wait([poll], timeout=0.3).done
        game = api.create([OPEN] * 3)
        page = poll.result(timeout=40)
        assert [entry["gameId"] for entry in page["entries"]] == [game.id]

        poll = pool.submit(api.feed, cursor=page["cursor"], wait="60s")
        assert not wait([poll], timeout=1).done
        server.stop()
        assert poll.result(timeout=40) == {"entries": [], "cursor": page["cursor"]}


def test_only_a_cursor_that_would_skip_entries_expires(start_server, redis_server):
    api = Api(start_server("--api-key", KEY, "--redis-url", redis_server.url))
    before_all = api.feed()["cursor"]
    api.create()
    halfway = api.feed(page_size=1)["cursor"]
    up_to_date = api.catch_up()[1]

    trimmer = start_server("--api-key", KEY, "--redis-url", redis_server.url, "--feed-retention", "50ms")
    wait_until(lambda: not api.feed()["entries"])
    trimmer.stop()

    for behind in (before_all, halfway):
        with pytest.raises(Refused, match="CURSOR_EXPIRED", check=lambda error: error.code == "OUT_OF_RANGE"):
            api.feed(cursor=behind)
    afresh = api.feed()["cursor"]
    game = api.create([OPEN] * 3)
    for sound in (up_to_date, afresh, ""):
        assert [entry["gameId"] for entry in api.catch_up(sound)[0]] == [game.id]


def test_an_abandoned_game_ends_as_expired_and_its_entries_outlive_it(start_server):
    api = Api(start_server("--api-key", KEY, "--idle-expiry", "100ms"))
    game = api.create(PEOPLE)
    wait_until(lambda: not api.listed())
    entries = api.entries_of(game.id)
    assert kinds(entries) == ["GAME_CREATED", "GAME_STARTED", "GAME_ENDED"]
    assert entries[-1]["endReason"] == "END_REASON_EXPIRED"


@pytest.fixture
def cluster(tmp_path):
    """Two masters, each with half of the slots."""
    bus_ports = [free_port(), free_port()]
    nodes = [
        RedisServer(tmp_path / str(port), "--cluster-enabled", "yes", "--cluster-port", port) for port in bus_ports
    ]
    try:
        for half, node in enumerate(nodes):
            node.start().client().execute_command("CLUSTER ADDSLOTSRANGE", half * 8192, half * 8192 + 8191)
        nodes[0].client().execute_command("CLUSTER MEET", "127.0.0.1", nodes[1].port, bus_ports[1])
        wait_until(lambda: all(node.client().cluster("INFO")["cluster_state"] == "ok" for node in nodes))
        yield nodes
    finally:
        for node in nodes:
            if node.process:
                node.kill()


def test_feed_list_rematch_and_deletion_work_on_redis_cluster(start_server, cluster):
    api = Api(start_server("--api-key", KEY, "--redis-url", f"redis+cluster://127.0.0.1:{cluster[0].port}"))
    finished = [api.finished_game() for _ in range(15)]
    rematches = [api.act(game.id, "rematch", game.tokens[1])["game"]["gameId"] for game in finished]
    assert all(node.client().keys("*:feed") for node in cluster)
    assert sorted(api.listed(status="GAME_STATUS_PLAYING", page_size=4)) == sorted(rematches)

    for game_id in rematches:
        api.delete(game_id)
    ends = [(entry["gameId"], entry["endReason"]) for entry in api.catch_up()[0] if kinds([entry]) == ["GAME_ENDED"]]
    assert sorted(ends) == sorted(
        [(game.id, "END_REASON_COMPLETED") for game in finished]
        + [(game_id, "END_REASON_DELETED") for game_id in rematches]
    )
    assert sorted(api.listed()) == sorted(game.id for game in finished)
