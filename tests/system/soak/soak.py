"""Many games at once, played through any replica at random, while things break. SOAK_GAMES says how many."""

import os
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from president.v1.events_pb2 import CardsPlayed, Passed
from president.v1.game_pb2 import GAME_STATUS_FINISHED
from president.v1.moves_pb2 import MOVE_ACTION_PASS, MOVE_ACTION_PLAY
from president.v1.platform_service_pb2 import FeedEntryKind
from president_client import Unavailable
from tests.support.processes import wait_until
from tests.support.replicas import BOT, PERSON, Replica, any_move, moves_in, retried
from tests.support.tables import request_id

TABLES = int(os.environ.get("SOAK_GAMES", 6))
ROUNDS = max(1, TABLES // 25)
TIME_LIMIT = 300 * ROUNDS
_THINKING_SECONDS = max(0.1, TABLES / 100)
RNG = random.Random(int(os.environ.get("SOAK_SEED", 1)))
_LOSS = 0.1
_TRANSPORTS = (Replica.move, Replica.move_by_rest, Replica.move_on_stream, Replica.move_on_websocket)
_STREAMS = (Replica.watch, Replica.watch_by_sse, Replica.watch_by_websocket)
_FEED_OF_A_GAME = ["GAME_CREATED", "GAME_STARTED", "DEAL_ENDED", "GAME_ENDED"]


class Soak:
    """Each table plays one game after another until the last fault has passed, so that every fault meets play."""

    def __init__(self, replicas):
        self.replicas = replicas
        self.tally = Counter()
        self._counting = threading.Lock()
        self._game_ids = []
        self._is_calm = False
        self._deadline = time.monotonic() + TIME_LIMIT

    def run(self, *faults):
        with ThreadPoolExecutor(TABLES) as tables, ThreadPoolExecutor(len(_STREAMS) * TABLES) as self._streams:
            playing = [tables.submit(self._keep_table_busy) for _ in range(TABLES)]
            try:
                for fault in faults * ROUNDS:
                    enough = self.tally["moves"] + 3 * TABLES
                    wait_until(lambda: self.tally["moves"] >= enough or any(each.done() for each in playing))  # noqa: B023
                    fault()
                self._is_calm = True
                for table in playing:
                    table.result()
            except BaseException:
                self._give_up()
                raise
        self._check_listings()
        print(f"\n{TABLES} tables: {dict(sorted(self.tally.items()))}")
        return self.tally

    def count(self, what, amount=1):
        with self._counting:
            self.tally[what] += amount

    def kill_a_replica(self):
        """Any that has streams to lose."""
        victim = max(self.replicas, key=lambda each: (each.metric("president_open_streams") > 0, RNG.random()))
        assert victim.process.poll() is None
        victim.kill()
        self.count("replicas killed")
        victim.start()

    def _give_up(self):
        """A game that failed never ends, and nor would its watchers."""
        self._is_calm, self._deadline = True, 0
        for replica in self.replicas:
            replica.kill()

    def _keep_table_busy(self):
        while not self._is_calm:
            self._play_a_game()

    def _create(self):
        key = request_id()
        table = self._ask(lambda replica: replica.create(PERSON, PERSON, BOT, request_id=key), _LOSS)
        self._game_ids.append(table.id)
        return table

    def _thinking_time(self):
        return 0.01 if self._is_calm else RNG.uniform(0, 2 * _THINKING_SECONDS)

    def _play_a_game(self):
        table = self._create()
        watching = [self._streams.submit(self._watch, transport, table) for transport in _STREAMS]
        acknowledged = {}
        game = self._ask(Replica.view, 0, table)
        while game.status != GAME_STATUS_FINISHED:
            time.sleep(self._thinking_time())
            if not game.you.choices:
                game = self._ask(Replica.view, 0, table, game.turn.player)
            if game.you.choices:
                request = any_move(game, RNG)
                player = game.you.player
                game = self._move(request, table.tokens[player])
                acknowledged[request["turn_number"]] = (player, request["move"])

        log = self._ask(Replica.log, 0, table)
        self._check_log(log, acknowledged)
        assert log[-1].sequence == game.sequence
        for watcher in watching:
            assert watcher.result() == log

    def _check_log(self, log, acknowledged):
        """`acknowledged` has the player and the move, by turn."""
        made_by_people = {turn: made for turn, move in moves_in(log).items() if (made := _made(move))[0] != 3}
        assert made_by_people == {
            turn: (player, move.action, sorted(move.cards)) for turn, (player, move) in acknowledged.items()
        }
        self.count("games")
        self.count("events", len(log))

    def _move(self, request, token):
        if RNG.random() < _LOSS:
            # Nobody waits for this one, so it races its own repeat.
            self._ask(lambda replica: replica.move_and_hang_up(request, token))
            self.count("calls hung up on")
        game = self._ask(RNG.choice(_TRANSPORTS), _LOSS, request, token)
        self.count("moves")
        return game

    def _ask(self, call, loss=0, *arguments):
        def attempt():
            assert time.monotonic() < self._deadline, "a game is stuck"
            try:
                reply = call(RNG.choice(self.replicas), *arguments)
            except Unavailable as error:
                self.count(f"calls failed by {'a dead replica' if error.reason == error.code else error.reason}")
                raise
            if RNG.random() < loss:
                self.count("replies dropped")
                raise Unavailable("UNAVAILABLE", "the reply was dropped")
            return reply

        return retried(attempt)

    def _watch(self, transport, table):
        events = []
        while time.monotonic() < self._deadline:
            seen = len(events)
            try:
                for update in transport(RNG.choice(self.replicas), table, seen):
                    assert not update.reset
                    events += update.events
                return events
            except Unavailable as error:
                assert error.code == "UNAVAILABLE"  # noqa: PT017
                self.count("streams cut", len(events) > seen)
                time.sleep(0.05)
        raise TimeoutError

    def _check_listings(self):
        assert sorted(self._ask(Replica.listed)) == sorted(self._game_ids)
        kinds = {}
        for entry in self._ask(Replica.feed):
            kinds.setdefault(entry.game_id, []).append(FeedEntryKind.Name(entry.kind).removeprefix("FEED_ENTRY_KIND_"))
        assert kinds == dict.fromkeys(self._game_ids, _FEED_OF_A_GAME)


def _made(move):
    if isinstance(move, Passed):
        return move.player, MOVE_ACTION_PASS, []
    assert isinstance(move, CardsPlayed)
    return move.play.player, MOVE_ACTION_PLAY, sorted(move.play.cards)
