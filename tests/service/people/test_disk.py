"""What is erased or deleted also leaves Redis's files."""

import os
import signal
import time
from contextlib import closing

import pytest

from tests.support.api import Rest
from tests.support.family import children
from tests.support.processes import wait_until
from tests.support.replicas import Replica
from tests.support.stores import complaint, is_on_disk
from tests.support.tables import Table, people, request_id

pytestmark = pytest.mark.long


def seat(api, folder):
    """A new person's game, and their name, whose reverse is their id."""
    name = request_id()
    table = Table(api, players=[{"name": name, "external_id": name[::-1]}, *people(2)])
    assert is_on_disk(folder, name)
    return table, name


def test_a_forgotten_name_and_a_deleted_game_leave_the_private_redis(start_server):
    server = start_server("--workers", 2, shares_redis=False)
    with closing(Rest(server)) as rest:
        kept, forgotten = seat(rest, server.data_dir)
        rest.call("ForgetPlayer", external_id=forgotten[::-1])
        wait_until(lambda: not is_on_disk(server.data_dir, forgotten))
        # The next rewrite is not yet due, but shutting down does not wait for that.
        deleted, its_player = seat(rest, server.data_dir)
        deleted.call("DeleteGame")
        assert server.stop() == 0
        assert not is_on_disk(server.data_dir, its_player)
        server.start()
        assert kept.view().players[1].name == "P1"


def test_a_kill_before_the_rewrite_only_delays_it(start_server):
    server = start_server(shares_redis=False)
    with closing(Rest(server)) as rest:
        _, name = seat(rest, server.data_dir)
        rest.call("ForgetPlayer", external_id=name[::-1])
        server.kill()
    server.start()
    wait_until(lambda: not is_on_disk(server.data_dir, name))


def test_erasures_share_rewrites_and_none_is_left_out(start, store):
    flags = ("--redis-url", f"{store.url}?scrub_aof=true")
    replicas = [start(Replica, *flags, waits={"scrub_interval": 3}) for _ in range(2)]
    began, names = time.monotonic(), []
    while store.info("aof_rewrites") < 2:
        replica = replicas[len(names) % 2]
        names.append(seat(replica.rest, store.folder)[1])
        replica.call("ForgetPlayer", external_id=names[-1][::-1])
        time.sleep(0.1)
    wait_until(lambda: not any(is_on_disk(store.folder, name) for name in names), interval=0.2)
    assert store.info("aof_rewrites") <= 1 + (time.monotonic() - began) / 3


def test_a_rewrite_that_fails_is_logged_and_made_again(start, store):
    store.send("CONFIG", "SET", "rdb-key-save-delay", 1_000_000)
    replica = start(Replica, "--redis-url", f"{store.url}?scrub_aof=true", waits={"scrub_interval": 1})
    table, name = seat(replica.rest, store.folder)
    table.call("DeleteGame")
    (rewriter,) = wait_until(lambda: children(store.pid, ""))
    store.send("CONFIG", "SET", "rdb-key-save-delay", 0)
    os.kill(rewriter, signal.SIGKILL)
    wait_until(lambda: not is_on_disk(store.folder, name))
    assert "scrub_failed" in replica.output()


def test_a_cluster_cannot_be_scrubbed(cluster):
    assert "scrub_aof" in complaint(f"{cluster[0].url}?scrub_aof=true")
