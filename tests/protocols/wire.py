"""Bare clients for each protocol on the HTTP port, written from the protocols' rules and not with `connectrpc`.

Each takes a request as a ProtoJSON dict, and gives the responses as REST prints them, or raises `Refused`.
"""

import base64
import json
import struct
from dataclasses import dataclass

from google.protobuf.json_format import MessageToDict, ParseDict
from google.rpc import code_pb2
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from google.rpc.status_pb2 import Status

from president_service.transports.methods import METHODS
from tests.protocols.games import bearer

BY_NAME = {method.name: method for method in METHODS}
DETAILS = {detail.DESCRIPTOR.full_name: detail for detail in (ErrorInfo, RetryInfo)}
CONNECT_END_FLAG, GRPC_WEB_TRAILERS_FLAG = 0x02, 0x80


@dataclass
class Refused(Exception):
    status: str
    message: str
    details: list

    @property
    def reason(self):
        return self.details[0]["reason"]


def rest(http, name, request, token=None):
    method, fields = BY_NAME[name], dict(request)
    path = method.route.format(game_id=fields.pop("gameId", None))
    place = "json" if method.verb == "POST" else "params"
    response = http.request(method.verb, path, headers=bearer(token), **{place: fields})
    if response.is_error:
        error = response.json()["error"]
        raise Refused(error["status"], error["message"], error["details"])
    if method.server_streaming:
        return [json.loads(line[6:]) for line in response.text.split("\n") if line.startswith("data: ")]
    return [response.json()]


@dataclass(frozen=True)
class Door:
    protocol: str
    codec: str

    def __str__(self):
        return f"{self.protocol}+{self.codec}"

    def __call__(self, http, name, request, token=None):
        return self.send(http, name, self.encode(name, request), bearer(token))

    def encode(self, name, request):
        if self.codec == "json":
            return json.dumps(request).encode()
        return ParseDict(request, BY_NAME[name].request_type()).SerializeToString()

    def build(self, http, name, payload, headers):
        method = BY_NAME[name]
        if self.protocol == "connect" and not method.server_streaming:
            content_type, body = f"application/{self.codec}", payload
        else:
            content_type, body = f"application/{self}", struct.pack(">BI", 0, len(payload)) + payload
        headers = {"Content-Type": content_type} | headers
        return http.build_request("POST", f"/{method.service}/{name}", content=body, headers=headers)

    def send(self, http, name, payload, headers):
        response = http.send(self.build(http, name, payload, headers))
        if self.protocol == "grpc-web":
            payloads = _grpc_web_payloads(response)
        elif BY_NAME[name].server_streaming:
            payloads = _connect_payloads(response)
        elif response.is_error:
            raise _connect_refusal(response.json())
        else:
            payloads = [response.content]
        return [self._decode(name, payload) for payload in payloads]

    def _decode(self, name, payload):
        if self.codec == "json":
            return json.loads(payload)
        return MessageToDict(BY_NAME[name].response_type.FromString(payload), always_print_fields_with_no_presence=True)


DOORS = [Door(protocol, codec) for protocol in ("connect", "grpc-web") for codec in ("proto", "json")]


def _frames(response, last_flag):
    data, frames = response.raise_for_status().content, []
    while data:
        flag, size = struct.unpack_from(">BI", data)
        frames.append(data[5 : 5 + size])
        data = data[5 + size :]
        assert flag == (0 if data else last_flag)
    return frames


def _connect_payloads(response):
    *payloads, end = _frames(response, CONNECT_END_FLAG)
    if error := json.loads(end).get("error"):
        raise _connect_refusal(error)
    return payloads


def _connect_refusal(error):
    details = [_detail(detail["type"], _unpadded(detail["value"])) for detail in error["details"]]
    return Refused(error["code"].upper(), error["message"], details)


def _grpc_web_payloads(response):
    *payloads, end = _frames(response, GRPC_WEB_TRAILERS_FLAG)
    trailers = dict(line.split(": ", 1) for line in end.decode().splitlines())
    if code := int(trailers["grpc-status"]):
        status = Status.FromString(_unpadded(trailers["grpc-status-details-bin"]))
        details = [_detail(detail.TypeName(), detail.value) for detail in status.details]
        raise Refused(code_pb2.Code.Name(code), status.message, details)
    return payloads


def _detail(name, data):
    return {"@type": f"type.googleapis.com/{name}"} | MessageToDict(DETAILS[name].FromString(data))


def _unpadded(text):
    return base64.b64decode(text + "==")
