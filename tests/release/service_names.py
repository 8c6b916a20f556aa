"""What a server promises, as lines for `names.py`: routes, error reasons and metrics."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress

import httpx
from google.api import annotations_pb2
from prometheus_client import Counter, Gauge, Histogram, generate_latest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import InvalidHandshake

from president_engine import Reason
from president_service import metrics
from president_service.errors import ApiError, Fault
from president_service.transports.http_call import error_json
from tests.support.api import METHOD, Rest
from tests.support.processes import Server
from tests.support.websocket import opened

_PAGES = ("/", "/docs", "/openapi.json", "/healthz", "/readyz", "/metrics")
_MOST_LABELS = 8


def service_lines(server: Server) -> Iterator[str]:
    with closing(Rest(server)) as rest:
        yield from _route_lines(rest.http)
        yield from _metric_lines(rest.http)
    with suppress(InvalidHandshake), opened(server.http_url, "0", is_binary=True) as play:
        yield f"route GET /v1/games/{{game_id}}:play opens a WebSocket with {play.socket.subprotocol}"
    for reason in (*Reason, *Fault):
        error = error_json(ApiError(reason, ""))["error"]
        yield f"error {error['details'][0]['reason']} is {error['status']}, HTTP {error['code']}"


def _route_lines(http: httpx.Client) -> Iterator[str]:
    """buf does not compare `google.api.http` options, so the protos' routes are listed too."""

    def is_served(verb: str, route: str) -> bool:
        response = http.request(verb, re.sub(r"{\w+}", "0", route), json={} if verb == "POST" else None)
        return response.is_success or not re.search("ROUTE_NOT_FOUND|METHOD_NOT_ALLOWED", response.text)

    yield from (f"route GET {path}" for path in _PAGES if http.get(path).is_success)
    for name, method in METHOD.items():
        if method.route and is_served(method.verb, method.route):
            body = method.descriptor.GetOptions().Extensions[annotations_pb2.http].body
            yield f"route {method.verb} {method.route} calls {name}" + (f" with body {body}" if body else "")


def _metric_lines(http: httpx.Client) -> Iterator[str]:
    served = re.findall(r"(?m)^# TYPE (president_\w+) (\w+)", http.get("/metrics").text)
    yield from (f"metric {name} is a {kind}" for name, kind in served if not name.endswith("_created"))

    # A label shows only in a sample, so give each of this process's metrics one.
    for metric in vars(metrics).values():
        for count in range(_MOST_LABELS) if isinstance(metric, Counter | Gauge | Histogram) else ():
            with suppress(ValueError):
                metric.labels(*["any"] * count)
    for family in text_string_to_metric_families(generate_latest().decode()):
        for sample in family.samples:
            if sample.name.startswith("president_") and not sample.name.endswith(("_created", "_sum", "_count")):
                yield from (f"metric {sample.name} has the label {label}" for label in sample.labels)
