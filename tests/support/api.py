"""The API through either door, behind one face. JSON goes through protobuf's own codec, not the server's."""

import json
from contextlib import contextmanager

import grpc
import httpx
from google.protobuf.json_format import MessageToDict, Parse
from google.rpc import code_pb2, error_details_pb2, status_pb2

from president.v1.game_service_pb2 import WatchGameRequest, WatchGameResponse
from president.v1.game_service_pb2_grpc import GameServiceStub
from president.v1.platform_service_pb2_grpc import PlatformServiceStub
from president_service.transports.methods import METHODS

TIMEOUT = 60
METHOD = {method.name: method for method in METHODS}


class Refused(Exception):
    def __init__(self, code, reason, message):
        super().__init__(code, reason, message)
        self.code, self.reason, self.message = code, reason, message

    @classmethod
    def from_json(cls, body):
        error = body["error"]
        return cls(error["status"], error["details"][0]["reason"], error["message"])

    @classmethod
    def from_status(cls, status):
        info = error_details_pb2.ErrorInfo()
        assert status.details[0].Unpack(info)
        return cls(code_pb2.Code.Name(status.code), info.reason, status.message)

    @classmethod
    def from_rpc(cls, error):
        details = dict(error.trailing_metadata()).get("grpc-status-details-bin")
        assert details, error
        refused = cls.from_status(status_pb2.Status.FromString(details))
        assert (error.code().name, error.details()) == (refused.code, refused.message)
        return refused


def refusal(action, *args, **kwargs):
    try:
        action(*args, **kwargs)
    except Refused as refused:
        return refused
    raise AssertionError("it was accepted")


def bearer(token):
    return [("authorization", f"Bearer {token}")] if token else []


class Grpc:
    def __init__(self, server):
        self.channel = grpc.insecure_channel(server.grpc_address)
        self.games = GameServiceStub(self.channel)
        self._stubs = vars(self.games) | vars(PlatformServiceStub(self.channel))

    def call(self, method, token="", **fields):
        try:
            return self._stubs[method](METHOD[method].request_type(**fields), metadata=bearer(token), timeout=TIMEOUT)
        except grpc.RpcError as error:
            raise Refused.from_rpc(error) from None

    @contextmanager
    def watch(self, token="", **fields):
        stream = self.games.WatchGame(WatchGameRequest(**fields), metadata=bearer(token), timeout=TIMEOUT)
        stream.initial_metadata()
        try:
            yield updates_of(stream)
        finally:
            stream.cancel()

    def close(self):
        self.channel.close()


def updates_of(stream):
    try:
        yield from stream
    except grpc.RpcError as error:
        raise Refused.from_rpc(error) from None


class Rest:
    def __init__(self, server):
        self.http = httpx.Client(base_url=server.http_url, timeout=TIMEOUT, verify=False, trust_env=False)

    def call(self, method, token="", **fields):
        response = self.http.send(self._request(method, token, fields))
        if response.status_code != 200:
            assert response.json()["error"]["code"] == response.status_code
            raise Refused.from_json(response.json())
        return Parse(response.text, METHOD[method].response_type())

    @contextmanager
    def watch(self, token="", **fields):
        response = self.http.send(self._request("WatchGame", token, fields), stream=True)
        try:
            yield self._updates(response)
        finally:
            response.close()

    def close(self):
        self.http.close()

    def _request(self, name, token, fields):
        method = METHOD[name]
        values = MessageToDict(method.request_type(**fields))
        path = method.route.format(game_id=values.pop("gameId", ""))
        payload = {"json": values} if method.verb == "POST" else {"params": values}
        return self.http.build_request(method.verb, path, headers=bearer(token), **payload)

    def _updates(self, response):
        if response.status_code >= 400:
            raise Refused.from_json(json.loads(response.read()))
        for frame in frames(response):
            if frame.get("event") == "status":
                raise Refused.from_json(json.loads(frame["data"]))
            yield Parse(frame["data"], WatchGameResponse())


def frames(response):
    """Server-sent events, each as its fields."""
    unread = b""
    for chunk in response.iter_bytes():
        *complete, unread = (unread + chunk).split(b"\n\n")
        for frame in complete:
            if not frame.startswith(b":"):
                yield dict(line.split(": ", 1) for line in frame.decode().split("\n"))
