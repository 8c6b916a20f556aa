"""The Redis that `serve` runs for itself when it is given none."""

import fcntl
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Final

from president_service.errors import StartupError
from president_service.logs import log

_START_TIMEOUT: Final = 120.0

# The shell execs Redis, and leaves a child that waits for us to close its stdin. The pipe closes however this process
# ends, even by `kill -9`. The child then kills its process group, which holds only itself and Redis.
_TIED_TO_PARENT: Final = """
socket_folder=$1; shift
exec 3<&0
(read -r _ <&3; rm -rf "$socket_folder"; kill 0) &
exec "$@"
"""


@contextmanager
def private_redis(program: Path, data_dir: Path) -> Iterator[str]:
    """Runs a server on `data_dir`, starting it again if it dies, and gives its URL."""
    with _lock_data_dir(data_dir):
        server = _Server(program, data_dir)
        try:
            server.start()
            threading.Thread(target=server.keep_running, daemon=True).start()
            yield f"unix://{server.socket_path}"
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
    def __init__(self, program: Path, data_dir: Path) -> None:
        self._program = program
        self._data_dir = data_dir.resolve()
        # Not in the data folder, nor under TMPDIR: a socket's path cannot be longer than 107 bytes.
        self.socket_path = Path(tempfile.mkdtemp(prefix="president-", dir="/tmp")) / "redis.sock"
        self._process: subprocess.Popen[bytes] | None = None
        self._stopping = threading.Event()
        self._starting = threading.Lock()

    def start(self) -> None:
        # On a restart, append to the log: it says why Redis died.
        log_path, log_mode = self._data_dir / "redis.log", "a" if self._process else "w"
        with (self._data_dir / "redis.lock").open("w") as lock, log_path.open(log_mode) as output:
            # Redis inherits this lock, so this waits until an orphaned Redis from an earlier run has finished saving.
            fcntl.flock(lock, fcntl.LOCK_EX)
            shutil.rmtree(self.socket_path.parent, ignore_errors=True)
            self.socket_path.parent.mkdir(mode=0o700)
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _TIED_TO_PARENT, "sh", self.socket_path.parent, self._program, *self._options()],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
                pass_fds=[lock.fileno()],
                # Ctrl-C must not reach Redis before the calls in flight have finished.
                start_new_session=True,
            )
        deadline = time.monotonic() + _START_TIMEOUT
        while not self._answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise StartupError(f"the private Redis did not start: see {log_path}")
            time.sleep(0.02)

    def keep_running(self) -> None:
        while self._process:
            self._process.wait()
            if self._stopping.wait(1):
                return
            log.error("private_redis_died", action="starting it again")
            with self._starting, suppress(StartupError):
                self._release()
                if not self._stopping.is_set():
                    self.start()

    def stop(self) -> None:
        self._stopping.set()
        with self._starting:
            self._release()

    def _release(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.close()
            self._process.wait()

    def _options(self) -> list[str | Path]:
        return [
            *("--port", "0", "--unixsocket", self.socket_path, "--unixsocketperm", "700"),
            *("--dir", self._data_dir, "--appendonly", "yes", "--save", ""),
        ]

    def _answers(self) -> bool:
        with suppress(OSError), socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(1)
            probe.connect(str(self.socket_path))
            probe.sendall(b"PING\r\n")
            return probe.recv(64).startswith(b"+PONG")
        return False
