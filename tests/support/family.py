"""The processes that a server has started."""

import subprocess

from tests.support.tools import need


def living():
    """The parent and command of every process, by its id."""
    columns = ("-o", "pid=", "-o", "ppid=", "-o", "stat=", "-o", "args=")
    listing = subprocess.run(
        [need("ps"), "-Aww", *columns], capture_output=True, text=True, errors="replace", check=True
    )
    rows = (line.split(None, 3) for line in listing.stdout.splitlines())
    return {int(pid): (int(parent), command) for pid, parent, state, command in rows if not state.startswith("Z")}


def children(pid, named=""):
    return [child for child, (parent, command) in living().items() if parent == pid and named in command]


def descendants(pid):
    return [each for child in children(pid) for each in (child, *descendants(child))]
