"""HTTP written and read by hand, for what no client would send."""

import json
import socket
from contextlib import suppress
from http.client import HTTPResponse

from tests.support.api import TIMEOUT, error_from_json

PRESETS = b"GET /v1/presets HTTP/1.1\r\nhost: localhost\r\n"
CREATE = b"POST /v1/games HTTP/1.1\r\nhost: localhost\r\n"
HEALTH = b"GET /healthz HTTP/1.1\r\n\r\n"


def connect(server, sent=b"", source="127.0.0.1", is_narrow=False):
    """A narrow connection has small buffers, which the answers soon fill if nobody reads them."""
    connection = socket.socket()
    connection.settimeout(TIMEOUT)
    if is_narrow:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1024)
    connection.bind((source, 0))
    connection.connect(("127.0.0.1", server.http_port))
    with suppress(ConnectionError):
        connection.sendall(sent)
    return connection


def answer(connection):
    """The next response's status and body."""
    response = HTTPResponse(connection)
    response.begin()
    return response.status, response.read()


def refused(connection):
    """The next response's status and reason."""
    status, body = answer(connection)
    assert json.loads(body)["error"]["code"] == status
    return status, error_from_json(json.loads(body)).reason


def until_closed(connection):
    received = bytearray()
    with suppress(ConnectionResetError):
        while data := connection.recv(1 << 16):
            received += data
    return bytes(received)


def limited(server, limit):
    return server.metric("president_limited_total", limit=limit)


def complaints(server):
    """The warnings and errors in its log."""
    return [line for line in server.output().splitlines() if '"level": "warning"' in line or '"level": "error"' in line]
