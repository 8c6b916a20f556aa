"""Finds a Redis server executable, or downloads one."""

import asyncio
import fcntl
import shutil
import sys
from pathlib import Path
from typing import Final

from platformdirs import user_cache_path

from president_service.errors import StartupError

_VERSION: Final = "9.1.0"
_ADVICE: Final = "install valkey-server or redis-server (7 or later), or pass --redis-url"


def find_server(may_download: bool) -> Path:
    if on_path := shutil.which("valkey-server") or shutil.which("redis-server"):
        return Path(on_path)
    folder = user_cache_path("president") / f"valkey-{_VERSION}"
    complete = folder / ".complete"
    if not complete.exists():
        if not may_download:
            raise StartupError(f"there is no Redis server on PATH, and downloading one is turned off: {_ADVICE}")
        print(f"No Redis server on PATH: installing Valkey {_VERSION} from conda-forge in {folder}", file=sys.stderr)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / ".lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not complete.exists():
                    asyncio.run(_install(folder))
                    complete.touch()
        except Exception as error:  # rattler's errors have no common base.
            cause = str(error).partition("\n")[0]
            raise StartupError(f"could not download Valkey ({cause}): {_ADVICE}") from None
    return folder / "bin" / "valkey-server"


async def _install(folder: Path) -> None:
    # Imported here because it is large, seldom needed, and left out of the container image.
    import rattler

    packages = await rattler.solve(
        ["conda-forge"], [f"valkey-server =={_VERSION}"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, folder, show_progress=False)
