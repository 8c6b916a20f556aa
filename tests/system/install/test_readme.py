import json
import os
import re
import signal
import subprocess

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
