"""One run of the private Redis, from its start to its exit."""

import fcntl
import os
import shutil
import signal
import socket
import subprocess
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Final

_STOP_TIMEOUT: Final = 1.5
_OUTPUT_TIMEOUT: Final = 0.25
_LOG_BYTES: Final = 1 << 20

# The shell execs Redis, and leaves a child that waits for us to close its stdin. The pipe closes however this process
# ends, even by `kill -9`. The child then ends its process group, which holds only itself and Redis.
# With SIGXFSZ ignored, Redis logs that it met a file-size limit, instead of dying silently.
_TIED_TO_PARENT: Final = """
socket_folder=$1; shift
exec 3<&0
(
  trap '' TERM
  read -r _ <&3
  command -p rm -rf "$socket_folder"
  kill 0; command -p sleep 2; kill -9 0
) >/dev/null 2>&1 &
trap '' XFSZ
exec "$@"
"""


class RedisProcess:
    def __init__(self, program: Path, data_dir: Path, socket_path: Path) -> None:
        self._socket_path = socket_path
        self._warnings: deque[str] = deque(maxlen=3)
        options: list[str | Path] = [
            *("--port", "0", "--unixsocket", socket_path, "--unixsocketperm", "700"),
            *("--dir", data_dir, "--appendonly", "yes", "--save", ""),
            # With any other policy, Redis acknowledges a write that it could not append, and loses it on a clean exit.
            *("--appendfsync", "always"),
        ]
        with (data_dir / "redis.lock").open("w") as lock:
            # Redis inherits this lock, so this waits until an orphaned Redis from an earlier run has stopped.
            fcntl.flock(lock, fcntl.LOCK_EX)
            # A Redis that is killed while it compacts its data leaves these, and nothing else removes them.
            for leftover in data_dir.glob("temp-rewriteaof-*.aof"):
                leftover.unlink()
            shutil.rmtree(socket_path.parent, ignore_errors=True)
            socket_path.parent.mkdir(mode=0o700)
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _TIED_TO_PARENT, "sh", socket_path.parent, program, *options],
                stdin=subprocess.PIPE,
                # Not straight to the log file: a full disk would lose the line that says that the disk is full.
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[lock.fileno()],
                # Ctrl-C must not reach Redis before the calls in flight have finished.
                start_new_session=True,
            )
        self._reader = threading.Thread(target=self._read_output, args=[data_dir / "redis.log"], daemon=True)
        self._reader.start()

    @property
    def exit_code(self) -> int | None:
        return self._process.poll()

    @property
    def last_warnings(self) -> str:
        """Redis's last few warnings. After `stop`, they say why it exited."""
        return "; ".join(self._warnings)

    def ping(self) -> bytes:
        """Redis's reply: an error while it loads its data, and empty if none comes within a second."""
        with suppress(OSError), socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(1)
            probe.connect(str(self._socket_path))
            probe.sendall(b"PING\r\n")
            return probe.recv(256)
        return b""

    def stop(self) -> bool:
        """False if Redis had to be killed. That loses nothing, since every acknowledged write is on disk."""
        assert self._process.stdin
        self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_STOP_TIMEOUT)
        has_exited = self.exit_code is not None
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._reader.join(_OUTPUT_TIMEOUT)
        return has_exited

    def _read_output(self, log_path: Path) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                text = " ".join(line.decode(errors="replace").split())
                # A line is "pid:role date time level message". The level is # for a warning, and * for a notice.
                if "Ready to accept connections" in text:
                    self._warnings.clear()
                elif text and " * " not in text and " # WARNING" not in text:
                    self._warnings.append(text.split(" # ", 1)[-1])
                with suppress(OSError), log_path.open("ab") as log_file:
                    if log_file.tell() > _LOG_BYTES:
                        log_file.truncate(0)
                    log_file.write(line)
