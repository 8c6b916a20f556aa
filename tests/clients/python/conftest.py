import asyncio
from contextlib import contextmanager

import pytest

from president_client import AsyncClient, AsyncSession, Client


class Blocking:
    """An async session, driven from a test that blocks."""

    def __init__(self, runner, session):
        self._runner, self._session = runner, session

    def __iter__(self):
        updates = aiter(self._session)
        while update := self._run(anext(updates, None)):
            yield update

    def __getattr__(self, name):
        member = getattr(self._session, name)
        return (lambda *args: self._run(member(*args))) if asyncio.iscoroutinefunction(member) else member

    def _run(self, awaitable):
        result = self._runner.run(asyncio.wait_for(awaitable, 60))
        return Blocking(self._runner, result) if isinstance(result, AsyncSession) else result


@pytest.fixture(params=["sync", "async"])
def session_of(request):
    """Opens a session of each kind in turn. `player` is a number, or else a token."""

    @contextmanager
    def session_of(address, table, player, after_sequence=None, include_signals=False, stay_after_end=False, **options):
        arguments = (address, table.tokens.get(player, player or ""))
        wanted = {
            "after_sequence": after_sequence,
            "include_signals": include_signals,
            "stay_after_end": stay_after_end,
        }
        if request.param == "sync":
            with Client(*arguments, **options) as client:
                yield client.session(table.id, **wanted)
            return

        async def connect():
            return AsyncClient(*arguments, **options)

        with asyncio.Runner() as runner:
            client = runner.run(connect())
            yield Blocking(runner, client.session(table.id, **wanted))
            runner.run(client.close())

    return session_of
