"""Clean Python environments, made with uv."""

import json
import os
import subprocess
import sys
from pathlib import Path

from packaging.version import Version

from tests.support.tools import ROOT

UV = Path(sys.executable).with_name("uv")


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"UV_NO_CONFIG": "1"})
    assert done.returncode == 0, done.stderr
    return done.stdout


def install(source, folder):
    """A new environment, and the names of all that is in it."""
    environment = folder / "environment"
    run(UV, "venv", "--python", sys.executable, environment)
    run(UV, "pip", "install", "--python", environment, "-c", ROOT / "requirements/runtime.txt", source)
    return environment, set(versions_in(environment))


def versions_in(environment):
    listed = json.loads(run(UV, "pip", "list", "--python", environment, "--format=json"))
    return {each["name"]: Version(each["version"]) for each in listed}
