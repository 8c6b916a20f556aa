"""Finds the Redis servers on this machine, or downloads one."""

import asyncio
import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from platformdirs import user_cache_path

from president_service.errors import StartupError

_VERSION: Final = "9.1.0"
_ADVICE: Final = "install valkey-server or redis-server (7 or later), or pass --redis-url"


def find_server(may_download: bool) -> Path:
    return next(find_servers(may_download))


def find_servers(may_download: bool) -> Iterator[Path]:
    """Each server on PATH that is new enough, then the downloaded one. Raises StartupError if that cannot be had."""
    found = (
        shutil.which(name, path=folder) for name in ("valkey-server", "redis-server") for folder in os.get_exec_path()
    )
    yield from (Path(program) for program in dict.fromkeys(found) if program and _is_new_enough(program))

    folder = user_cache_path("president") / f"valkey-{_VERSION}"
    if not (folder / ".complete").exists():
        if not may_download:
            raise StartupError(f"PATH has no usable Redis server, and downloading one is turned off: {_ADVICE}")
        print(f"PATH has no usable Redis server: installing Valkey from conda-forge in {folder}", file=sys.stderr)
        try:
            _download_once(folder)
        except Exception as error:  # rattler's errors have no common base.
            cause = str(error).partition("\n")[0]
            raise StartupError(f"could not download Valkey ({cause}): {_ADVICE}") from None
    yield folder / "bin" / "valkey-server"


def _is_new_enough(program: str) -> bool:
    try:
        answer = subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return False
    major = re.search(rb" v=(\d+)\.", answer.stdout)
    return major is not None and int(major[1]) >= 7


def _download_once(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".complete").exists():
            asyncio.run(_install(folder))
            (folder / ".complete").touch()


async def _install(folder: Path) -> None:
    # Imported here because it is large, seldom needed, and left out of the container image.
    import rattler

    packages = await rattler.solve(
        ["conda-forge"], [f"valkey-server =={_VERSION}"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, folder, show_progress=False)
