"""The feed and the list of games keep their pages, and what they ask of Redis, within bounds."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from president.v1.game_pb2 import GAME_STATUS_FINISHED, GAME_STATUS_WAITING
from president_service import limits
from president_service.handlers.cursors import seal
from president_service.store import index
from president_service.store.keys import Keys, shard_of
from tests.support.replicas import Replica
from tests.support.stores import ClusterNode, Node, form_cluster
from tests.support.tables import OPEN

KEYS = Keys("president")
LARGEST_LABELS = {
    chr(0x1F600 + number) * limits.LABEL_KEY_LENGTH: "🂡" * limits.LABEL_VALUE_LENGTH for number in range(limits.LABELS)
}
LARGE_GAMES = 120


@pytest.fixture(scope="module", params=["one server", "a cluster"])
def crowded(request, tmp_path_factory):
    """Redis, a replica, and the ids of games that together are larger than a gRPC message may be."""
    node = (Node if request.param == "one server" else ClusterNode)(tmp_path_factory.mktemp("redis")).start()
    replica = Replica(tmp_path_factory.mktemp("replica"), "--redis-url", node.url)
    try:
        if isinstance(node, ClusterNode):
            form_cluster([node])
        replica.start()
        yield node, replica, [replica.create(*[OPEN] * 3, labels=LARGEST_LABELS).id for _ in range(LARGE_GAMES)]
    finally:
        for process in (replica, node):
            if process.process:
                process.kill()


@pytest.fixture
def start_replica(tmp_path_factory, redis_server):
    started = []

    def start():
        started.append(Replica(tmp_path_factory.mktemp("replica"), "--redis-url", redis_server.url))
        return started[-1].start()

    yield start
    for replica in started:
        replica.kill()


def with_bytes_read(node, call):
    before = node.info("total_net_output_bytes")
    return call(), node.info("total_net_output_bytes") - before


def assert_all_but_the_last_are_just_full(pages):
    assert len(pages) > 4
    for page in pages[:-1]:
        sizes = [item.ByteSize() for item in page]
        assert sum(sizes[:-1]) <= limits.PAGE_BYTES < sum(sizes)


def pages_of_games(replica, **request):
    pages = [replica.call("ListGames", **request)]
    while token := pages[-1].next_page_token:
        pages.append(replica.call("ListGames", page_token=token, **request))
    return [page.games for page in pages]


def ids_in(pages):
    return [item.game_id for page in pages for item in page]


def test_a_feed_page_ends_with_the_entry_that_fills_it(crowded):
    _, replica, games = crowded
    pages, cursor = [], ""
    while (page := replica.call("ReadFeed", page_size=1000, cursor=cursor)).entries:
        pages.append(page.entries)
        cursor = page.cursor
    assert sorted(ids_in(pages)) == sorted(games)
    assert_all_but_the_last_are_just_full(pages)


def test_a_list_page_ends_with_the_game_that_fills_it(crowded):
    _, replica, games = crowded
    pages = pages_of_games(replica, page_size=200)
    assert sorted(ids_in(pages)) == sorted(games)
    assert_all_but_the_last_are_just_full(pages)


@pytest.mark.parametrize("method", ["ReadFeed", "ListGames"])
@pytest.mark.parametrize("page_size", [1, 10, 1000])
def test_what_is_read_for_a_page_is_in_proportion_to_it(crowded, method, page_size):
    node, replica, _ = crowded
    page, read = with_bytes_read(node, lambda: replica.call(method, page_size=page_size))
    # A cluster sends an entry from each shard for a large page of the feed. The constant covers INFO and the timers.
    factor = 4 if isinstance(node, ClusterNode) else 2
    assert read < factor * page.ByteSize() + 100_000


def test_waiting_readers_share_one_poll_and_another_replica_wakes_them_all(redis_server, start_replica):
    def reads():
        with closing(redis_server.client()) as client:
            counts = client.info("commandstats")
        return sum(counts.get(f"cmdstat_{name}", {"calls": 0})["calls"] for name in ("xread", "xrange", "get", "mget"))

    replica, writer = start_replica(), start_replica()
    readers, began, before = 20, time.monotonic(), reads()
    with ThreadPoolExecutor(readers) as pool:
        polls = [pool.submit(replica.call, "ReadFeed", wait={"seconds": 60}) for _ in range(readers)]
        assert not wait(polls, timeout=2).done
        commands, elapsed = reads() - before, time.monotonic() - began
        game = writer.create(*[OPEN] * 3)
        assert [ids_in([poll.result().entries]) for poll in polls] == [[game.id]] * readers
    assert commands <= 2 * readers + 2 * elapsed


@pytest.mark.parametrize("waiting_games", [0, 6000], ids=["one filter is narrow", "both are wide"])
def test_several_filters_find_one_game_among_thousands_in_a_few_pages(redis_server, start_replica, waiting_games):
    replica = start_replica()
    wanted = replica.create(*[OPEN] * 3, labels={"league": "spring"})
    in_league = (index.label_term("league=spring"), index.status_term(GAME_STATUS_FINISHED))
    add_to_index(redis_server, "A", 6000, in_league)
    add_to_index(redis_server, "B", waiting_games, [index.status_term(GAME_STATUS_WAITING)])

    pages = pages_of_games(replica, label="league=spring", status=GAME_STATUS_WAITING)
    assert ids_in(pages) == [wanted.id]
    assert len(pages) <= 2


def test_a_search_too_long_for_one_call_goes_on_where_it_stopped(redis_server, start_replica):
    replica = start_replica()
    wanted = [replica.create(*[OPEN] * 3, labels={"league": "spring"}) for _ in range(20)]
    oldest_ms = replica.view(wanted[0]).create_time.ToMilliseconds()
    # All in one shard, which falls behind the others.
    for name, term in ("A", index.label_term("league=spring")), ("B", index.status_term(GAME_STATUS_WAITING)):
        members = {f"{term} {oldest_ms + number // 10:012x}{number:04}{name}": 0 for number in range(2000)}
        with closing(redis_server.client()) as client:
            client.zadd(KEYS.index(shard_of(wanted[0].id)), members)

    pages = pages_of_games(replica, label="league=spring", status=GAME_STATUS_WAITING)
    assert ids_in(pages) == ids_in(pages_of_games(replica))
    assert len(pages) > 3


def test_a_page_token_of_the_first_release_is_still_good(start_replica):
    replica = start_replica()
    for _ in range(3):
        replica.create(*[OPEN] * 3, labels={"league": "spring"})
    newest, *others = replica.call("ListGames").games
    position = f"{newest.create_time.ToMilliseconds():012x}{newest.game_id}"
    token = seal(position.encode(), f"president {index.label_term('league=spring')} status:{GAME_STATUS_WAITING}")
    page = replica.call("ListGames", label="league=spring", status=GAME_STATUS_WAITING, page_token=token)
    assert list(page.games) == others


def add_to_index(redis_server, name, count, terms):
    """Index entries of games that are newer than any real one. No page should need the games themselves."""
    later_ms = time.time_ns() // 10**6 + 1000
    with closing(redis_server.client()) as client, client.pipeline(transaction=False) as commands:
        for number in range(count):
            game_id = f"{name}{number}"
            commands.zadd(
                KEYS.index(shard_of(game_id)), {f"{term} {later_ms + number:012x}{game_id}": 0 for term in terms}
            )
        commands.execute()
