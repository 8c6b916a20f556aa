"""Ports that stay free from when a test chooses them until the run ends, even while their server restarts."""

import fcntl
import os
import random
import socket
import threading
from functools import cache
from pathlib import Path

# Not under TMPDIR, which may differ between runs.
LOCK_FILE = f"/tmp/president-test-ports-{os.getuid()}.lock"
_LINUX_RANGE = Path("/proc/sys/net/ipv4/ip_local_port_range")
_turn = threading.Lock()


def ephemeral_ports():
    """The kernel gives these to outgoing connections and to listeners on port 0, so one can be taken at any time."""
    first, last = map(int, _LINUX_RANGE.read_text().split()) if _LINUX_RANGE.exists() else (49_152, 65_535)
    return range(first, last + 1)


def unclaimed(ports, lock_file):
    """Claims each port that it yields, by locking the byte at that offset of a file until this process exits."""
    # Never closed, since that would release the locks.
    locks = os.open(lock_file, os.O_WRONLY | os.O_CREAT, 0o600)
    for port in ports:
        try:
            fcntl.lockf(locks, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, port)
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        yield port


def free_port():
    """No other worker, and no other run of the tests, is given the same one."""
    with _turn:
        port = next(_supply(), None)
    assert port, f"no port from 10000 up is free, outside the kernel's ephemeral {ephemeral_ports()}"
    return port


@cache
def _supply():
    ports = list(set(range(10_000, 65_536)).difference(ephemeral_ports()))
    # In order, a run would begin with the ports of the last one, whose servers may still be stopping.
    random.SystemRandom().shuffle(ports)
    return unclaimed(ports, LOCK_FILE)
