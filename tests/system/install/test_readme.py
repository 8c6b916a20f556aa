import json
import os
import re
import shutil
import signal
import subprocess
import sys

from tests.support.ports import free_port
from tests.support.processes import Process, wait_until
from tests.support.tools import ROOT, need

README = (ROOT / "README.md").read_text()
RUN, FIRST_MOVE, WATCH = re.findall(r"```sh\n(.*?)```", README, re.DOTALL)[:3]


class Make(Process):
    def is_ready(self):
        return "President is ready" in self.output()


def test_the_readme_takes_a_newcomer_to_a_first_move(tmp_path):
    need("curl")
    port = free_port()
    settings = {"PRESIDENT_HTTP_PORT": str(port), "PRESIDENT_GRPC_PORT": "0", "PRESIDENT_DATA_DIR": str(tmp_path)}
    assert RUN.split()[:2] == ["make", "run"]
    # Make hands the ARGS of `make test` down to this one, unless they are set anew.
    server = Make([need("make"), "-C", ROOT, "run", "ARGS="], tmp_path, settings).start()
    output = tmp_path / "commands.log"
    with output.open("w") as file:
        commands = (FIRST_MOVE + "echo\n" + WATCH).replace("8080", str(port))
        shell = subprocess.Popen(["sh", "-e", "-c", commands], stdout=file, start_new_session=True)
    try:
        wait_until(lambda: shell.poll() is not None or '"cardsPlayed"' in output.read_text())
        moved = json.loads(output.read_text().partition("\n")[0])["game"]
        assert moved["table"][0]["player"] == moved["you"]["player"] == 1
        assert "\ndata: " in output.read_text()
    finally:
        if shell.poll() is None:
            os.killpg(shell.pid, signal.SIGTERM)
        shell.wait()
        server.stop()


def test_make_refuses_an_old_python_and_then_works_with_a_newer_one(tmp_path):
    for name in "Makefile", "pyproject.toml":
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "requirements").mkdir()
    (tmp_path / "requirements/runtime.txt").touch()
    # This Python, giving the version of Apple's.
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info, sys.version = (3, 9, 6), '3.9.6 (Apple)'")
    (old := tmp_path / "old-python").write_text(f'#!/bin/sh\nPYTHONPATH={tmp_path} exec {sys.executable} "$@"\n')
    old.chmod(0o755)

    def make(python):
        command = [need("make"), ".venv/runnable", f"PYTHON={python}", "PIP_INSTALL=true"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert "needs Python 3.11 or later, and this is 3.9.6" in make(old).stderr
    assert not (tmp_path / ".venv").exists()

    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/python").symlink_to(old)
    assert make(sys.executable).returncode == 0
    assert (tmp_path / ".venv/bin/python").resolve() != old
