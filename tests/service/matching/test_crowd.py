"""A crowd calls QuickJoin at once while replies are lost and a replica dies. Each ends in exactly one seat."""

import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import timedelta
from itertools import count, cycle
from types import SimpleNamespace

import pytest

from president.v1.game_pb2 import GAME_STATUS_PLAYING, GAME_STATUS_WAITING
from president_client import Unavailable
from president_service.store.pools import _FIND_LOBBY, _MAKING_MS
from tests.support.api import Rest, error_of, refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.support.replicas import Replica, retried
from tests.support.stores import COMMIT, ClusterNode, Node, form_cluster, url_with_least_rights
from tests.support.tables import OPEN, request_id

pytestmark = pytest.mark.long

USERS = 400
SEATS = 3
"""It leaves one user over."""
GAME = {"players": [OPEN] * SEATS, "start_after": timedelta(hours=1), "turn_timeout": timedelta(hours=1)}
FIND_LOBBY = _FIND_LOBBY._sha.encode()


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


class Crowd:
    """Half call over gRPC, and half over REST, through proxies that lose replies. Each retries at another replica."""

    def __init__(self, stack, replicas, store_proxies):
        self.victim, self.store_proxies = replicas[0], store_proxies
        self.proxies = [stack.enter_context(Proxy(replica.http_port)) for replica in replicas]
        self.clients = [replica.rpc for replica in replicas]
        for proxy in self.proxies:
            proxy.replies_to_lose[b"quickJoin"] = 40
            self.clients.append(stack.enter_context(closing(Rest(SimpleNamespace(http_url=f"http://{proxy.address}")))))
        for proxy in store_proxies:
            proxy.replies_to_lose.update({COMMIT: 1, FIND_LOBBY: 1})
        self.begun, self.cut_by_the_kill = set(), []
        self._answers, self._victims_answers = count(1), count(1)

    def join(self, index, token):
        request = {"name": f"P{index}", "game": GAME, "request_id": request_id()}
        start = index % len(self.clients)
        clients = cycle(self.clients[start:] + self.clients[:start])

        def attempt():
            client, was_alive = next(clients), self.victim.process.returncode is None
            self.begun.add(index)
            try:
                joined = client.call("QuickJoin", token, **request)
            except Unavailable as error:
                if client is self.victim.rpc and was_alive and error.reason == "UNAVAILABLE":
                    self.cut_by_the_kill.append(index)
                raise
            self._cause_faults(client)
            return joined.game.game_id, joined.credential.player

        return retried(attempt)

    def _cause_faults(self, answerer):
        if (answers := next(self._answers)) % 10 == 0:
            # A replica sends a command once more by itself, so only two losses in a row reach the caller.
            for proxy in self.store_proxies:
                proxy.replies_to_lose[COMMIT if answers % 20 else FIND_LOBBY] = 1 if answers % 30 else 2
        is_from_victim = self.clients.index(answerer) % len(self.proxies) == 0
        if is_from_victim and next(self._victims_answers) == 10:
            self.victim.kill()


def stored_games(replica, page_token=""):
    page = replica.call("ListGames", KEY, page_size=200, page_token=page_token)
    return [*page.games, *(stored_games(replica, page.next_page_token) if page.next_page_token else ())]


@pytest.mark.parametrize("shape", ["single", "cluster"])
def test_each_of_a_crowd_ends_in_exactly_one_seat(start, stack, provider, shape):
    nodes = [start(ClusterNode) for _ in range(3)] if shape == "cluster" else [start(Node)]
    proxies = [stack.enter_context(Proxy(node.port)) for node in nodes]
    if shape == "cluster":
        for node, proxy in zip(nodes, proxies, strict=True):
            node.send("CONFIG", "SET", "cluster-announce-port", proxy.port)
        form_cluster(nodes)
    flags = ("--redis-url", url_with_least_rights(nodes, proxies[0].address), *provider.flags, "--api-key", KEY)
    replicas = [start(Replica, *flags) for _ in range(3)]
    tokens = [provider.token(f"user {index}") for index in range(USERS)]
    for replica in replicas:
        retried(lambda: replica.call("ListMyGames", tokens[0]))  # noqa: B023
    crowd = Crowd(stack, replicas, proxies)

    with ThreadPoolExecutor(USERS) as threads:
        # No call is answered until all have begun.
        for replica in replicas:
            replica.process.send_signal(signal.SIGSTOP)
        calls = [threads.submit(crowd.join, *each) for each in enumerate(tokens)]
        wait_until(lambda: len(crowd.begun) == USERS)
        for replica in replicas:
            replica.process.send_signal(signal.SIGCONT)
    told = {f"user {index}": [call.result()] for index, call in enumerate(calls)}

    games, stored = retried(lambda: stored_games(replicas[1])), {}
    for game in games:
        for player in game.players:
            stored.setdefault(player.external_id, []).append((game.game_id, player.number))
    assert len(stored.pop("")) == SEATS - 1
    assert stored == told
    assert Counter(game.status for game in games) == {GAME_STATUS_PLAYING: USERS // SEATS, GAME_STATUS_WAITING: 1}

    assert crowd.cut_by_the_kill
    assert any(reply.startswith(b"HTTP/1.1 200") for proxy in crowd.proxies for reply in proxy.lost_replies)
    assert any(b":1\r\n" in reply for proxy in proxies for reply in proxy.lost_replies)
    assert all(node.send("KEYS", "*:game:*") and not node.send("ACL", "LOG") for node in nodes)


def test_a_table_whose_creator_died_is_filled_and_is_new_only_for_a_while(start, store, proxy):
    survivor = start(Replica, "--redis-url", store.url)
    doomed = start(Replica, "--redis-url", f"redis://{proxy.address}")
    survivor.call("QuickJoin", name="Loads the scripts", pool="another")
    request = {"name": "Ada", "game": GAME, "request_id": request_id()}
    proxy.requests_to_hang.add(COMMIT)
    with ThreadPoolExecutor(1) as thread:
        call = thread.submit(refusal, doomed.call, "QuickJoin", **request)
        wait_until(lambda: len(survivor.listed()) == 2)
        doomed.kill()
    assert call.result().code == "UNAVAILABLE"
    game_id = survivor.listed()[0]
    (unmade,) = store.send("KEYS", "*:unmade")
    assert 0 < store.send("PTTL", unmade) <= _MAKING_MS

    seats = [survivor.call("QuickJoin", **each) for each in ({"name": "Bo", "game": GAME}, request)]
    assert [(each.game.game_id, each.credential.player) for each in seats] == [(game_id, 2), (game_id, 1)]
    survivor.call("DeleteGame", game_id=game_id)
    assert survivor.call("QuickJoin", name="Cy", game=GAME).game.game_id != game_id


def test_a_pool_that_is_too_busy_turns_callers_away_unseated_and_finishes_with_the_others(start, store, proxy):
    replica = start(Replica, "--redis-url", f"redis://{proxy.address}")
    proxy.latency = 0.1
    with ThreadPoolExecutor(40) as threads:
        request = {"name": "Ada", "game": GAME}
        calls = {
            name: threads.submit(error_of, replica.call, "QuickJoin", external_id=name, **request)
            for name in map(str, range(40))
        }
    proxy.latency = 0
    assert {call.result().reason for call in calls.values() if call.result()} == {"OVERLOADED"}
    seated = [player.external_id for game in replica.call("ListGames").games for player in game.players if player.name]
    assert sorted(seated) == sorted(name for name, call in calls.items() if not call.result()) != []
