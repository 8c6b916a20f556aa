"""What start-up checks about Redis."""

from typing import Final

from president_service.errors import StartupError
from president_service.store.connect import RedisAddress, connect, server_info

_OLDEST_VERSION: Final = 7


async def inspect(address: RedisAddress) -> list[str]:
    """Returns a warning for each setting that can lose games. Raises StartupError if this Redis will not do at all."""
    link = await connect(address)
    try:
        info = await server_info(link)
    finally:
        await link.close()

    version = info.get("redis_version", str(_OLDEST_VERSION))
    if int(version.partition(".")[0]) < _OLDEST_VERSION:
        raise StartupError(f"Redis at {address.shown} is version {version}; it must be {_OLDEST_VERSION}+, or Valkey")
    warnings = []
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        warnings.append(f"Redis has maxmemory-policy {policy}, which can evict half a game: set it to noeviction")
    if info.get("aof_enabled") == "0":
        warnings.append("Redis has no append-only file, so a restart loses moves or whole games: set appendonly yes")
    return warnings
