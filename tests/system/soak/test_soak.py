"""Every game finishes, every acknowledged move is in its log once, and every watcher sees that very log."""

import math
import os
from functools import partial
from statistics import median

import pytest

from tests.support.processes import wait_until
from tests.support.replicas import Replica
from tests.support.stores import COMMIT
from tests.system.deploy.topology import Topology
from tests.system.soak.rolling_soak import RollingSoak
from tests.system.soak.soak import RNG, ROUNDS, TIME_LIMIT, Soak

pytestmark = [pytest.mark.long, pytest.mark.timeout(TIME_LIMIT + 120)]

# Only `make soak` sets it: the ordinary suite must pass on a busy machine.
LONGEST_WAIT = float(os.environ.get("SOAK_RESUME_SECONDS", math.inf))


@pytest.fixture
def soak_on(start):
    return lambda url: Soak([start(Replica, "--redis-url", url) for _ in range(3)])


@pytest.fixture
def topology(tmp_path):
    with Topology(tmp_path) as topology:
        topology.up()
        yield topology


def restart(soak, node):
    """It stays down until a call has failed for want of it."""
    failed = soak.tally["calls failed by STORE_UNAVAILABLE"]
    node.kill()
    wait_until(lambda: soak.tally["calls failed by STORE_UNAVAILABLE"] > failed)
    node.start()
    soak.count("Redis restarts")


def cut_subscribers(soak, nodes):
    soak.count("subscribers cut", wait_until(lambda: sum(n.send("CLIENT", "KILL", "TYPE", "pubsub") for n in nodes)))


def flush_scripts(soak, nodes):
    wait_until(lambda: any(node.info("number_of_cached_scripts") for node in nodes))
    for node in nodes:
        node.send("SCRIPT", "FLUSH")
    soak.count("script flushes")


def fill_every_node(nodes):
    """Game ids are random, so the first few games may all miss a node."""
    wait_until(lambda: all(node.has_games() for node in nodes))


def test_games_outlast_killed_replicas_and_dropped_replies(soak_on, store):
    soak = soak_on(store.url)
    tally = soak.run(*[soak.kill_a_replica] * 3)
    assert tally["replicas killed"] == 3 * ROUNDS
    for proof in ("calls failed by a dead replica", "streams cut", "replies dropped", "calls hung up on"):
        assert tally[proof]


def test_games_outlast_a_redis_that_restarts_forgets_scripts_and_cuts_connections(soak_on, store, proxy):
    soak = soak_on(f"redis://{proxy.address}")

    def lose_replies():
        proxy.replies_to_lose[COMMIT] = 5
        wait_until(lambda: proxy.replies_to_lose[COMMIT] <= 0)

    tally = soak.run(
        lambda: restart(soak, store),
        lambda: flush_scripts(soak, [store]),
        lambda: cut_subscribers(soak, [store]),
        lose_replies,
        proxy.cut,
    )
    assert tally["Redis restarts"] == ROUNDS
    assert tally["streams cut"] == 0
    assert any(b":1\r\n" in reply for reply in proxy.lost_replies)


def test_games_outlast_the_same_on_a_cluster(soak_on, cluster):
    soak = soak_on(f"redis+cluster://{','.join(node.address for node in cluster)}")
    tally = soak.run(
        lambda: fill_every_node(cluster),
        soak.kill_a_replica,
        lambda: flush_scripts(soak, cluster),
        lambda: cut_subscribers(soak, cluster),
        lambda: restart(soak, RNG.choice(cluster)),
    )
    assert tally["replicas killed"] == tally["Redis restarts"] == ROUNDS
    assert all(node.has_games() for node in cluster)


def test_players_behind_the_proxy_resume_through_rolling_restarts(topology):
    soak = RollingSoak(topology)
    soak.run(*(partial(soak.restart, replica) for replica in topology.replicas), soak.kill_a_replica)
    for cause, waits in soak.waits.items():
        print(f"{len(waits)} streams resumed after {cause}: median {median(waits):.2f} s, longest {max(waits):.2f} s")
    assert soak.waits.keys() >= {"SIGTERM", "SIGKILL"}
    assert max(map(max, soak.waits.values())) <= LONGEST_WAIT
    assert not any("Traceback" in replica.output() for replica in topology.replicas)
