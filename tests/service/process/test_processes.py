"""Workers, search processes and the private Redis live and die with `serve`."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from datetime import timedelta

import pytest

from tests.support.api import refusal
from tests.support.family import children, descendants, living
from tests.support.processes import PRESIDENT, wait_until
from tests.support.replicas import BOT, Replica, Watcher, retried
from tests.support.supervised import SPAWNED, logged, private_redis

pytestmark = pytest.mark.long


def start_a_search(server, table):
    player = server.view(table).turn.player
    table.call("SuggestMove", player, bot="BOT_LEVEL_SEARCH")


def test_kill_9_takes_every_process_with_it_and_a_restart_resumes_every_game(start, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    server = start(Replica, "--workers", "2")
    people = server.create()
    start_a_search(server, people)
    assert any(children(worker, named=SPAWNED) for worker in children(server.pid, named=SPAWNED))
    last = server.play(people, 3)
    bots = [server.create(BOT, BOT, BOT, deal_pause=timedelta(seconds=1)) for _ in range(3)]
    family = descendants(server.pid)
    assert private_redis(server) in family
    assert list(tmp_path.iterdir())

    server.kill()
    wait_until(lambda: living().isdisjoint(family))
    assert not list(tmp_path.iterdir())

    server.command[server.command.index("--workers") + 1] = "1"
    server.start()
    assert retried(lambda: server.view(people)).sequence == last.sequence
    assert server.play(people, 1).turn.number == 5
    for table in bots:
        server.wait_for_end(table)


def test_workers_add_up_their_metrics_and_a_killed_one_is_replaced(start):
    server = start(Replica, "--workers", "2")
    workers = children(server.pid, named=SPAWNED)
    assert len(workers) == 2
    table = server.create()
    start_a_search(server, table)
    # Each takes its turn at being the only one that can accept a connection.
    for resting in workers:
        os.kill(resting, signal.SIGSTOP)
        try:
            statuses = [server.get("/v1/presets")[0] for _ in range(3)]
        finally:
            os.kill(resting, signal.SIGCONT)
        assert statuses == [200] * 3
    assert server.metric("president_calls_total", method="ListPresets") == 6
    assert server.metric("president_store_up") == 1

    watcher = Watcher(server.watch(table))
    assert server.metric("president_open_streams") == 1
    for worker in workers:
        os.kill(worker, signal.SIGKILL)
    assert watcher.ending().code == "UNAVAILABLE"
    wait_until(lambda: len(set(children(server.pid, named=SPAWNED)) - set(workers)) == 2)
    retried(lambda: server.view(table))
    assert server.play(table, 1).turn.number == 2
    assert server.metric("president_calls_total", method="ListPresets") == 6
    assert server.metric("president_call_seconds_count", method="ListPresets") == 6
    assert server.metric("president_call_seconds_bucket", method="ListPresets", le="+Inf") == 6
    assert server.metric("president_open_streams") == 0
    assert server.metric("president_build_info") == server.metric("president_store_up") == 1

    family = descendants(server.pid)
    assert server.stop() == 0
    wait_until(lambda: living().isdisjoint(family))


def test_a_worker_that_cannot_start_is_tried_less_often_and_leaves_no_files(start, store, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    server = start(Replica, "--workers", "2", "--redis-url", store.url)
    table = server.create()
    start_a_search(server, table)
    assert len(list(tmp_path.glob("*/worker-*/counter_*"))) == 2
    store.kill()
    victim, survivor = children(server.pid, named=SPAWNED)
    os.kill(victim, signal.SIGKILL)
    wait_until(lambda: len(logged(server, "worker_died")) >= 3)
    assert "cannot use Redis" in server.output()
    wait_until(lambda: len(list(tmp_path.glob("*/worker-*"))) == 1)
    assert [death["delay_seconds"] for death in logged(server, "worker_died")][:3] == [0, 1, 2]

    store.start()
    os.kill(survivor, signal.SIGSTOP)
    try:
        assert server.get("/v1/presets")[0] == 200
    finally:
        os.kill(survivor, signal.SIGKILL)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can change the limits of a running process")
def test_a_full_disk_loses_no_acknowledged_move_and_is_logged_and_play_goes_on_when_there_is_room(start):
    server = start(Replica)
    (journal,) = server.data_dir.glob("appendonlydir/*.incr.aof")
    table = server.create()
    # The limit will hold for the server's log too, so the data must be the larger file.
    while journal.stat().st_size < 100_000:
        server.create()

    def limit_file_size(size):
        for pid in (server.pid, *children(server.pid, named="-server")):
            with suppress(ProcessLookupError):
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def fill_the_disk_and_move():
        move = retried(lambda: server.next_move(table))
        limit_file_size(journal.stat().st_size)
        assert refusal(server.move, *move).code == "UNAVAILABLE"
        return move

    move = fill_the_disk_and_move()
    assert "File too large" in wait_until(lambda: logged(server, "private_redis_died"))[0]["cause"]
    assert retried(lambda: server.view(table)).turn.number == 1
    limit_file_size(resource.RLIM_INFINITY)
    assert retried(lambda: server.move(*move)).turn.number == 2

    fill_the_disk_and_move()
    assert server.stop() == 0
    server.start()
    assert retried(lambda: server.view(table)).turn.number == 2


def test_the_private_redis_is_started_again_once_it_can_be(start):
    server = start(Replica)
    table = server.create()
    leftover, lock = server.data_dir / "temp-rewriteaof-1.aof", server.data_dir / "redis.lock"
    leftover.touch()
    lock.unlink()
    lock.mkdir()
    os.kill(private_redis(server), signal.SIGKILL)
    wait_until(lambda: "Is a directory" in server.output())
    lock.rmdir()
    assert retried(lambda: server.view(table)).turn.number == 1
    assert not leftover.exists()


def test_the_private_redis_is_started_again_if_it_dies(start):
    server = start(Replica)
    table = server.create()
    watcher = Watcher(server.watch(table))
    first = private_redis(server)
    os.kill(first, signal.SIGTERM)
    wait_until(lambda: "private_redis_died" in server.output())
    retried(lambda: server.view(table))
    os.kill(private_redis(server), signal.SIGKILL)
    wait_until(lambda: server.output().count("private_redis_died") == 2)

    retried(lambda: server.view(table))
    watcher.wait_for(server.play(table, 2).sequence)
    assert watcher.events == server.log(table)
    assert "Received SIGTERM" in (server.data_dir / "redis.log").read_text()


def test_a_second_server_cannot_have_the_same_data(start):
    server = start(Replica)
    flags = ("--http-port", "0", "--grpc-port", "0", "--data-dir", server.data_dir)
    second = subprocess.run([PRESIDENT, "serve", *flags], capture_output=True, text=True, timeout=60)
    assert second.returncode == 1
    assert "another server is using" in second.stderr
    assert server.create()


def test_a_process_whose_background_job_fails_exits(start_server, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import gc, os\n"
        "collect = gc.collect\n"
        f"gc.collect = lambda **options: 1 / 0 if os.path.exists('{tmp_path}/fail') else collect(**options)\n"
    )
    server = start_server(env={"PYTHONPATH": str(tmp_path)})
    (tmp_path / "fail").touch()
    assert server.process.wait(60) == 1
    assert "ZeroDivisionError" in server.output()
