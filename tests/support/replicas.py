"""A running server, with raw clients for gRPC and REST."""

import http.client
import random
import threading
from contextlib import ExitStack, closing, contextmanager, suppress

from google.protobuf import json_format
from grpc_health.v1 import health_pb2, health_pb2_grpc

from president.v1 import game_service_pb2 as pb
from president.v1.game_pb2 import GAME_STATUS_FINISHED
from president_client import Unavailable
from tests.support.api import TIMEOUT, Grpc, Rest, bearer, error_from_status, error_of, typed_errors, updates_of
from tests.support.processes import Server, wait_until
from tests.support.stores import Node
from tests.support.tables import Table, random_move, request_id
from tests.support.websocket import WebSocket

PERSON = {"name": "Ada"}
BOT = {"bot": "BOT_LEVEL_RANDOM"}


def retried(call):
    """Does as a client should: asks again after UNAVAILABLE."""

    def attempt():
        try:
            return [call()]
        except Unavailable as error:
            if error.code != "UNAVAILABLE":
                raise
        return None

    return wait_until(attempt, interval=0.05)[0]


class Replica(Server):
    def __init__(self, folder, *flags, **options):
        super().__init__(folder, *flags, **options)
        self.rpc, self.rest, self.websocket = Grpc(self), Rest(self), WebSocket(self)
        self._key = self.env.get("PRESIDENT_API_KEY", "")
        self.rest.http.headers.update(bearer(self._key))
        self.call = self.rpc.call
        self._rng = random.Random(1)
        self._is_closed = False

    def check_and_close(self):
        self._is_closed = True
        self.rpc.close()
        self.rest.close()
        self.websocket.close()
        assert '"reason": "INTERNAL"' not in self.output()
        assert "Traceback" not in self.output()

    def create(self, *players, **fields):
        request = {"players": players or [PERSON] * 3, "deal_count": 1, "request_id": request_id()}
        return Table(self.rpc, key=self._key, **request | fields)

    def view(self, table, player=0):
        return table.via(self.rpc).view(table.tokens.get(player))

    def next_move(self, table):
        """Any legal move for the person whose turn it is, and their token."""
        player = self.view(table).turn.player
        return any_move(self.view(table, player), self._rng), table.tokens[player]

    def move(self, request, token):
        return self.call("MakeMove", token, **request).game

    def move_by_rest(self, request, token):
        return self.rest.call("MakeMove", token, **request).game

    def move_on_websocket(self, request, token):
        return self.websocket.call("MakeMove", token, **request).game

    def move_and_hang_up(self, request, token):
        with suppress(ConnectionError), closing(self.http()) as connection:
            body = json_format.MessageToJson(pb.MakeMoveRequest(**request))
            connection.request("POST", f"/v1/games/{request['game_id']}:move", body, dict(bearer(token)))

    def move_on_stream(self, request, token):
        move = dict(request)
        watch = {"game_id": move.pop("game_id")}
        messages = [pb.PlayGameRequest(watch=watch), pb.PlayGameRequest(move=move)]
        stream = self.rpc.games.PlayGame(iter(messages), metadata=bearer(token), timeout=TIMEOUT)
        updates = updates_of(stream)
        next(updates)
        for update in updates:
            stream.cancel()
            if update.move_status.status.code:
                raise error_from_status(update.move_status.status)
            break
        return self.call("GetGame", token, **watch).game

    def play(self, table, moves):
        for _ in range(moves):
            game = self.move(*self.next_move(table))
        return game

    def wait_for_end(self, table):
        wait_until(lambda: retried(lambda: self.view(table)).status == GAME_STATUS_FINISHED)

    def log(self, table, player=0):
        return table.via(self.rpc).events(player or self._key)

    def watch(self, table, after=0):
        with self.rpc.watch(timeout=None, game_id=table.id, after_sequence=after) as updates:
            try:
                yield from updates
            except AssertionError:
                # A `Watcher` outlives its test, and closing the channel cancels its stream with no reason given.
                if not self._is_closed:
                    raise

    def watch_by_sse(self, table, after=0):
        with self.rest.watch(headers=[("last-event-id", str(after))], game_id=table.id) as updates:
            yield from updates

    def watch_by_websocket(self, table, after=0):
        with self.websocket.watch(game_id=table.id, after_sequence=after) as updates:
            yield from updates

    def listed(self):
        return self.rest.listed(page_size=5)

    def feed(self, cursor=""):
        page = self.call("ReadFeed", self._key, page_size=1000, cursor=cursor)
        return [*page.entries, *self.feed(page.cursor)] if page.entries else []

    def health(self):
        """What `/readyz` and gRPC's health check say."""
        with typed_errors():
            answer = health_pb2_grpc.HealthStub(self.rpc.channel).Check(health_pb2.HealthCheckRequest(), TIMEOUT)
        return self.get("/readyz")[0], answer.ServingStatus.Name(answer.status)

    def get(self, path):
        with typed_errors():
            response = self.rest.http.get(path, headers={"connection": "close"})
        return response.status_code, response.text

    def http(self):
        return http.client.HTTPConnection("127.0.0.1", self.http_port, timeout=TIMEOUT)


@contextmanager
def two_replicas(tmp_path_factory, *flags, **options):
    """For a module's tests to share. Gives their Redis, and then each of them."""
    with ExitStack() as stack:
        store = Node(tmp_path_factory.mktemp("redis")).start()
        stack.callback(store.kill)
        replicas = [
            Replica(tmp_path_factory.mktemp("replica"), "--redis-url", store.url, *flags, **options) for _ in range(2)
        ]
        for replica in replicas:
            stack.callback(replica.check_and_close)
            stack.callback(replica.start().kill)
        yield store, *replicas


class Watcher(threading.Thread):
    """Reads one stream in the background, and never reconnects."""

    def __init__(self, stream):
        super().__init__(daemon=True)
        self._stream, self.updates, self.error = stream, [], None
        self.start()
        wait_until(lambda: self.updates or self.error)

    def run(self):
        self.error = error_of(self.updates.extend, self._stream)

    @property
    def events(self):
        return [event for update in self.updates for event in update.events]

    def wait_for(self, sequence):
        wait_until(lambda: self.error or self.events[-1].sequence >= sequence)
        assert self.error is None

    def ending(self):
        wait_until(lambda: not self.is_alive())
        return self.error


def watchers_of(replica, table):
    return (
        Watcher(replica.watch(table)),
        Watcher(replica.watch_by_sse(table)),
        Watcher(replica.watch_by_websocket(table)),
    )


def any_move(game, rng):
    return {"game_id": game.game_id, "turn_number": game.turn.number, "move": random_move(game.you.choices, rng)}


def moves_in(log):
    """Each move's event, by the number of the turn that it answered. Fails if a turn was answered twice."""
    assert [event.sequence for event in log] == list(range(1, len(log) + 1))
    moves = {}
    for event in log:
        kind = event.WhichOneof("payload")
        if kind == "turn_started":
            turn = event.turn_started.turn.number
            assert turn == len(moves) + 1
        elif kind in ("cards_played", "passed", "cards_moved"):
            assert turn not in moves
            moves[turn] = getattr(event, kind)
    return moves
