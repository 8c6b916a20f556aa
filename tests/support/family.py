"""The processes that a server has started."""

from contextlib import suppress

import psutil


def living():
    """The ids of all processes that have not exited."""
    return {each.pid for each in psutil.process_iter(["status"]) if each.info["status"] != psutil.STATUS_ZOMBIE}


def children(pid, named=""):
    """The ids of those that have not exited, and whose command has `named` in it."""
    found = []
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(pid).children():
            with suppress(psutil.NoSuchProcess):
                if child.status() != psutil.STATUS_ZOMBIE and named in " ".join(child.cmdline()):
                    found.append(child.pid)
    return sorted(found)


def descendants(pid):
    return [each for child in children(pid) for each in (child, *descendants(child))]
