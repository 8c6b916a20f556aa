"""Sends commands to the primary that Redis Sentinel names, and follows it through a failover."""

import asyncio
from collections.abc import Iterable
from typing import Final, NamedTuple

from president_service.store.replication import Replication
from president_service.store.server import Pipeline, ServerLink, cause_of
from president_service.store.wire import Endpoint, Login

_SENTINEL_TIMEOUT: Final = 0.5
_BEFORE_ELECTION: Final = b"wait_start"


class _Survey(NamedTuple):
    primary: Endpoint | None
    deposed: set[Endpoint]
    causes: list[str]
    """Why some sentinels did not answer."""


class SentinelLink(Pipeline):
    def __init__(
        self, sentinels: Iterable[Endpoint], sentinel_login: Login, name: str, login: Login, replication: Replication
    ) -> None:
        super().__init__(login, replication)
        self._name = name
        self._sentinels = [ServerLink(each, sentinel_login, timeout=_SENTINEL_TIMEOUT) for each in sentinels]

    async def leave_former_primaries(self) -> None:
        """For some seconds, a replaced primary still accepts writes that will be lost."""
        primary, deposed, _ = await self._survey()
        for wire in list(self._wires):
            # Games go on while the sentinels are down.
            if wire.endpoint in deposed or primary not in (None, wire.endpoint):
                wire.fail("the sentinels are replacing this primary")

    def close(self) -> None:
        super().close()
        for sentinel in self._sentinels:
            sentinel.close()

    async def _find_server(self) -> Endpoint:
        primary, _, causes = await self._survey()
        if not primary:
            raise ConnectionError("; ".join([f"no sentinel knows of a working primary named {self._name}", *causes]))
        return primary

    async def _survey(self) -> _Survey:
        """Asks all the sentinels, since only the one that leads a failover knows of it at first."""
        asked = (sentinel.send("SENTINEL", "MASTERS") for sentinel in self._sentinels)
        answers = await asyncio.gather(*asked, return_exceptions=True)
        entries = (fields for answer in answers if isinstance(answer, list) for fields in answer)
        reports = [dict(zip(fields[::2], fields[1::2], strict=True)) for fields in entries]
        reports = [report for report in reports if report[b"name"] == self._name.encode()]
        # A sentinel that was cut off from the others has an older epoch, or else sees that its primary is down.
        epoch = max((int(report[b"config-epoch"]) for report in reports), default=0)
        working, deposed = [], set()
        for report in reports:
            endpoint = Endpoint(report[b"ip"].decode(), int(report[b"port"]))
            if int(report[b"config-epoch"]) < epoch:
                continue
            if report.get(b"failover-state", _BEFORE_ELECTION) != _BEFORE_ELECTION:
                deposed.add(endpoint)
            elif b"_down" not in report[b"flags"]:
                working.append(endpoint)
        causes = [cause_of(answer) for answer in answers if isinstance(answer, BaseException)]
        return _Survey(next((each for each in working if each not in deposed), None), deposed, causes)
