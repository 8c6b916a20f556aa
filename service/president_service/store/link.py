"""Connects to the Redis that an address names: one server, Sentinel or Cluster."""

from contextlib import ExitStack
from typing import TypeAlias

from president_service.errors import ApiError, StartupError
from president_service.store.address import RedisAddress
from president_service.store.cluster import ClusterLink
from president_service.store.keys import SHARDS, Keys
from president_service.store.replication import Replication
from president_service.store.sentinel import SentinelLink
from president_service.store.server import EACH_SHARD_ALONE, Pipeline, ServerLink, cause_of, error_code

Link: TypeAlias = Pipeline | ClusterLink


async def connect(address: RedisAddress, keys: Keys) -> Link:
    """Raises StartupError unless Redis answers."""
    try:
        if address.topology != "cluster" and (link := await _link_unless_cluster(address, keys)):
            return link
        cluster = ClusterLink(address.hosts, address.login(), keys)
        await cluster.read_slots()
        return cluster
    except ApiError as failure:
        raise StartupError(f"cannot use Redis at {address.shown}: {cause_of(failure)}") from None


async def _link_unless_cluster(address: RedisAddress, keys: Keys) -> Link | None:
    login, replication = address.login(), Replication(lambda: keys.fence(SHARDS[0]))
    link = (
        SentinelLink(address.hosts, address.sentinel_login(), address.primary_name, login, replication)
        if address.topology == "sentinel"
        else ServerLink(address.hosts[0], login, replication)
    )
    with ExitStack() as unless_kept:
        unless_kept.callback(link.close)
        if (await primaries_info(link))[0].get("cluster_enabled") == "1":
            return None
        if await _hides_a_cluster(link, keys):
            link.shard_groups = EACH_SHARD_ALONE
        unless_kept.pop_all()
    return link


async def primaries_info(link: Link) -> list[dict[str, str]]:
    """Each primary's INFO fields. Settings are read from these, since hosted Redis often forbids CONFIG."""
    return [
        {name: value for name, _, value in (line.partition(":") for line in text.decode(errors="replace").splitlines())}
        for text in await link.info()
    ]


async def _hides_a_cluster(link: Link, keys: Keys) -> bool:
    """Some hosted clusters pass for one server, and even take MGET across slots, but refuse such a script."""
    try:
        await link.send("EVAL", "#!lua flags=no-writes\nreturn 1", len(SHARDS), *map(keys.due, SHARDS))
    except ApiError as error:
        if error_code(error) in (None, "LOADING"):
            raise
        return True
    return False
