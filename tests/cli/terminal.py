"""A command in a process of its own, typed to and read as a person would."""

import json
import os
import pty
import re
import select
import subprocess
import time

from tests.support.processes import PRESIDENT, clean_environment

PATIENCE = 60


def folders_in(home):
    return {"HOME": str(home), "XDG_STATE_HOME": str(home / "state"), "XDG_DATA_HOME": str(home / "data")}


def saved(home, kind):
    """The contents of the files of "seats" or of "guests"."""
    return [json.loads(path.read_text()) for path in sorted(home.glob(f"*/president/{kind}/*.json"))]


class Terminal:
    def __init__(self, arguments, home, env, *, piped=True, command="play"):
        """Unless it is `piped`, the input is a real terminal."""
        own = folders_in(home) | {"COLUMNS": "100", "PYTHONIOENCODING": "utf-8"}
        ours, theirs = reversed(os.pipe()) if piped else pty.openpty()
        self.keyboard = os.fdopen(ours, "wb", buffering=0)
        self.process = subprocess.Popen(
            [PRESIDENT, command, *arguments],
            stdin=theirs,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            env=clean_environment(own | {"TTY_COMPATIBLE": "0"} | env),
        )
        os.close(theirs)
        self._output = b""
        self._read_up_to = 0

    @property
    def output(self):
        return self._output.decode(errors="replace")

    def type(self, *lines):
        self.keyboard.write("".join(f"{line}\n" for line in lines).encode())

    def expect(self, pattern):
        """Waits for output that matches, after whatever was last expected."""
        deadline = time.monotonic() + PATIENCE
        while not (found := re.compile(pattern).search(self.output, self._read_up_to)):
            assert self._read(deadline), f"it ended without printing {pattern!r}:\n{self.output}"
        self._read_up_to = found.end()
        return found

    def exit_code(self):
        deadline = time.monotonic() + PATIENCE
        while self._read(deadline):
            pass
        assert "Traceback" not in self.output
        return self.process.wait(PATIENCE)

    def close(self):
        with self.process:
            self.process.kill()
        self.keyboard.close()

    def _read(self, deadline):
        ready, _, _ = select.select([self.process.stdout], [], [], max(0, deadline - time.monotonic()))
        assert ready, f"it has gone quiet after:\n{self.output}"
        chunk = self.process.stdout.read(65536)
        self._output += chunk
        return bool(chunk)
