"""Fresh servers on loopback. President and its peer each get one core, and their own Redis on another."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from benchmarks.rows import Options
from president_cli.address import Address
from president_cli.loadtest.plan import OVER_HTTP, NoResult, Plan, Transport

PEER_FOLDER = Path(__file__).parent / "boardgame_io"

_HOST = "127.0.0.1"
_START_SECONDS = 60


@dataclass(frozen=True)
class Server:
    pid: int
    http: Address
    grpc: Address
    redis_pid: int
    redis_url: str

    def plan(self, transport: Transport = "stream", **load: Any) -> Plan:
        return Plan(self.http if transport in OVER_HTTP else self.grpc, transport, **load)


@contextmanager
def president(options: Options, *flags: str) -> Iterator[Server]:
    with _redis(options) as (redis_pid, redis_url), replica(redis_pid, redis_url, *flags) as server:
        yield server


@contextmanager
def president_with_standby(options: Options) -> Iterator[Server]:
    """Its Redis has a replica, on the same core."""
    with _redis(options, "--repl-diskless-sync-delay", "0") as (redis_pid, redis_url):
        port = redis_url.rpartition(":")[2]
        with _redis(options, "--replicaof", _HOST, port), replica(redis_pid, redis_url) as server:
            deadline = time.monotonic() + _START_SECONDS
            while not metric(server, "president_store_replicas"):
                if time.monotonic() > deadline:
                    raise NoResult("Redis's replica did not attach")
                time.sleep(0.1)
            yield server
            if not metric(server, "president_store_replicas"):
                raise NoResult("Redis's replica fell silent")


@contextmanager
def replica(redis_pid: int, redis_url: str, *flags: str) -> Iterator[Server]:
    http, grpc = _free_ports(2)
    command = [str(Path(sys.executable).with_name("president")), "serve", "--workers", "1", *flags]
    command += ["--http-port", str(http), "--grpc-port", str(grpc), "--redis-url", redis_url]
    with _pinned(command, core=0, probe=partial(fetch, Address(_HOST, http), "/readyz")) as pid:
        yield Server(pid, Address(_HOST, http), Address(_HOST, grpc), redis_pid, redis_url)


@contextmanager
def peer(options: Options) -> Iterator[Server]:
    if not (PEER_FOLDER / "node_modules").exists():
        subprocess.run(["npm", "ci", "--no-audit", "--no-fund"], cwd=PEER_FOLDER, stdout=sys.stderr, check=True)
    with _redis(options) as (redis_pid, redis_url):
        [port] = _free_ports(1)
        command = ["node", str(PEER_FOLDER / "server.js"), str(port), redis_url]
        with _pinned(command, core=0, probe=partial(fetch, Address(_HOST, port), "/games")) as pid:
            yield Server(pid, Address(_HOST, port), Address(_HOST, port), redis_pid, redis_url)


def fetch(address: Address, path: str) -> str:
    with build_opener(ProxyHandler({})).open(f"http://{address.authority}{path}", timeout=10) as response:
        return str(response.read(), "utf-8")


def metric(server: Server, name: str) -> float:
    """The sum of a metric over all its labels."""
    return sum(map(float, re.findall(rf"^{name}\S* (\S+)", fetch(server.http, "/metrics"), re.MULTILINE)))


def check_open_streams(server: Server, expected: int) -> None:
    if (count := round(metric(server, "president_open_streams"))) != expected:
        raise NoResult(f"the server has {count:,} open streams, not {expected:,}")


@contextmanager
def _redis(options: Options, *flags: str) -> Iterator[tuple[int, str]]:
    [port] = _free_ports(1)
    command = [str(options.redis_server), "--bind", _HOST, "--port", str(port), "--save", "", "--appendonly", "no"]
    with _pinned([*command, *flags], core=1, probe=lambda: socket.create_connection((_HOST, port)).close()) as pid:
        yield pid, f"redis://{_HOST}:{port}"


@contextmanager
def _pinned(command: list[str], core: int, probe: Callable[[], object]) -> Iterator[int]:
    pin = ["taskset", "--cpu-list", str(sorted(os.sched_getaffinity(0))[core])]
    env = {name: value for name, value in os.environ.items() if not name.startswith("PRESIDENT_")}
    env["NODE_ENV"] = "production"
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        with log.open("w") as output:
            process = subprocess.Popen(pin + command, cwd=folder, env=env, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _succeeds(probe):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise NoResult(f"{command[0]} did not start: {' '.join(log.read_text().split())[-500:]}")
                time.sleep(0.05)
            yield process.pid
        finally:
            process.kill()
            process.wait()


def _succeeds(probe: Callable[[], object]) -> bool:
    try:
        probe()
    except OSError:
        return False
    return True


def _free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(socket.create_server((_HOST, 0))).getsockname()[1] for _ in range(count)]
