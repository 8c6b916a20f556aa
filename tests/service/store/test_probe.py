"""The one command that says whether games can be changed, and which shards one command may name."""

import asyncio
import time

import pytest

from president_service.errors import StoreUnavailable
from president_service.store import link as links
from president_service.store.address import RedisAddress
from president_service.store.inspection import probe
from president_service.store.keys import SHARDS, Keys
from president_service.store.server import cause_of
from tests.support.ports import free_port
from tests.support.processes import wait_until
from tests.support.stores import ClusterNode, Node, form_cluster

KEYS = Keys("president")


def run(url, work):
    async def linked():
        link = await links.connect(RedisAddress.parse(url), KEYS)
        try:
            return await work(link)
        finally:
            link.close()

    return asyncio.run(linked())


def probe_of(node):
    return run(node.url, lambda link: probe(link, KEYS))


def refusal_of(node):
    with pytest.raises(StoreUnavailable) as raised:
        probe_of(node)
    return cause_of(raised.value)


def groups_of(node):
    return run(node.url, lambda link: asyncio.sleep(0, [list(group) for group in link.shard_groups]))


def test_it_gives_the_time_even_when_redis_is_full_and_writes_nothing(store):
    store.send("CONFIG", "SET", "maxmemory", 1)
    assert time.time_ns() // 10**6 <= probe_of(store) <= time.time_ns() // 10**6
    assert store.info("aof_current_size") == store.info("aof_base_size")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("CONFIG SET min-replicas-to-write 1", "NOREPLICAS"),
        ("ACL SETUSER default -@write", "may not run HSET"),
        ("ACL SETUSER default resetchannels", "may not run PUBLISH"),
        ("ACL SETUSER default -@scripting", "NOPERM"),
        (f"REPLICAOF 127.0.0.1 {free_port()}", "replica"),
    ],
    ids=["too few replicas", "no writes", "no channels", "no scripts", "a replica"],
)
def test_it_fails_when_a_change_would(store, command, cause):
    store.send(*command.split())
    assert cause in refusal_of(store)


class NodeOnSmallDisk(Node):
    def __init__(self, folder):
        super().__init__(folder)
        self.command[:0] = ["sh", "-c", 'trap "" XFSZ; ulimit -f 100; exec "$@"', "sh"]


def test_it_fails_while_the_append_only_file_cannot_grow(start):
    store = start(NodeOnSmallDisk)
    store.send("SET", "large", "x" * 200_000)
    wait_until(lambda: store.info("aof_last_write_status") == "err")
    assert "MISCONF" in refusal_of(store)


def test_in_a_cluster_it_fails_only_when_every_primary_refuses(cluster):
    for node in cluster:
        assert probe_of(cluster[0])
        node.send("CONFIG", "SET", "min-replicas-to-write", 1)
    assert "NOREPLICAS" in refusal_of(cluster[0])


def test_shards_are_named_together_only_where_redis_allows_it(start, store, monkeypatch):
    (node,) = form_cluster([start(ClusterNode)])
    assert groups_of(store) == [list(SHARDS)]
    assert groups_of(node) == [[shard] for shard in SHARDS]

    # As a hosted cluster that passes for one server.
    monkeypatch.setattr(links, "primaries_info", lambda link: asyncio.sleep(0, [{}]))
    assert groups_of(node) == [[shard] for shard in SHARDS]
