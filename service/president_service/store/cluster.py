"""Sends each command to the primary that holds its key, in a Redis Cluster."""

import asyncio
import random
import re
from binascii import crc_hqx
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any, Final

from president_service.errors import StoreUnavailable
from president_service.store.keys import SHARDS, Keys
from president_service.store.replication import Replication
from president_service.store.server import EACH_SHARD_ALONE, TIMEOUT, ServerLink, error_code, translate_error
from president_service.store.wire import Argument, Endpoint, Login, OnLost, OnReply, Wire

_SLOTS: Final = 16384
_HASH_TAG: Final = re.compile(r"[^{]*\{([^}]+)\}")
_KEY_POSITIONS: Final[dict[Argument, int]] = {"EVAL": 3, "EVALSHA": 3, "XREAD": -2}
_MAY_PASS: Final = (None, "ASK", "MOVED", "TRYAGAIN", "CLUSTERDOWN", "READONLY", "LOADING")
"""No reply, or a refusal that came before the command ran. After any other, a repeat could hide a script's failure."""
_RETRIES: Final = 5
_REFRESH_DELAY: Final = 0.05
_SLOT_MAP_TIMEOUT: Final = TIMEOUT / 2


def slot_of(key: str) -> int:
    tag = _HASH_TAG.match(key)
    return crc_hqx((tag[1] if tag else key).encode(), 0) % _SLOTS


class ClusterLink:
    """Keeps one connection to each primary, and reads the slot map again when a command fails."""

    def __init__(self, seeds: Sequence[Endpoint], login: Login, keys: Keys) -> None:
        self.shard_groups: Sequence[Sequence[int]] = EACH_SHARD_ALONE
        self._seeds = seeds
        """Always asked too, in case every node restarts at a new address."""
        self._login = login
        self._keys = keys
        self._shard_slots = [slot_of(keys.due(shard)) for shard in SHARDS]
        self._owners: list[Endpoint] = []
        """By slot."""
        self._members: set[Endpoint] = set()
        self._links: dict[Endpoint, ServerLink] = {}
        self._refresh: asyncio.Task[None] | None = None

    async def send(self, *command: Argument) -> Any:
        slot = slot_of(str(command[_KEY_POSITIONS.get(command[0], 1)]))
        try:
            return await self._link_to(self._owners[slot]).send(*command)
        except StoreUnavailable as error:
            failure = error
        with suppress(TimeoutError):
            async with asyncio.timeout(TIMEOUT):
                for _ in range(_RETRIES):
                    if error_code(failure) not in _MAY_PASS:
                        break
                    try:
                        return await self._send_again(command, slot, failure)
                    except StoreUnavailable as error:
                        failure = error
        raise failure

    async def open_wire(self, on_reply: OnReply, on_lost: OnLost) -> Wire:
        # Every node gets every published message. But only a node that gets our commands is noticed when it leaves.
        return await self._link_to(random.choice(list(self._primaries()))).open_wire(on_reply, on_lost)

    def may_lag(self, key: str) -> bool:
        return self._link_to(self._owners[slot_of(key)]).may_lag(key)

    def replications(self) -> list[Replication]:
        return [each for primary in self._primaries() for each in self._link_to(primary).replications()]

    def shard_of_each_primary(self) -> Sequence[int]:
        return list(self._primaries().values())

    async def leave_former_primaries(self) -> None:
        """A node that has left the cluster keeps its subscribers, and never sends them another message."""
        for endpoint in self._links.keys() - self._primaries():
            self._links[endpoint].drop_subscribers()
            if endpoint not in self._owners:
                self._links.pop(endpoint).close()

    async def info(self) -> list[bytes]:
        return [await self._link_to(primary).send("INFO") for primary in set(self._owners)]

    def close(self) -> None:
        if self._refresh:
            self._refresh.cancel()
        for link in self._links.values():
            link.close()

    async def read_slots(self) -> None:
        """Takes the first complete slot map that a node gives. A node that has left the cluster gives an empty one."""
        nodes = list(self._members.union(self._seeds))
        for node in random.sample(nodes, len(nodes)):
            try:
                with closing(ServerLink(node, self._login, timeout=_SLOT_MAP_TIMEOUT)) as link:
                    return self._take_slots(await link.send("CLUSTER", "SLOTS"), node)
            except StoreUnavailable as error:
                failure = error
        raise failure

    def _take_slots(self, ranges: list[Any], source: Endpoint) -> None:
        owners, members = [], set()
        for first, last, *nodes in sorted(ranges, key=lambda each: each[0]):
            # The primary comes first. A node with no host is at the address that we asked.
            endpoints = [Endpoint(host.decode() if host else source.host, port) for host, port, *_ in nodes]
            owners += [endpoints[0]] * (last + 1 - first)
            members.update(endpoints)
        if len(owners) != _SLOTS:
            raise translate_error(ConnectionError("some of the cluster's slots are not covered by any node"))
        self._owners, self._members = owners, members

    async def _send_again(self, command: Sequence[Argument], slot: int, failure: StoreUnavailable) -> Any:
        code = error_code(failure)
        if code not in ("ASK", "MOVED"):
            await asyncio.shield(self._refresh_soon())
            return await self._link_to(self._owners[slot]).send(*command)
        host, _, port = str(failure.__cause__).split()[2].rpartition(":")
        target = Endpoint(host or self._owners[slot].host, int(port))
        link = self._link_to(target)
        if code == "ASK":  # The slot is being moved, and this key has gone already.
            return await link.send_asking(*command)
        self._owners[slot] = target
        self._members.add(target)
        self._refresh_soon()
        return await link.send(*command)

    def _refresh_soon(self) -> asyncio.Task[None]:
        """All the commands that fail together share one refresh."""

        async def refresh() -> None:
            await asyncio.sleep(_REFRESH_DELAY)
            with suppress(StoreUnavailable):
                await self.read_slots()

        if not self._refresh or self._refresh.done():
            self._refresh = asyncio.create_task(refresh())
        return self._refresh

    def _primaries(self) -> dict[Endpoint, int]:
        """Each primary that holds games, with one of its shards."""
        return {self._owners[slot]: shard for shard, slot in enumerate(self._shard_slots)}

    def _link_to(self, endpoint: Endpoint) -> ServerLink:
        if endpoint not in self._links:
            self._links[endpoint] = ServerLink(endpoint, self._login, Replication(partial(self._fence_key, endpoint)))
        return self._links[endpoint]

    def _fence_key(self, primary: Endpoint) -> str:
        """In a random one of its shards, since a node refuses new keys in a slot that it is giving away."""
        shards = [shard for shard, slot in enumerate(self._shard_slots) if self._owners[slot] == primary]
        return self._keys.fence(random.choice(shards or SHARDS))
