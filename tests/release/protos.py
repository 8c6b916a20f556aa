"""The changes to the protos that would break the release's clients, or its stored games."""

import json
import subprocess
import sys
from pathlib import Path

FROZEN = Path(__file__).with_name("frozen") / "protos.binpb"
BUF = Path(sys.executable).with_name("buf")
_FOUND_PROBLEMS = 100
_API = {"use": ["FILE"], "ignore": ["google", "president_service"]}
# WIRE pairs messages by name, so by itself it would skip one that was renamed.
_STORE = {"use": ["WIRE", "PACKAGE_NO_DELETE", "PACKAGE_MESSAGE_NO_DELETE"], "ignore": ["google", "president"]}


def image(tree):
    """A buf image of the API and of the stored messages."""
    config = json.dumps({"version": "v2", "modules": [{"path": "proto"}, {"path": "service"}]})
    return subprocess.check_output([BUF, "build", "--config", config, "--exclude-source-info", "-o", "-"], cwd=tree)


def broken(built):
    return [problem for rules in (_API, _STORE) for problem in _problems(built, rules)]


def _problems(built, rules):
    config = json.dumps({"version": "v2", "breaking": rules})
    command = [BUF, "breaking", "-", "--against", FROZEN, "--config", config]
    done = subprocess.run(command, input=built, stdout=subprocess.PIPE)
    if done.returncode != _FOUND_PROBLEMS:
        done.check_returncode()
    return done.stdout.decode().splitlines()
