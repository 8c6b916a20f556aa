"""Bare clients for each protocol on the HTTP port, written from the protocols' rules and not with `connectrpc`.

Each takes a request as a ProtoJSON dict, and gives the responses as REST prints them, or raises the SDK's error.
"""

import base64
import json
import struct
from dataclasses import dataclass

from google.protobuf.any_pb2 import Any
from google.protobuf.json_format import MessageToDict, ParseDict
from google.rpc.code_pb2 import Code
from google.rpc.status_pb2 import Status

from tests.support.api import METHOD, bearer, checked, error_from_status, frames, route

CONNECT_END_FLAG, GRPC_WEB_TRAILERS_FLAG = 0x02, 0x80


def over_rest(http, name, request, token=None):
    verb, path, options = route(name, request)
    response = checked(http.request(verb, path, headers=bearer(token), **options))
    return (
        [json.loads(each["data"]) for each in frames(response)] if METHOD[name].server_streaming else [response.json()]
    )


@dataclass(frozen=True)
class Transport:
    protocol: str
    codec: str

    def __str__(self):
        return f"{self.protocol}+{self.codec}"

    def __call__(self, http, name, request, token=None):
        return self.send(http, name, self.encode(name, request), bearer(token))

    def encode(self, name, request):
        if self.codec == "json":
            return json.dumps(request).encode()
        return ParseDict(request, METHOD[name].request_type()).SerializeToString()

    def build(self, http, name, payload, headers, encoding=None):
        method = METHOD[name]
        if self.protocol == "connect" and not method.server_streaming:
            content_type, body = f"application/{self.codec}", payload
            encoding_header = "Content-Encoding"
        else:
            encoding_header = "Grpc-Encoding" if self.protocol == "grpc-web" else "Connect-Content-Encoding"
            content_type, body = f"application/{self}", struct.pack(">BI", bool(encoding), len(payload)) + payload
        headers = {"Content-Type": content_type} | ({encoding_header: encoding} if encoding else {}) | dict(headers)
        return http.build_request("POST", f"/{method.service}/{name}", content=body, headers=headers)

    def send(self, http, name, payload, headers, encoding=None):
        response = http.send(self.build(http, name, payload, headers, encoding))
        if self.protocol == "grpc-web":
            payloads = _grpc_web_payloads(response)
        elif METHOD[name].server_streaming:
            payloads = _connect_payloads(response)
        elif response.is_error:
            raise _connect_refusal(response.json())
        else:
            payloads = [response.content]
        return [self._decode(name, payload) for payload in payloads]

    def _decode(self, name, payload):
        if self.codec == "json":
            return json.loads(payload)
        return MessageToDict(METHOD[name].response_type.FromString(payload), always_print_fields_with_no_presence=True)


TRANSPORTS = [Transport(protocol, codec) for protocol in ("connect", "grpc-web") for codec in ("proto", "json")]


def _envelopes(response, last_flag):
    data, parts = response.raise_for_status().content, []
    while data:
        flag, size = struct.unpack_from(">BI", data)
        parts.append(data[5 : 5 + size])
        data = data[5 + size :]
        assert flag == (0 if data else last_flag)
    return parts


def _connect_payloads(response):
    *payloads, end = _envelopes(response, CONNECT_END_FLAG)
    if error := json.loads(end).get("error"):
        raise _connect_refusal(error)
    return payloads


def _connect_refusal(error):
    details = [Any(type_url=f"/{detail['type']}", value=_unpadded(detail["value"])) for detail in error["details"]]
    return error_from_status(Status(code=Code.Value(error["code"].upper()), message=error["message"], details=details))


def _grpc_web_payloads(response):
    *payloads, end = _envelopes(response, GRPC_WEB_TRAILERS_FLAG)
    trailers = dict(line.split(": ", 1) for line in end.decode().splitlines())
    if code := int(trailers["grpc-status"]):
        status = Status.FromString(_unpadded(trailers["grpc-status-details-bin"]))
        assert status.code == code
        raise error_from_status(status)
    return payloads


def _unpadded(text):
    return base64.b64decode(text + "==")
