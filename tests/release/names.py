"""The names that a program may rely on, one fact a line. `python -m tests.release.names` prints this tree's.

A compatible change only adds lines. A line of `frozen/names.txt` that no longer holds is a break.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from president_cli import president
from tests.release.command_names import command_lines, outcome_lines
from tests.release.goldens import KEY_FLAGS
from tests.release.javascript_names import declaration_lines, web_table_lines
from tests.release.python_names import package_lines
from tests.release.service_names import service_lines
from tests.support.processes import Server
from tests.support.tools import ROOT

FROZEN = Path(__file__).with_name("frozen") / "names.txt"
_PACKAGES = ("president_engine", "president_engine.bots", "president_client", "president_bridge.bots")
_SOURCE_FOLDERS = ("cli", "clients/python", "engine", "service")
_NOT_FOR_USERS = ("architecture.md",)
_PYTHON_CLASS = re.compile(r"python [a-z_.]+\.([A-Z]\w*)(?:\.([a-z]\w*)|(\())")


def present(tree):
    """The lines that hold for a source tree. It is read in a process of its own, which imports that tree."""
    env = os.environ | {"PYTHONPATH": os.pathsep.join(str(tree / folder) for folder in _SOURCE_FOLDERS)}
    command = [sys.executable, "-m", "tests.release.names", tree]
    return set(subprocess.check_output(command, cwd=ROOT, env=env, encoding="utf-8").splitlines())


def broken(lines):
    return sorted(set(FROZEN.read_text(encoding="utf-8").splitlines()) - lines)


def documented(lines, tree):
    """Leaves out the Python attributes, methods and constructors that no user doc or example shows."""
    pages = [path for path in (tree / "README.md", *tree.glob("docs/*.md")) if path.name not in _NOT_FOR_USERS]
    texts = [page.read_text(encoding="utf-8") for page in pages]
    code = [found for text in texts for found in re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL)]
    # The docs link to this file as the description of each event.
    sources = (tree / "engine/president_engine/events.py", *tree.glob("examples/*/*.py"))
    shown = "\n".join([*code, *(path.read_text(encoding="utf-8") for path in sources)])
    words, called = set(re.findall(r"\w+", shown)), set(re.findall(r"(\w+)\(", shown))
    calls = {re.sub("(?<=.)(?=[A-Z])", "_", name).lower() for name in re.findall(r"calls (\w+)", "\n".join(lines))}

    def is_shown(line):
        if not (found := _PYTHON_CLASS.match(line)):
            return True
        owner, member, is_constructor = found.groups()
        return owner in called if is_constructor else member in words or member in calls

    return set(filter(is_shown, lines))


def _read(tree):
    yield from (line for package in _PACKAGES for line in package_lines(package))
    yield from declaration_lines(tree / "clients/javascript/types")
    yield from web_table_lines(tree / "clients/web")
    yield from command_lines("president", president)
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, *KEY_FLAGS).start()
        try:
            yield from service_lines(server)
            yield from outcome_lines(server)
        finally:
            server.stop()


if __name__ == "__main__":
    print(*sorted(set(_read(Path(sys.argv[1]) if sys.argv[1:] else ROOT))), sep="\n")
