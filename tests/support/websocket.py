"""The raw-wire client over a WebSocket: it watches and moves there, and makes other calls over REST."""

import ssl
from contextlib import contextmanager, suppress

from google.protobuf.json_format import MessageToJson, Parse
from websockets.exceptions import ConnectionClosed, InvalidMessage
from websockets.sync.client import connect

from president.v1.game_service_pb2 import MakeMoveResponse, PlayGameRequest, PlayGameResponse
from president_client import Unavailable
from tests.support.api import TIMEOUT, Rest, error_from_status, forwarded_for

BINARY = "president.v1.proto"


class Play:
    """One open socket. Iterating gives its messages, until `end`, which is raised unless it is OK."""

    def __init__(self, socket):
        self.socket = socket
        self.is_binary = socket.subprotocol == BINARY

    def send(self, **fields):
        request = PlayGameRequest(**fields)
        with suppress(ConnectionClosed):  # Reading tells why.
            self.socket.send(request.SerializeToString() if self.is_binary else MessageToJson(request))

    def __iter__(self):
        return self

    def __next__(self):
        try:
            frame = self.socket.recv(TIMEOUT)
        except ConnectionClosed as closed:
            raise Unavailable("UNAVAILABLE", str(closed)) from None
        assert isinstance(frame, bytes) == self.is_binary
        message = PlayGameResponse.FromString(frame) if self.is_binary else Parse(frame, PlayGameResponse())
        if message.end.code:
            raise error_from_status(message.end)
        if message.HasField("end"):
            raise StopIteration
        return message


@contextmanager
def opened(http_url, game_id, is_binary=False, **options):
    if http_url.startswith("https"):
        options.setdefault("ssl", ssl._create_unverified_context())
        # This client reads in one thread and writes in another. Under TLS 1.3, with any server, about one handshake
        # in 2,000 then hangs.
        options["ssl"].maximum_version = ssl.TLSVersion.TLSv1_2
    url = f"ws{http_url.removeprefix('http')}/v1/games/{game_id}:play"
    options = {"subprotocols": [BINARY] if is_binary else None, "max_size": None, "close_timeout": 0} | options
    try:
        socket = connect(url, proxy=None, open_timeout=TIMEOUT, ping_interval=None, **options)
    except (ConnectionError, ConnectionClosed, InvalidMessage) as error:
        raise Unavailable("UNAVAILABLE", str(error)) from None
    with socket:
        yield Play(socket)


class WebSocket(Rest):
    def __init__(self, server, address="", is_binary=True):
        super().__init__(server, address)
        self._url, self._origin, self._is_binary = server.http_url, forwarded_for(address), is_binary

    def open(self, game_id, **options):
        return opened(self._url, game_id, self._is_binary, **{"additional_headers": self._origin} | options)

    @contextmanager
    def watch(self, token="", game_id="", **fields):
        with self.open(game_id) as play:
            play.send(token=token, watch=fields)
            yield play

    def call(self, method, token="", **fields):
        if method == "MakeMove" and self._move(token, **fields):
            return MakeMoveResponse(game=super().call("GetGame", token, game_id=fields["game_id"]).game)
        return super().call(method, token, **fields)

    def _move(self, token, game_id, **move):
        """False if the game ended before the move had an answer. A repeat over REST then tells its outcome."""
        with self.watch(token, game_id) as play:
            play.send(move=move)
            play.send(move={"turn_number": -1})  # Refused, once the move before it is settled.
            answer = next((each.move_status for each in play if each.HasField("move_status")), None)
        if answer and answer.turn_number != -1 and answer.status.code:
            raise error_from_status(answer.status)
        return answer is not None
