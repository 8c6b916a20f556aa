"""Sends commands to the primary that Redis Sentinel names, and follows it through a failover."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Final

from president_service.errors import ApiError
from president_service.store.server import ServerLink, cause_of
from president_service.store.wire import Endpoint, Login

_SENTINEL_TIMEOUT: Final = 0.5


class SentinelLink(ServerLink):
    def __init__(self, sentinels: Iterable[Endpoint], sentinel_login: Login, name: str, login: Login) -> None:
        super().__init__(Endpoint(name), login)  # `_find_server` looks the name up for each connection.
        self._name = name
        self._sentinels = [ServerLink(each, sentinel_login, _SENTINEL_TIMEOUT) for each in sentinels]
        """The last one to have answered is first."""

    async def leave_former_primaries(self) -> None:
        """For some seconds, a replaced primary still accepts writes that will be lost."""
        with suppress(ConnectionError):  # Games go on while the sentinels are down.
            primary = await self._find_server()
            for wire in [wire for wire in self._wires if wire.endpoint != primary]:
                wire.fail("the sentinels have named another primary")

    def close(self) -> None:
        super().close()
        for sentinel in self._sentinels:
            sentinel.close()

    async def _find_server(self) -> Endpoint:
        causes = ""
        for sentinel in self._sentinels:
            try:
                primaries = await sentinel.send("SENTINEL", "MASTERS")
            except ApiError as error:
                causes += f"; {cause_of(error)}"
                continue
            for fields in primaries:
                primary = dict(zip(fields[::2], fields[1::2], strict=True))
                # A sentinel that is cut off from the others still names the old primary, but sees that it is down.
                if primary[b"name"] == self._name.encode() and b"_down" not in primary[b"flags"]:
                    self._sentinels = sorted(self._sentinels, key=lambda each: each is not sentinel)
                    return Endpoint(primary[b"ip"].decode(), int(primary[b"port"]))
        raise ConnectionError(f"no sentinel knows of a working primary named {self._name}{causes}")
