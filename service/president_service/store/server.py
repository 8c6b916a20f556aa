"""Sends commands to one Redis server. A command may be sent twice, so every one that we use is safe to repeat."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Final, TypeAlias
from weakref import WeakSet

from president_service.errors import ApiError, StoreUnavailable, game_corrupt
from president_service.store.keys import SHARDS
from president_service.store.replication import Replication
from president_service.store.wire import Argument, Endpoint, Login, OnLost, OnReply, RedisError, Wire, packed

_Batch: TypeAlias = list[tuple[bytes, asyncio.Future[Any]]]

TIMEOUT: Final = 3.0
FAILURES: Final = (RedisError, OSError)
"""All that a wire raises or reports. OSError includes a timeout."""
EACH_SHARD_ALONE: Final = tuple((shard,) for shard in SHARDS)


class Pipeline(ABC):
    """One connection to one server. Commands that arrive while others are in flight are pipelined as one batch.

    With a `replication`, a batch is answered only once the server's replicas have all that it wrote or read.
    """

    def __init__(self, login: Login, replication: Replication | None, timeout: float = TIMEOUT) -> None:
        self.shard_groups: Sequence[Sequence[int]] = (SHARDS,)
        """The shards whose keys one command may name together: all in one group, or in a cluster each alone."""
        self._login = login
        self._replication = replication
        self._timeout = timeout
        self._wires = WeakSet[Wire]()
        """This link's own, and subscribers'."""
        self._loop = asyncio.get_running_loop()
        self._wire: Wire | None = None
        self._step: asyncio.Task[None] | None = None
        """What the batch in flight is waiting for, if not for replies."""
        self._waiting: _Batch = []
        self._in_flight: _Batch = []
        self._answers: list[Any] = []
        self._answers_due = 0
        self._was_sent_again = False
        self._deadline = 0.0
        self._watchdog: asyncio.TimerHandle | None = None

    def send(self, *command: Argument) -> asyncio.Future[Any]:
        """Gives the raw RESP2 reply. Raises an ApiError, whose cause is one of FAILURES."""
        reply = self._loop.create_future()
        self._waiting.append((packed(*command), reply))
        if not self._in_flight and len(self._waiting) == 1:
            self._start_batch()
        return reply

    def send_asking(self, *command: Argument) -> asyncio.Future[Any]:
        """For a key whose slot a cluster node is importing. Nothing may come between ASKING and the command."""
        ignored, reply = self._loop.create_future(), self._loop.create_future()
        ignored.cancel()
        self._waiting += (packed("ASKING"), ignored), (packed(*command), reply)
        if not self._in_flight and len(self._waiting) == 2:
            self._start_batch()
        return reply

    def may_lag(self, key: str) -> bool:
        """Whether a message about this key may tell of a write that the replicas have yet to confirm."""
        return self._replication is not None and self._replication.may_lag

    def replications(self) -> list[Replication]:
        """One for each primary."""
        return [self._replication] if self._replication else []

    async def open_wire(self, on_reply: OnReply, on_lost: OnLost) -> Wire:
        """A new connection, such as a subscriber needs. It is lost when its server is replaced or removed."""
        wire = Wire(await self._find_server())
        await wire.open(self._login, on_reply, on_lost)
        self._wires.add(wire)
        return wire

    def shard_of_each_primary(self) -> Sequence[int]:
        return SHARDS[:1]

    @abstractmethod
    async def leave_former_primaries(self) -> None:
        """Disconnects from servers that have been replaced or removed, and may not know it."""

    async def info(self) -> list[bytes]:
        """What each primary answers to INFO."""
        return [await self.send("INFO")]

    def drop_subscribers(self) -> None:
        for wire in [wire for wire in self._wires if wire is not self._wire]:
            wire.fail("the server no longer holds games")

    def close(self) -> None:
        self._in_flight, self._waiting = self._in_flight + self._waiting, []
        self._fail(ConnectionError("the connection was closed"))
        self.drop_subscribers()

    @abstractmethod
    async def _find_server(self) -> Endpoint: ...

    def _start_batch_if_wanted(self) -> None:
        if all(reply.cancelled() for _, reply in self._waiting):
            self._waiting = []
        elif not self._in_flight:
            self._start_batch()

    def _start_batch(self) -> None:
        self._in_flight, self._waiting = self._waiting, []
        self._was_sent_again = False
        self._deadline = self._loop.time() + self._timeout
        self._watchdog = self._watchdog or self._loop.call_later(self._timeout, self._check_deadline)
        self._write_batch()

    def _write_batch(self) -> None:
        self._answers = []
        if self._wire:
            self._write([command for command, _ in self._in_flight])
        else:
            self._step = self._loop.create_task(self._connect())

    def _write(self, commands: list[bytes]) -> None:
        assert self._wire
        if self._replication:
            commands += self._replication.commands()
        self._answers_due = len(self._answers) + len(commands)
        self._wire.write(b"".join(commands))

    async def _connect(self) -> None:
        try:
            self._wire = await self.open_wire(self._take_answer, self._send_again)
        except Exception as failure:
            self._send_again(failure)
        else:
            if self._replication:
                self._replication.reset()
            self._write_batch()

    def _take_answer(self, answer: Any) -> None:
        if isinstance(answer, RedisError) and answer.code == "READONLY" and not self._was_sent_again:
            self._send_again(answer)
            return
        self._answers.append(answer)
        if len(self._answers) != self._answers_due:
            return
        if self._replication and self._answers_due > len(self._in_flight):
            self._finish_if_replicated(self._replication)
        else:
            self._finish_batch(self._answers)

    def _finish_if_replicated(self, replication: Replication) -> None:
        awaited, size = replication.awaited, len(self._in_flight)
        self._answers, replies = self._answers[:size], self._answers[size:]
        try:
            replication.take(replies)
        except RedisError as refusal:  # As when the primary is demoted during the wait.
            self._send_again(refusal)
            return
        if replication.awaited == awaited:
            self._finish_batch(self._answers)
        elif replication.awaited > awaited:
            self._write([])
        else:
            self._step = self._loop.create_task(self._finish_unless_replaced())

    async def _finish_unless_replaced(self) -> None:
        """A replica also falls silent when it is promoted. Then the batch is sent again, to the new primary."""
        wire = self._wire
        await self.leave_former_primaries()
        if self._wire is wire:
            self._finish_batch(self._answers)

    def _send_again(self, failure: Exception) -> None:
        """Once, on a new connection: the old one may have died while idle, or lead to a demoted primary."""
        if self._in_flight and not self._was_sent_again:
            self._was_sent_again = True
            self._disconnect()
            self._write_batch()
        else:
            self._fail(failure)

    def _check_deadline(self) -> None:
        """One timer serves many batches, since setting one for each is costly."""
        self._watchdog = None
        if (remaining := self._deadline - self._loop.time()) > 0:
            self._watchdog = self._loop.call_later(remaining, self._check_deadline)
        elif self._in_flight:
            self._fail(TimeoutError())

    def _fail(self, failure: Exception) -> None:
        self._disconnect()
        self._finish_batch([failure] * len(self._in_flight))

    def _disconnect(self) -> None:
        if self._step:
            self._step.cancel()
        if self._wire:
            self._wire.close()
        self._step = self._wire = None

    def _finish_batch(self, answers: list[Any]) -> None:
        for (_, reply), answer in zip(self._in_flight, answers, strict=True):
            if reply.done():
                continue
            if isinstance(answer, Exception):
                reply.set_exception(translate_error(answer))
            else:
                reply.set_result(answer)
        self._in_flight = []
        if self._waiting and self._replication and self._replication.awaited:
            # A batch is slow now, so first let the callers who were just answered add their next commands, or cancel.
            self._loop.call_soon(self._start_batch_if_wanted)
        elif self._waiting:
            self._start_batch()


class ServerLink(Pipeline):
    """A server with a fixed address."""

    def __init__(
        self, endpoint: Endpoint, login: Login, replication: Replication | None = None, timeout: float = TIMEOUT
    ) -> None:
        super().__init__(login, replication, timeout)
        self._endpoint = endpoint

    async def leave_former_primaries(self) -> None:
        """Nothing but the server itself can say that it was replaced."""

    async def _find_server(self) -> Endpoint:
        return self._endpoint


def cause_of(failure: BaseException) -> str:
    """What Redis or the socket said, on one line that is safe to log."""
    if isinstance(failure, ApiError):
        failure = failure.__cause__ or failure
    # Redis quotes the arguments of a command that it does not know, and those of AUTH are a password.
    return " ".join(str(failure).partition(", with args beginning with")[0].split()) or "it did not answer in time"


def error_code(error: ApiError) -> str | None:
    """The first word of Redis's refusal, or None if Redis did not answer."""
    return error.__cause__.code if isinstance(error.__cause__, RedisError) else None


def translate_error(failure: Exception) -> ApiError:
    error: ApiError
    if not isinstance(failure, RedisError):
        error = StoreUnavailable()
    elif failure.code == "OOM":
        error = StoreUnavailable("the game store is full; try again shortly")
    elif "WRONGTYPE" in str(failure) or "XADD is equal" in str(failure):
        error = game_corrupt()
    else:
        error = StoreUnavailable("the game store refused this call; try again shortly")
    error.__cause__ = failure
    return error
