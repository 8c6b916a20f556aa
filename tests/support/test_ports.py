import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil

from tests.support.ports import ephemeral_ports, free_port, unclaimed
from tests.support.processes import Server
from tests.support.stores import ClusterNode, Sentinel
from tests.support.tools import ROOT


def start_worker(stack, ports):
    """A process that prints the ports which the expression gives, and lives until the stack closes."""
    code = f"from tests.support.ports import *; print(*{ports}, flush=True); open(0).read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return stack.enter_context(subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, **pipes))


def ports_of(worker):
    return [int(port) for port in worker.stdout.readline().split()]


def test_no_two_workers_are_given_one_port():
    """By chance alone, about fifty of these would be given twice."""
    with ExitStack() as stack:
        workers = [start_worker(stack, "[free_port() for _ in range(500)]") for _ in range(4)]
        ports = [port for worker in workers for port in ports_of(worker)]
    assert len(set(ports)) == 2000


def test_a_port_stays_claimed_while_nothing_listens_on_it_until_its_worker_exits(tmp_path):
    port, locks = free_port(), str(tmp_path / "locks")
    with ExitStack() as stack:
        assert ports_of(start_worker(stack, f"unclaimed([{port}], {locks!r})")) == [port]
        assert list(unclaimed([port], locks)) == []
    assert list(unclaimed([port], locks)) == [port]


def test_a_port_that_another_program_listens_on_is_passed_over(tmp_path):
    taken, free = free_port(), free_port()
    with socket.create_server(("127.0.0.1", taken)):
        assert list(unclaimed([taken, free], tmp_path / "locks")) == [free]


def test_the_kernel_never_hands_out_a_port_that_a_test_is_given():
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()) as client:
        assert listener.getsockname()[1] in ephemeral_ports()
        assert client.getsockname()[1] in ephemeral_ports()
    assert not any(free_port() in ephemeral_ports() for _ in range(100))


def test_servers_listen_only_on_claimed_ports(start):
    node = start(ClusterNode)
    processes = [start(Server), node, start(Sentinel, node)]
    listening = [
        connection.laddr.port
        for process in processes
        for connection in psutil.Process(process.pid).net_connections()
        if connection.status == psutil.CONN_LISTEN
    ]
    assert len(set(listening)) == 5
    assert not any(port in ephemeral_ports() for port in listening)
    for process in processes:
        process.kill()
    with ExitStack() as stack:
        assert ports_of(start_worker(stack, f"unclaimed({listening}, LOCK_FILE)")) == []
