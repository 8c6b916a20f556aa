"""A running server, with clients for both of its doors."""

import http.client
import json
import random
import threading
import uuid
from contextlib import closing, contextmanager

import grpc
from google.protobuf import json_format
from google.rpc.code_pb2 import Code
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from google.rpc.status_pb2 import Status
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from president.v1 import game_service_pb2 as pb
from president.v1.game_pb2 import GAME_STATUS_FINISHED
from president.v1.game_service_pb2_grpc import GameServiceStub
from president.v1.moves_pb2 import Move
from president.v1.platform_service_pb2 import ListGamesRequest, ReadFeedRequest
from president.v1.platform_service_pb2_grpc import PlatformServiceStub
from tests.support.processes import Server, wait_until

PATIENCE = 60
PERSON = {"name": "Ada"}
BOT = {"bot": "BOT_LEVEL_RANDOM"}
_QUICK_TO_RECONNECT = [(f"grpc.{bound}_reconnect_backoff_ms", 100) for bound in ("initial", "max")]


class Refused(Exception):
    """An error from either door. It has no reason if the connection failed."""

    def __init__(self, code, reason="", may_retry=False):
        super().__init__(code, reason)
        self.code, self.reason, self.may_retry = code, reason, may_retry

    @staticmethod
    def from_json(body):
        error = json.loads(body)["error"]
        may_retry = any("retryDelay" in detail for detail in error["details"])
        return Refused(error["status"], error["details"][0]["reason"], may_retry)

    @staticmethod
    def from_grpc(error):
        status = Status.FromString(dict(error.trailing_metadata() or ()).get("grpc-status-details-bin", b""))
        return Refused.from_status(status) if status.details else Refused(error.code().name)

    @staticmethod
    def from_status(status):
        info = ErrorInfo.FromString(status.details[0].value)
        return Refused(
            Code.Name(status.code), info.reason, any(each.Is(RetryInfo.DESCRIPTOR) for each in status.details)
        )


@contextmanager
def refusals():
    try:
        yield
    except grpc.RpcError as error:
        raise Refused.from_grpc(error) from None
    except (ConnectionError, http.client.HTTPException):
        raise Refused("UNAVAILABLE") from None


def refusal_of(call):
    try:
        call()
    except Refused as refused:
        return refused
    return None


def retried(call):
    """Does as a client should: asks again after UNAVAILABLE."""

    def attempt():
        try:
            return [call()]
        except Refused as refused:
            if refused.code != "UNAVAILABLE":
                raise
        return None

    return wait_until(attempt, PATIENCE, interval=0.05)[0]


class Sitting:
    """What a game's creator holds."""

    def __init__(self, created):
        self.game_id = created.game.game_id
        self.host_token = created.host_token
        self.tokens = {credential.player: credential.token for credential in created.credentials}


class Replica(Server):
    def __init__(self, folder, *flags):
        super().__init__(folder, *flags)
        self.channel = grpc.insecure_channel(self.grpc_address, _QUICK_TO_RECONNECT)
        self.games = GameServiceStub(self.channel)
        self.platform = PlatformServiceStub(self.channel)

    def call(self, method, request, token=""):
        with refusals():
            return method(request, metadata=list(_bearer(token).items()), timeout=PATIENCE)

    def create(self, *players, **fields):
        request = {"players": players or [PERSON] * 3, "deal_count": 1, "bot_delay": "0s"} | fields
        request.setdefault("request_id", uuid.uuid4().hex)
        return Sitting(self.call(self.games.CreateGame, json_format.ParseDict(request, pb.CreateGameRequest())))

    def start_game(self, sitting):
        """Bots take the open seats."""
        self.call(
            self.games.StartGame,
            pb.StartGameRequest(game_id=sitting.game_id, bot="BOT_LEVEL_RANDOM"),
            sitting.host_token,
        )

    def view(self, sitting, player=0):
        return self.call(
            self.games.GetGame, pb.GetGameRequest(game_id=sitting.game_id), sitting.tokens.get(player)
        ).game

    def next_move(self, sitting):
        """Any legal move for the person whose turn it is, and their token."""
        return any_move(self.view(sitting, player := self.view(sitting).turn.player)), sitting.tokens[player]

    def move(self, request, token):
        return self.call(self.games.MakeMove, request, token).game

    def move_by_rest(self, request, token, hang_up=False):
        with refusals(), closing(self.http()) as connection:
            body = json_format.MessageToJson(request)
            connection.request("POST", f"/v1/games/{request.game_id}:move", body, _bearer(token))
            if hang_up:
                return None
            response = connection.getresponse()
            if response.status != 200:
                raise Refused.from_json(response.read())
            return json_format.Parse(response.read(), pb.MakeMoveResponse()).game

    def move_on_stream(self, request, token):
        messages = [
            pb.PlayGameRequest(watch={"game_id": request.game_id}),
            pb.PlayGameRequest(move=pb.TurnMove(turn_number=request.turn_number, move=request.move)),
        ]
        with refusals():
            stream = self.call(self.games.PlayGame, iter(messages), token)
            next(stream)
            for update in stream:
                stream.cancel()
                if update.move_status.status.code:
                    raise Refused.from_status(update.move_status.status)
                break
        return self.call(self.games.GetGame, pb.GetGameRequest(game_id=request.game_id), token).game

    def play(self, sitting, moves):
        for _ in range(moves):
            game = self.move(*self.next_move(sitting))
        return game

    def wait_for_end(self, sitting):
        wait_until(lambda: retried(lambda: self.view(sitting)).status == GAME_STATUS_FINISHED)

    def log(self, sitting, player=0):
        events = []
        while True:
            request = pb.ListEventsRequest(game_id=sitting.game_id, after_sequence=len(events), page_size=1000)
            page = self.call(self.games.ListEvents, request, sitting.tokens.get(player))
            events += page.events
            if not page.has_more:
                return events

    def watch(self, sitting, after=0):
        with refusals():
            yield from self.games.WatchGame(pb.WatchGameRequest(game_id=sitting.game_id, after_sequence=after))

    def watch_by_sse(self, sitting, after=0):
        with refusals(), closing(self.http()) as connection:
            connection.request("GET", f"/v1/games/{sitting.game_id}:watch", headers={"last-event-id": after})
            yield from sse_updates(connection.getresponse())

    def listed(self):
        game_ids, request = [], ListGamesRequest(page_size=5)
        while True:
            page = self.call(self.platform.ListGames, request)
            game_ids += [game.game_id for game in page.games]
            request.page_token = page.next_page_token
            if not page.next_page_token:
                return game_ids

    def feed(self):
        entries, request = [], ReadFeedRequest(page_size=1000)
        while (page := self.call(self.platform.ReadFeed, request)).entries:
            entries += page.entries
            request.cursor = page.cursor
        return entries

    def health(self):
        """What `/readyz` and gRPC's health check say."""
        answer = self.call(health_pb2_grpc.HealthStub(self.channel).Check, health_pb2.HealthCheckRequest())
        return self.get("/readyz")[0], answer.ServingStatus.Name(answer.status)

    def metric(self, name, **labels):
        samples = (
            each for family in text_string_to_metric_families(self.get("/metrics")[1]) for each in family.samples
        )
        return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())

    def get(self, path):
        with refusals(), closing(self.http()) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def http(self):
        return http.client.HTTPConnection("127.0.0.1", self.http_port, timeout=PATIENCE)


class Watcher(threading.Thread):
    """Reads one stream in the background, and never reconnects."""

    def __init__(self, stream):
        super().__init__(daemon=True)
        self._stream = stream
        self.updates = []
        self.error = None
        self.start()
        wait_until(lambda: self.updates or self.error)

    def run(self):
        self.error = refusal_of(lambda: self.updates.extend(self._stream))

    @property
    def events(self):
        return [event for update in self.updates for event in update.events]

    def wait_for(self, sequence):
        wait_until(lambda: self.error or self.events[-1].sequence >= sequence)
        assert self.error is None

    def ending(self):
        wait_until(lambda: not self.is_alive())
        return self.error


def watchers_of(replica, sitting):
    return Watcher(replica.watch(sitting)), Watcher(replica.watch_by_sse(sitting))


def sse_updates(response):
    if response.status not in (200, 204):
        raise Refused.from_json(response.read())
    frame = {}
    # Line by line, `http.client` would take a cut connection for the end of the stream.
    pending = b""
    while chunk := response.read1():
        *lines, pending = (pending + chunk).split(b"\n")
        for line in lines:
            if line:
                name, _, value = line.decode().partition(": ")
                frame[name] = value
                continue
            if frame.get("event") == "status":
                raise Refused.from_json(frame["data"])
            if "data" in frame:
                yield json_format.Parse(frame["data"], pb.WatchGameResponse())
            frame = {}


def any_move(game):
    choice = random.choice(game.you.choices)
    cards = [*choice.required, *random.sample(list(choice.pool), choice.pick)]
    move = Move(action=choice.action, cards=cards, joker_as=choice.joker_as)
    return pb.MakeMoveRequest(game_id=game.game_id, turn_number=game.turn.number, move=move)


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


def _bearer(token):
    return {"authorization": f"Bearer {token}"} if token else {}
