"""Node, with the SDK loaded, driven from a test."""

import json
import subprocess
from pathlib import Path

from tests.support.tools import ROOT, need

SDK = ROOT / "clients/javascript"


def node_command():
    return [need("node"), "--experimental-websocket", "--no-warnings"]


def with_packages(folder):
    """The folder, once it has its npm packages."""
    if not (folder / "node_modules").exists():
        subprocess.run([need("npm"), "ci", "--no-audit"], cwd=folder, check=True)
    return folder


def run(*command, cwd, **options):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    return done.stdout


def tsc(*arguments, cwd):
    run(with_packages(SDK) / "node_modules/.bin/tsc", *arguments, cwd=cwd)


def run_module(code, project):
    return run(*node_command(), "--input-type=module", input=code, cwd=project)


class Node:
    """Calling it evaluates an expression, with the keywords as globals. evaluate.js has the other names in scope."""

    def __init__(self):
        command = [*node_command(), Path(__file__).with_name("evaluate.js")]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __call__(self, expression, **values):
        print(json.dumps({"expression": expression, "values": values}), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        assert answer, f"Node failed at {expression}"
        return json.loads(answer)

    def connect(self, port, options="{}", **values):
        """Sets `client`."""
        defaults = "onRetry: (error) => retries.push(error.reason)"
        self(f"void (client = createClient('http://127.0.0.1:{port}', {{ {defaults}, ...{options} }}))", **values)

    def open(self, port, table, player, options="{}", **values):
        """Sets `client`, `gameId` and `session`, and returns the first update. `player` may be a token."""
        self.connect(port, "{ token }", token=table.tokens.get(player, player or ""), gameId=table.id, **values)
        defaults = "onConnection: (connection) => connections.push(connection)"
        return self(f"next((session = client.session(gameId, {{ {defaults}, ...{options} }})))")

    def next(self):
        return self("next(session)")

    def close(self):
        self._process.kill()
        self._process.communicate()


def view(table, token=""):
    """The JSON of the server's view, as it was sent."""
    return table.api.json("GET", f"/v1/games/{table.id}", table.tokens.get(token, token or ""))["game"]


def kinds(update):
    return [name for event in update["events"] for name in event.keys() - {"sequence", "time"}]
