"""Kills a primary again and again while people play, and checks that nothing acknowledged is lost."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

from tests.support.api import error_from_status
from tests.support.processes import wait_until
from tests.support.replicas import any_move, moves_in, retried
from tests.support.tables import request_id

_LAG = 0.03
_TABLES_OF_A_KIND = 3


def check_kills(pair, replicas, kills):
    """Returns how many changes were acknowledged."""
    rng, stop = Random(kills), threading.Event()
    kinds = [_RestTable, _SocketTable] * _TABLES_OF_A_KIND + [_Creator]
    loads = [kind(*rng.sample(replicas, 2), Random(seed)) for seed, kind in enumerate(kinds)]
    with ThreadPoolExecutor(len(loads)) as pool:
        running = [pool.submit(load.run, stop) for load in loads]

        def let_all_go_on():
            counts = [len(load.acknowledged) for load in loads]
            for load, count, job in zip(loads, counts, running, strict=True):
                wait_until(lambda: job.done() or len(load.acknowledged) > count + 1)  # noqa: B023
                assert not job.done(), job.result()

        try:
            for _ in range(kills):
                wait_until(lambda: all(replica.metric("president_store_replicas") for replica in replicas))
                with pair.lagging(_LAG):
                    let_all_go_on()
                    pair.kill_primary()
                pair.restart_standby()
            let_all_go_on()
        finally:
            stop.set()
    for load, job in zip(loads, running, strict=True):
        job.result()
        load.check()
    return sum(len(load.acknowledged) for load in loads)


class _Creator:
    def __init__(self, replica, _, __):
        self._replica, self.acknowledged = replica, []

    def run(self, stop):
        while not stop.wait(0.02):
            self.acknowledged.append(retried(lambda key=request_id(): self._replica.create(request_id=key)).id)  # noqa: B008

    def check(self):
        assert set(self.acknowledged) <= set(self._replica.rest.listed(page_size=200))


class _RestTable:
    """Moves go to one replica, and reads to the other."""

    def __init__(self, replica, other, rng):
        self._replica, self._other, self._rng = replica, other, rng
        self._table = replica.create(deal_count=100)
        self.acknowledged = {}

    def run(self, stop):
        while not stop.is_set():
            request, player = self._next_move()
            retried(lambda: self._replica.move_by_rest(request, self._table.tokens[player]))  # noqa: B023
            self.acknowledged[request["turn_number"]] = request["move"]

    def check(self):
        made = moves_in(self._other.log(self._table))
        assert self.acknowledged.keys() <= made.keys()
        for turn, move in self.acknowledged.items():
            if hasattr(made[turn], "play"):
                assert sorted(made[turn].play.cards) == sorted(move.cards)

    def _next_move(self):
        player = retried(lambda: self._other.view(self._table)).turn.player
        self._game = retried(lambda: self._other.view(self._table, player))
        assert self._game.turn.number > max(self.acknowledged, default=0), "an acknowledged move was lost"
        return any_move(self._game, self._rng), player


class _SocketTable(_RestTable):
    """Each player keeps one WebSocket open throughout. Any event that arrives on it counts as acknowledged."""

    def run(self, stop):
        self._seen = {player: [] for player in self._table.tokens}
        with ExitStack() as stack:
            sockets = {
                player: stack.enter_context(replica.websocket.watch(token, self._table.id, after_sequence=0))
                for (player, token), replica in zip(
                    self._table.tokens.items(), (self._replica, self._other, self._replica), strict=True
                )
            }
            while not stop.is_set():
                request, player = self._next_move()
                sockets[player].send(move={"turn_number": request["turn_number"], "move": request["move"]})
                if self._is_accepted(sockets[player], self._seen[player]):
                    self.acknowledged[request["turn_number"]] = request["move"]

    def check(self):
        super().check()
        for player, events in self._seen.items():
            assert events == self._other.log(self._table, player)[: len(events)]

    def _is_accepted(self, socket, seen):
        for message in socket:
            assert not message.reset, "events that a player was sent were lost"
            seen += message.events
            if message.HasField("move_status") and message.move_status.turn_number == self._game.turn.number:
                status = message.move_status.status
                assert not status.code or error_from_status(status).code == "UNAVAILABLE"
                return not status.code
            if seen and seen[-1].sequence > self._game.sequence:
                return True
        raise AssertionError("the stream ended")
