"""Processes that are stopped or stuck. The waits are long, so each test runs its servers side by side."""

import os
import signal
import time
from contextlib import suppress

import pytest

from tests.support.family import children, descendants, living
from tests.support.processes import wait_until
from tests.support.replicas import Replica, retried
from tests.support.supervised import SPAWNED, logged, private_redis

pytestmark = pytest.mark.long

HANG = signal.SIGUSR2
HANG_ON_SIGNAL = f"""
import signal, sys, time

def stuck_here(*_):
    print("now stuck", file=sys.stderr, flush=True)
    time.sleep(3600)

signal.signal({HANG}, stuck_here)
"""


@pytest.fixture
def send(start, tmp_path, monkeypatch):
    """Sends a signal to processes. HANG blocks the main thread of a server's process, and so its event loop."""
    (tmp_path / "sitecustomize.py").write_text(HANG_ON_SIGNAL)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    signalled = set()

    def send(number, *pids):
        signalled.update(pids)
        for pid in pids:
            os.kill(pid, number)

    yield send
    for pid in signalled & living():
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


def test_stuck_processes_are_replaced_but_not_those_that_were_slow_or_suspended_together(start, send):
    waits = {"worker_silence": 6, "missed_redis_pings": 3}
    stuck, suspended = (start(Replica, "--workers", "2", waits=waits) for _ in range(2))
    table = stuck.create()
    stopped, hung = stuck_workers = children(stuck.pid, named=SPAWNED)
    redis, group = private_redis(stuck), [suspended.pid, *descendants(suspended.pid)]
    slow_worker = children(suspended.pid, named=SPAWNED)[0]

    send(signal.SIGSTOP, *group, stopped, redis)
    send(HANG, hung)
    wait_until(lambda: len(logged(stuck, "worker_hung")) == 2 and logged(stuck, "private_redis_hung"))
    assert {entry["pid"] for entry in logged(stuck, "worker_hung")} == set(stuck_workers)
    (report,) = logged(stuck, "worker_stack")
    assert any("stuck_here" in frame for frame in report["stack_trace"])
    assert retried(lambda: stuck.view(table)).turn.number == 1
    assert living().isdisjoint([*stuck_workers, redis])

    send(signal.SIGCONT, *(pid for pid in group if pid != slow_worker))
    time.sleep(3)
    send(signal.SIGCONT, slow_worker)
    assert retried(suspended.create)
    assert set(group) <= living()
    assert "_hung" not in suspended.output()


def test_shutdown_ends_whatever_is_stuck(start, store, send):
    waits = {"shutdown_time": 2}
    alone = start(Replica, waits=waits)
    supervisor = start(Replica, "--workers", "2", "--redis-url", store.url, waits=waits)
    with_stopped_redis = start(Replica)
    table = with_stopped_redis.create()
    servers = (alone, supervisor, with_stopped_redis)
    family = [pid for server in servers for pid in descendants(server.pid)]
    worker = children(supervisor.pid, named=SPAWNED)[0]

    send(signal.SIGSTOP, worker, private_redis(alone), private_redis(with_stopped_redis))
    send(HANG, alone.pid)
    wait_until(lambda: "now stuck" in alone.output())
    send(signal.SIGTERM, *(server.pid for server in servers))

    assert with_stopped_redis.process.wait(60) == 0
    assert logged(with_stopped_redis, "private_redis_hung")
    with_stopped_redis.start()
    assert retried(lambda: with_stopped_redis.view(table)).turn.number == 1

    assert (alone.process.wait(60), supervisor.process.wait(60)) == (1, 1)
    assert any("stuck_here" in frame for frame in logged(alone, "shutdown_timed_out")[0]["stack_trace"])
    assert [entry["pid"] for entry in logged(supervisor, "shutdown_timed_out")] == [worker]
    wait_until(lambda: living().isdisjoint(family))
