"""The Redis that `serve` runs for itself when it is given none."""

import fcntl
import shutil
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Final

from president_service.errors import StartupError
from president_service.logs import log
from president_service.process.redis_process import RedisProcess

_START_TIMEOUT: Final = 120.0
_CHECK_INTERVAL: Final = 1.0
_MOST_MISSED_PINGS: Final = 10
"""A missed ping takes up to 2 s. Pings are counted instead of seconds, so that a suspended machine is not a hang."""


@contextmanager
def private_redis(programs: Iterable[Path], data_dir: Path) -> Iterator[str]:
    """Runs the first program that can load `data_dir`, restarts it if it dies or hangs, and gives its URL."""
    with _lock_data_dir(data_dir):
        server = _Server(data_dir.resolve())
        try:
            server.start(programs)
            threading.Thread(target=server.keep_running, daemon=True).start()
            yield f"unix://{server.socket_path}?scrub_aof=true"
        finally:
            server.stop()


def _lock_data_dir(data_dir: Path) -> IO[str]:
    """Locks the folder, since two servers on one folder would corrupt it."""
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (data_dir / "serve.lock").open("w")
    except OSError as error:
        raise StartupError(f"cannot keep data in {data_dir}: {error.strerror}; pass another --data-dir") from None
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise StartupError(f"another server is using {data_dir}: stop it, or pass another --data-dir") from None
    return lock


class _Server:
    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir
        # Not in the data folder, nor under TMPDIR: a socket's path cannot be longer than 107 bytes.
        self.socket_path = Path(tempfile.mkdtemp(prefix="president-", dir="/tmp")) / "redis.sock"
        self._process: RedisProcess | None = None
        self._stopping = threading.Event()
        self._replacing = threading.Lock()

    def start(self, programs: Iterable[Path]) -> None:
        """Trying each program is safe: a server that cannot read the data exits without changing it."""
        failures = []
        try:
            for program in programs:
                self._program = program
                if (failure := self._load_data()) is None:
                    return
                failures.append(f"{program} said: {failure}")
        except StartupError as error:
            if not failures:
                raise
            failures.append(str(error))
        # Redis reports Valkey's format as damage, and suggests a repair that would discard the data.
        raise StartupError(
            f"the private Redis did not start on {self._data_dir}. If another version of Redis or Valkey wrote that "
            f"folder, do not repair it: put that version on PATH, or pass another --data-dir. {'. '.join(failures)}"
        )

    def _load_data(self) -> str | None:
        """Starts the program, and waits until it answers. Returns its warnings if it fails."""
        process = self._spawn()
        deadline = time.monotonic() + _START_TIMEOUT
        while not process.ping().startswith(b"+PONG"):
            if process.exit_code is not None or time.monotonic() > deadline:
                process.stop()
                self._process = None
                return process.last_warnings
            time.sleep(0.02)
        return None

    def keep_running(self) -> None:
        while self._wait_for_failure():
            with self._replacing:
                if self._stopping.is_set():
                    return
                self._retire(has_failed=True)
                try:
                    self._spawn()
                except StartupError as error:
                    log.error("private_redis_died", cause=str(error), action="starting it again")

    def stop(self) -> None:
        self._stopping.set()
        # With a timeout: on a frozen disk the old Redis cannot die, so a restart waits for its file lock for ever.
        if self._replacing.acquire(timeout=1):
            self._retire(has_failed=False)
            self._replacing.release()
        shutil.rmtree(self.socket_path.parent, ignore_errors=True)

    def _spawn(self) -> RedisProcess:
        try:
            self._process = RedisProcess(self._program, self._data_dir, self.socket_path)
        except OSError as error:
            raise StartupError(f"the private Redis did not start: {error}") from None
        return self._process

    def _retire(self, has_failed: bool) -> None:
        """Stops the process, and logs an error if it had died or hung."""
        process, self._process = self._process, None
        if not process:
            return
        exit_code = process.exit_code
        has_exited = process.stop()
        action = "starting it again" if has_failed else "shutting down"
        if exit_code is not None:
            log.error("private_redis_died", exit_code=exit_code, cause=process.last_warnings, action=action)
        elif has_failed or not has_exited:
            log.error("private_redis_hung", action=action)

    def _wait_for_failure(self) -> bool:
        """True once Redis has died or hung, and False at shutdown."""
        missed = 0
        while not self._stopping.wait(_CHECK_INTERVAL):
            if not self._process or self._process.exit_code is not None:
                return True
            missed = 0 if self._process.ping() else missed + 1
            if missed == _MOST_MISSED_PINGS:
                return True
        return False
