"""An outage of 20 s costs nobody a turn on a clock of 15 s."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.support.api import error_of
from tests.support.processes import wait_until
from tests.support.replicas import BOT, PERSON, Replica, moves_in, retried
from tests.support.stores import ClusterNode, Node, form_cluster
from tests.support.tables import AT_ONCE, SHORT_HANDS, script

pytestmark = pytest.mark.long

OUTAGE = 20
CLOCK = timedelta(seconds=15)


def kill(processes):
    for process in processes:
        process.kill()
    time.sleep(OUTAGE)
    back = time.time()
    # Together, since the players' time runs from when the first is back.
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda process: process.start(), processes))
    return back


def freeze(processes):
    for process in processes:
        process.signal_all(signal.SIGSTOP)
    time.sleep(OUTAGE)
    back = time.time()
    for process in processes:
        process.signal_all(signal.SIGCONT)
    return back


def test_no_move_is_made_for_anyone_until_they_have_had_their_time(start):
    def set_up(outage, victim):
        if victim == "one node":
            nodes = form_cluster([start(ClusterNode, "--cluster-require-full-coverage", "no") for _ in range(2)])
            url = f"redis+cluster://{nodes[0].address}"
        else:
            nodes = [start(Node, "--appendfsync", "always")]
            url = nodes[0].url
        replicas = [start(Replica, "--redis-url", url) for _ in range(2)]
        return outage, replicas, {"redis": nodes, "replicas": replicas, "one node": nodes[1:]}[victim]

    def survive(outage, replicas, victims):
        game = {"turn_timeout": CLOCK, "deal_pause": AT_ONCE, "scripted_deals": [script(*SHORT_HANDS)]}
        tables = [replicas[0].create(PERSON, BOT, BOT, **game) for _ in range(24)]
        if isinstance(victims[0], ClusterNode):
            stored = b" ".join(victims[0].send("KEYS", "*:game:*")).decode()
            tables = [table for table in tables if table.id in stored]
        back = outage(victims)
        idle, *played = tables
        time.sleep(3)  # Several sweeps.
        for table in played:
            assert retried(lambda table=table: replicas[1].view(table)).turn.number == 1
            retried(lambda table=table: replicas[1].move(*replicas[1].next_move(table)))
            assert not moves_in(replicas[1].log(table))[1].automatic

        wait_until(lambda: retried(lambda: replicas[1].view(idle)).turn.number > 1, interval=0.5)
        timeout = next(event for event in replicas[1].log(idle) if event.cards_played.automatic)
        return timeout.time.ToMilliseconds() / 1000 - back

    cases = [set_up(outage, victim) for outage in (kill, freeze) for victim in ("redis", "replicas")]
    cases.append(set_up(freeze, "one node"))
    with ThreadPoolExecutor(len(cases)) as pool:
        waits = list(pool.map(lambda case: survive(*case), cases))
    assert min(waits) > CLOCK.total_seconds() - 1


def test_a_timeout_waits_after_redis_has_refused_a_move_for_lack_of_memory(start, store):
    replica = start(Replica, "--redis-url", store.url)
    table = replica.create(turn_timeout=timedelta(seconds=5), deal_pause=AT_ONCE)
    request, token = replica.next_move(table)
    deadline = replica.view(table).turn.deadline.ToMilliseconds() / 1000
    store.send("CONFIG", "SET", "maxmemory", 1)
    while True:
        refused = time.time()
        assert error_of(replica.move, request, token).reason == "STORE_UNAVAILABLE"
        if refused > deadline:
            break
        time.sleep(0.2)
    store.send("CONFIG", "SET", "maxmemory", 0)
    wait_until(lambda: replica.view(table).turn.number > 1, interval=0.2)
    assert replica.log(table)[-2].time.ToMilliseconds() / 1000 > refused + 4.9


def test_a_timeout_waits_though_it_was_another_process_whose_move_was_refused(start, store, replica):
    other = start(Replica, "--redis-url", store.url)
    table = replica.create(turn_timeout=timedelta(seconds=4), deal_pause=AT_ONCE)
    move = replica.next_move(table)
    store.send("CONFIG", "SET", "maxmemory", 1)
    time.sleep(3)
    refused = time.time()
    assert error_of(other.move, *move).reason == "STORE_UNAVAILABLE"
    store.send("CONFIG", "SET", "maxmemory", 0)
    wait_until(lambda: replica.view(table).turn.number > 1, interval=0.2)
    assert replica.log(table)[-2].time.ToMilliseconds() / 1000 > refused + 3.9
