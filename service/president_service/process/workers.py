"""Several serving processes on the same two ports. Each is a replica like any other, so one that dies is replaced."""

import multiprocessing
import os
import shutil
import signal
import socket
import tempfile
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Final

from prometheus_client import multiprocess

from president_service import logs, metrics
from president_service.errors import StartupError
from president_service.parent_watch import on_parent_death
from president_service.process import app
from president_service.settings import Settings
from president_service.store.address import RedisAddress

_CHECK_INTERVAL: Final = 0.5


def run(settings: Settings, redis: RedisAddress, http_listener: socket.socket, on_ready: Callable[[], object]) -> None:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    context = multiprocessing.get_context("spawn")
    readiness, report_ready = context.Pipe(duplex=False)

    def start_worker(ready: Connection | None) -> BaseProcess:
        worker = context.Process(target=_work, args=(settings, redis, http_listener, ready))
        worker.start()
        return worker

    with tempfile.TemporaryDirectory(prefix="president-metrics-") as metrics_folder:
        os.environ[metrics.SHARED_FOLDER_VARIABLE] = metrics_folder
        workers = [start_worker(report_ready) for _ in range(settings.workers)]
        try:
            for _ in workers:
                if readiness not in wait([readiness, *(worker.sentinel for worker in workers)]):
                    raise StartupError("a worker stopped as it started")
                readiness.recv()
            on_ready()
            while not stop.wait(_CHECK_INTERVAL):
                for index, worker in enumerate(workers):
                    if not worker.is_alive():
                        logs.log.error("worker_died", exit_code=worker.exitcode, action="starting another")
                        multiprocess.mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
                        workers[index] = start_worker(None)
        finally:
            http_listener.close()
            for worker in workers:
                worker.terminate()
            for worker in workers:
                worker.join()


def _work(settings: Settings, redis: RedisAddress, http_listener: socket.socket, ready: Connection | None) -> None:
    logs.configure(settings.log_level)
    on_parent_death(_clean_up_and_exit)
    try:
        app.run(settings, redis, http_listener, lambda: ready.send(None) if ready else None)
    except StartupError as error:
        logs.log.error(str(error))
        raise SystemExit(1) from None


def _clean_up_and_exit() -> None:
    shutil.rmtree(os.environ[metrics.SHARED_FOLDER_VARIABLE], ignore_errors=True)
    os._exit(1)
