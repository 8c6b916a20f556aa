"""A query string is read like a JSON object of strings, and no query makes the server fail."""

import json
import re
from urllib.parse import quote, urlencode

import pytest
from google.protobuf.descriptor import FieldDescriptor
from hypothesis import given
from hypothesis import strategies as st

from president_service.errors import Fault
from president_service.transports import json_input
from president_service.transports.methods import METHODS
from tests.support.api import bearer, error_from_json
from tests.support.documents import documents
from tests.support.fuzzing import edited, examples, unless_refused
from tests.support.tables import Table

FLAGS = {"true": True, "1": True, "false": False, "0": False}
NOISE = st.text("&=%+;0aF", max_size=3) | st.binary(max_size=3).map(quote)
each_method = pytest.mark.parametrize(
    "method", [each for each in METHODS if each.verb in ("GET", "DELETE")], ids=lambda method: method.name
)


def queries(method):
    return documents(method.request_type.DESCRIPTOR).map(lambda fields: {name: str(fields[name]) for name in fields})


@each_method
def test_a_query_means_what_the_same_strings_mean_in_a_body(method):
    kind = method.request_type
    flags = [field for field in kind.DESCRIPTOR.fields if field.type == FieldDescriptor.TYPE_BOOL]

    @examples(40)
    @given(queries(method))
    def check(query):
        body = dict(query)
        for name in query.keys() & {name for field in flags for name in (field.name, field.json_name)}:
            body[name] = FLAGS.get(query[name].lower(), query[name])
        expected = unless_refused(Fault.MALFORMED_REQUEST, json_input.parse, kind, json.dumps(body).encode())
        assert unless_refused(Fault.MALFORMED_REQUEST, json_input.parse_query, kind, query.items()) == expected

    check()


@each_method
def test_any_query_gets_an_answer_or_a_named_refusal(rest, method):
    table = Table(rest, "3C", "4C", "5C")
    table.finish()
    caller = bearer(table.host if method.service.endswith("GameService") else "")
    path = method.route.format(game_id=table.id, invite_code=table.created.invite_code)
    encoded = queries(method).map(lambda query: urlencode(query, errors="surrogatepass"))

    @examples(40)
    @given(encoded | encoded.flatmap(lambda query: edited(query, NOISE)))
    def check(query):
        query = re.sub(r"wait=(%2B)?[0-9]+", "wait=0", query)  # A long poll would spend the test's time.
        with rest.http.stream(method.verb, f"{path}?{query}", headers=caller) as response:
            assert response.status_code < 500
            # With `stay_after_end` the stream stays open, so only an error is read to its end.
            assert response.is_success or error_from_json(json.loads(response.read())).reason

    check()
