"""A primary and a replica that lags behind it, which change places each time that the primary is killed."""

from contextlib import contextmanager

from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.support.stores import ClusterNode, Node, Sentinel, url_with_least_rights

_PATIENT_MS, _HASTY_MS = 600_000, 300
"""Until a node is taken for dead. Patience between kills keeps a busy machine from causing failovers of its own."""
_QUICK = ("--appendonly", "no", "--repl-diskless-sync-delay", 0)


class _Pair:
    def __init__(self, nodes):
        self.primary, self.standby = nodes
        self.relays = {node: Proxy(node.port) for node in nodes}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for relay in self.relays.values():
            relay.__exit__()

    @contextmanager
    def lagging(self, seconds):
        relay = self.relays[self.primary]
        relay.replication_lag = seconds
        yield
        relay.replication_lag = 0

    def kill_primary(self):
        """What is still in the relay is lost with it. Returns when the standby has taken over."""
        self.primary.kill()
        self.relays[self.primary].cut()
        self.primary, self.standby = self.standby, self.primary
        self._set_patience(_HASTY_MS)
        wait_until(self._has_failed_over)
        self._set_patience(_PATIENT_MS)

    def restart_standby(self):
        self.standby.start()
        self._attach_standby()

    def _attach_standby(self):
        url_with_least_rights([self.standby], "")
        wait_until(lambda: self.standby.info("master_link_status") == "up")


class SentinelPair(_Pair):
    def __init__(self, start):
        super().__init__([start(Node, *_QUICK) for _ in range(2)])
        self._sentinel = start(Sentinel, self.primary)
        self._sentinel.send("SENTINEL", "DEBUG", "info-period", 200, "tilt-period", 1000)
        url = url_with_least_rights([self.primary], f"{self._sentinel.address}/games")
        self.url = url.replace("redis://", "redis+sentinel://")
        self._attach_standby()

    def _attach_standby(self):
        self.standby.send("REPLICAOF", "127.0.0.1", self.relays[self.primary].port)
        super()._attach_standby()
        wait_until(lambda: any({b"slave", b"ok"} <= self._state(each) for each in self._ask("REPLICAS")))

    def _state(self, fields):
        report = dict(zip(fields[::2], fields[1::2], strict=True))
        return {report[b"flags"], report[b"master-link-status"]}

    def _ask(self, question):
        return self._sentinel.send("SENTINEL", question, "games")

    def _set_patience(self, milliseconds):
        self._sentinel.send("SENTINEL", "SET", "games", "down-after-milliseconds", milliseconds)

    def _has_failed_over(self):
        return str(self.primary.port).encode() == self._ask("MASTER")[5]


class ClusterPair(_Pair):
    """Two more primaries have one slot each, and no games. They are there to vote."""

    def __init__(self, start):
        *pair, one, another = nodes = [
            start(ClusterNode, *_QUICK, "--cluster-replica-validity-factor", 0) for _ in range(4)
        ]
        super().__init__(pair)
        self._voters = [one, another]
        for node, relay in self.relays.items():
            node.send("CONFIG", "SET", "cluster-announce-port", relay.port)
            node.command += ["--cluster-announce-port", str(relay.port)]
        for epoch, (node, *slots) in enumerate([(one, 0, 0), (another, 1, 1), (self.primary, 2, 16383)], 1):
            node.send("CLUSTER", "SET-CONFIG-EPOCH", epoch)
            node.send("CLUSTER", "ADDSLOTSRANGE", *slots)
        for index, node in enumerate(nodes):
            for other in nodes[:index]:
                node.send("CLUSTER", "MEET", "127.0.0.1", other.port, other.bus_port)
        wait_until(lambda: all(node.is_in_working_cluster() for node in nodes))
        self.standby.send("CLUSTER", "REPLICATE", self.primary.send("CLUSTER", "MYID"))
        self.url = url_with_least_rights(nodes, one.address)
        self._attach_standby()

    def _attach_standby(self):
        super()._attach_standby()
        primary_id = self.primary.send("CLUSTER", "MYID")
        wait_until(lambda: all(b"slave " + primary_id in voter.send("CLUSTER", "NODES") for voter in self._voters))

    def _set_patience(self, milliseconds):
        for node in (self.primary, *self._voters):
            node.send("CONFIG", "SET", "cluster-node-timeout", min(milliseconds, 15_000))

    def _has_failed_over(self):
        nodes = (self.primary, *self._voters)
        return self.primary.info("role") == "master" and all(node.is_in_working_cluster() for node in nodes)
