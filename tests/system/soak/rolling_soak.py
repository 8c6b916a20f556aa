"""The soak behind the shipped proxy, where each player holds one stream for a whole game: gRPC or a WebSocket."""

import asyncio
import math
import threading
import time
from asyncio import run_coroutine_threadsafe
from collections import defaultdict
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

import grpc
import uvloop
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from president.v1.game_service_pb2 import PlayGameRequest, PlayGameResponse
from president.v1.game_service_pb2_grpc import GameServiceStub
from president_client import Unavailable
from tests.support.api import error_from_status
from tests.support.processes import wait_until
from tests.support.replicas import Replica
from tests.support.tables import random_move
from tests.support.websocket import BINARY
from tests.system.soak.soak import RNG, Soak

_RETRY_SECONDS = 0.1
_NOTICING_SECONDS = 0.5


class Cut(NamedTuple):
    cause: str
    time: float


class RollingSoak(Soak):
    """Games are created and checked on the replicas directly, as a platform's back end would."""

    def __init__(self, topology):
        super().__init__(topology.replicas)
        self.waits = defaultdict(list)
        """By cause, the seconds from each cut to the first message of the stream that replaced it."""
        self._topology = topology
        self._cut = Cut("nothing", 0)
        self._killed_at = 0
        self._resuming = set()

    def run(self, *faults):
        """The players share one event loop. With threads, they would be slower to resume than the servers are."""
        self._loop = uvloop.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        try:
            return super().run(*faults)
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)

    def restart(self, replica):
        # A replica ends its streams no sooner than this, so a wait is never understated.
        drain_delay = float(replica.env["PRESIDENT_DRAIN_DELAY"].removesuffix("s"))
        with self._replacing(replica, "SIGTERM", drain_delay):
            assert replica.stop() == 0

    def kill_a_replica(self):
        victim = max(self.replicas, key=lambda each: each.metric("president_open_streams"))
        with self._replacing(victim, "SIGKILL"):
            self._killed_at = math.inf
            victim.kill()
            self._killed_at = time.monotonic()

    @contextmanager
    def _replacing(self, replica, cause, delay=0):
        self.replicas = [each for each in self._topology.replicas if each is not replica]
        self._cut = Cut(cause, time.monotonic() + delay)
        yield
        self.count(f"replicas replaced after {cause}")
        # Starting a process would take one of this machine's cores from the players who are resuming.
        wait_until(lambda: time.monotonic() > self._cut.time + _NOTICING_SECONDS and not self._resuming)
        self._topology.up()
        self.replicas = self._topology.replicas

    def _play_a_game(self):
        table = self._create()
        players = [Player(number, token, table.id) for number, token in table.tokens.items()]
        for playing in [run_coroutine_threadsafe(self._play_to_the_end(player), self._loop) for player in players]:
            playing.result()
        for player in players:
            assert player.events == self._ask(Replica.log, 0, table, player.number)
        moves = {turn: (player.number, move) for player in players for turn, move in player.moves.items()}
        self._check_log(self._ask(Replica.log, 0, table), moves)

    async def _play_to_the_end(self, player):
        own_connection = [("grpc.use_local_subchannel_pool", True)]
        async with grpc.aio.insecure_channel(self._topology.proxy.address, own_connection) as channel:
            games = GameServiceStub(channel)
            cut = None
            while (opened := time.monotonic()) < self._deadline:
                try:
                    if player.number == 1:
                        stream = games.PlayGame(timeout=self._deadline - opened)
                    else:
                        stream = SocketStream(self._topology.proxy, player.game_id)
                    async for made_a_move in player.play(stream, self._thinking_time):
                        if cut:
                            self.waits[cut.cause].append(time.monotonic() - cut.time)
                            cut = None
                            self._resuming.discard(player)
                        self.count("moves", made_a_move)
                    self._resuming.discard(player)
                    return
                except (grpc.RpcError, Unavailable) as error:
                    if not self._is_retryable(error, opened):
                        raise
                    self._resuming.add(player)
                    cut = cut or self._cut_of_stream(opened)
                    await asyncio.sleep(_RETRY_SECONDS)
        raise TimeoutError

    def _is_retryable(self, error, opened):
        """gRPC reports a proxy's reset as INTERNAL. Only a stream from before a kill may get one."""
        if isinstance(error, Unavailable):
            return error.code == "UNAVAILABLE"
        if error.details() == "Internal error from Core":
            return True  # grpc.aio's own, when a write meets a stream that has just ended. It hides the real status.
        was_reset = error.code() is grpc.StatusCode.INTERNAL and not error.trailing_metadata()
        return error.code() is grpc.StatusCode.UNAVAILABLE or (was_reset and opened < self._killed_at)

    def _cut_of_stream(self, opened):
        return self._cut if opened <= self._cut.time <= time.monotonic() else Cut("a failed start", opened)


class Player:
    def __init__(self, number, token, game_id):
        self.number, self._token, self.game_id = number, token, game_id
        self.events, self.moves = [], {}

    async def play(self, stream, thinking_time):
        """Plays on one stream. For each message, yields whether it led to a new move.

        A move's events are its acknowledgement. Until they come, the same move is sent on each new stream.
        """
        watch = {"game_id": self.game_id, "after_sequence": len(self.events), "include_game": True}
        outbox = asyncio.Queue()
        outbox.put_nowait(PlayGameRequest(token=self._token, watch=watch))

        def send(**move):
            outbox.put_nowait(PlayGameRequest(move=move))

        async def write():
            # Reading reports how the stream ended.
            with suppress(grpc.RpcError, asyncio.InvalidStateError, ConnectionClosed):
                while True:
                    await stream.write(await outbox.get())

        writing = asyncio.create_task(write())
        try:
            async for update in stream:
                assert (update.reset, update.move_status.status.code) == (False, 0)
                self.events += update.events
                turn, choices = update.game.turn.number, update.game.you.choices
                is_new = bool(choices) and turn not in self.moves
                if is_new:
                    self.moves[turn] = random_move(choices, RNG)
                    move = partial(send, turn_number=turn, move=self.moves[turn])
                    asyncio.get_running_loop().call_later(thinking_time(), move)
                elif choices:
                    send(turn_number=turn, move=self.moves[turn])
                yield is_new
        finally:
            writing.cancel()


class SocketStream:
    """A binary WebSocket, with the interface of a gRPC stream. Raises Unavailable where a client should reconnect."""

    def __init__(self, proxy, game_id):
        url = f"ws://{proxy.address}/v1/games/{game_id}:play"
        self._opening = asyncio.ensure_future(connect(url, subprotocols=[BINARY], proxy=None, open_timeout=None))
        self._is_open = asyncio.Event()

    async def write(self, request):
        await self._is_open.wait()
        await self._opening.result().send(request.SerializeToString())

    async def __aiter__(self):
        try:
            async with await self._opening as socket:
                self._is_open.set()
                while not (message := PlayGameResponse.FromString(await socket.recv())).HasField("end"):
                    yield message
        except (ConnectionClosed, InvalidStatus) as error:
            assert isinstance(error, ConnectionClosed) or error.response.status_code == 503  # noqa: PT017
            raise Unavailable("UNAVAILABLE", str(error)) from None
        if message.end.code:
            raise error_from_status(message.end)
