"""How Connect and gRPC-Web carry a request, its time-out, its answers and its error."""

import re
from abc import ABC, abstractmethod
from base64 import b64encode
from functools import partial
from typing import Any, ClassVar, Final
from urllib.parse import quote

from google.protobuf.message import Message

from president_engine.refusals import quoted
from president_service.errors import ApiError, Fault, malformed
from president_service.transports import bodies, json_input, json_output, protobuf_input
from president_service.transports.bodies import ENVELOPE, Reader
from president_service.transports.http_call import JSON, STATUS_BY_CODE, HttpCall
from president_service.transports.query import parameters_in

CODECS: Final = ("proto", "json")

_COMPRESSED, _CONNECT_END, _GRPC_WEB_END = 0x01, 0x02, 0x80
"""An envelope's flags."""
_SECONDS_IN: Final = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}


class Framing(ABC):
    PREFIX: ClassVar[str]
    """A content type is this and a codec."""

    def __init__(self, call: HttpCall, content_type: str) -> None:
        self._call = call
        self._headers = call.info.headers
        self.codec = content_type.removeprefix(self.PREFIX)

    @property
    def content_type(self) -> tuple[bytes, bytes]:
        return b"content-type", (self.PREFIX + self.codec).encode()

    def timeout(self) -> float | None:
        """In seconds."""
        given = self._match("connect-timeout-ms", r"[0-9]{1,10}", "up to 10 digits")
        return int(given) / 1000 if given else None

    def reader(self, request_type: type[Message]) -> Reader:
        self._match("connect-protocol-version", "1", "1")
        payload, compression = self._payload()
        if compression not in ("", "identity", "gzip"):
            # Both protocols ask for the code UNIMPLEMENTED here.
            raise ApiError(Fault.METHOD_NOT_ALLOWED, f"compression must be gzip or left out, not {quoted(compression)}")
        parse = json_input.parse if self.codec == "json" else protobuf_input.parse
        return bodies.reader(self._call.info, payload, compression, partial(parse, request_type))

    def frame(self, message: Message) -> bytes:
        return self._wrap(0, json_output.to_json(message) if self.codec == "json" else message.SerializeToString())

    @abstractmethod
    def ending(self, error: ApiError | None) -> bytes:
        """What follows the last message."""

    async def fail(self, error: ApiError) -> None:
        await self._call.answer(200, self.ending(error), self.content_type)

    @abstractmethod
    def _payload(self) -> tuple[bytes, str]:
        """The request's message, and the name of its compression."""

    def _wrap(self, flags: int, payload: bytes) -> bytes:
        return ENVELOPE.pack(flags, len(payload)) + payload

    def _unwrap(self, body: bytes, compression_header: str) -> tuple[bytes, str]:
        payload = body[ENVELOPE.size :]
        if len(body) < ENVELOPE.size or ENVELOPE.unpack_from(body)[1] != len(payload):
            raise malformed("the body", "must be one message, after a byte of flags and its length in four bytes")
        return payload, self._headers.get(compression_header, "") if body[0] & _COMPRESSED else ""

    def _match(self, header: str, pattern: str, description: str) -> str:
        value = self._headers.get(header, "")
        if value and not re.fullmatch(pattern, value):
            raise malformed(header, f"must be {description}, not {quoted(value)}")
        return value


class ConnectUnary(Framing):
    """A bare message each way. A GET has its request in the query."""

    PREFIX = "application/"

    def __init__(self, call: HttpCall, content_type: str) -> None:
        super().__init__(call, content_type)
        self._query = None
        if call.request.method == "GET":
            self._query = dict(parameters_in(call.request.query, "latin-1"))
            self.codec = self._query.get("encoding", "")

    def ending(self, error: ApiError | None) -> bytes:
        return json_output.dumps(_connect_error(error)) if error else b""

    async def fail(self, error: ApiError) -> None:
        await self._call.answer(STATUS_BY_CODE[error.code], self.ending(error), JSON)

    def _payload(self) -> tuple[bytes, str]:
        if self._query is None:
            return bodies.body_of(self._call.request), self._headers.get("content-encoding", "")
        message = self._query.get("message", "").encode("latin-1")
        if self._query.get("base64") == "1":
            message = bodies.from_url_base64(message)
        return message, self._query.get("compression", "")

    def _wrap(self, flags: int, payload: bytes) -> bytes:
        return payload


class ConnectStream(Framing):
    PREFIX = "application/connect+"

    def ending(self, error: ApiError | None) -> bytes:
        return self._wrap(_CONNECT_END, json_output.dumps({"error": _connect_error(error)} if error else {}))

    def _payload(self) -> tuple[bytes, str]:
        return self._unwrap(bodies.body_of(self._call.request), "connect-content-encoding")


class GrpcWeb(Framing):
    """Its text form is the binary one in base64."""

    PREFIX = "application/grpc-web+"
    PROTOCOLS: Final = ("application/grpc-web", "application/grpc-web-text")

    def __init__(self, call: HttpCall, content_type: str) -> None:
        super().__init__(call, content_type)
        self._protocol, _, codec = content_type.partition("+")
        self._is_text = self._protocol.endswith("-text")
        self.codec = codec or "proto"

    @property
    def content_type(self) -> tuple[bytes, bytes]:
        return b"content-type", f"{self._protocol}+{self.codec}".encode()

    def timeout(self) -> float | None:
        given = self._match("grpc-timeout", r"[0-9]{1,8}[HMSmun]", "up to 8 digits and a unit, such as 500m")
        return int(given[:-1]) * _SECONDS_IN[given[-1]] if given else None

    def ending(self, error: ApiError | None) -> bytes:
        trailers = f"grpc-status: {error.code if error else 0}\r\n"
        if error:
            trailers += f"grpc-message: {quote(error.message, safe='')}\r\n"
            trailers += f"grpc-status-details-bin: {_unpadded_base64(error.status().SerializeToString())}\r\n"
        return self._wrap(_GRPC_WEB_END, trailers.encode())

    def _payload(self) -> tuple[bytes, str]:
        body = bodies.body_of(self._call.request)
        return self._unwrap(bodies.from_base64(body) if self._is_text else body, "grpc-encoding")

    def _wrap(self, flags: int, payload: bytes) -> bytes:
        envelope = super()._wrap(flags, payload)
        return b64encode(envelope) if self._is_text else envelope


def _connect_error(error: ApiError) -> dict[str, Any]:
    details = [{"type": each.TypeName(), "value": _unpadded_base64(each.value)} for each in error.status().details]
    return {"code": error.code_name.lower(), "message": error.message, "details": details}


def _unpadded_base64(data: bytes) -> str:
    return b64encode(data).decode().rstrip("=")
