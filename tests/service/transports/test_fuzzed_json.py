"""Our JSON parser takes what protobuf's takes, with the same meaning, but for the shapes in `is_wrong_shape`."""

import codecs
import json
import math
import re

import pytest
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.json_format import MessageToDict, Parse, ParseError
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.wrappers_pb2 import DoubleValue, Int64Value
from hypothesis import given
from hypothesis import strategies as st

from president.v1.game_service_pb2 import CreateGameRequest, ListEventsRequest, PlayGameRequest, SeatBotRequest
from president_service.errors import Fault
from president_service.transports import json_input, json_output
from president_service.transports.methods import METHODS
from tests.support.documents import ANYTHING, DURATIONS, INTEGERS, NEARLY_DURATIONS, NUMBERS, documents, is_map, mostly
from tests.support.fuzzing import edited, examples, unless_refused
from tools.contract import types_within

pytestmark = pytest.mark.filterwarnings("ignore:Bool value:FutureWarning")


def ours(kind, body):
    return unless_refused(Fault.MALFORMED_REQUEST, json_input.parse, kind, body)


def protobufs(kind, body):
    try:
        return Parse(body, kind())
    except (ParseError, UnicodeDecodeError):
        return None


def is_wrong_shape(value, field):
    """What protobuf's Python parser takes though it is no ProtoJSON, or names nothing that this server knows."""
    if field.enum_type:
        known = {each.name: each.number for each in field.enum_type.values}
        if value in known:
            return False
        # It reads true and 1.5 as 1, and keeps a number that the enum lacks.
        return isinstance(value, bool) or is_python_only(value) or float(value) not in known.values()
    if field.type == FieldDescriptor.TYPE_INT32:
        return is_python_only(value)
    if field.message_type and field.message_type.name == "Duration":
        return is_python_only(value) or "e" in value.lower()
    is_ours = field.message_type and field.message_type.file.package != "google.protobuf" and not is_map(field)
    return is_ours and has_wrong_shape(value, field.message_type)


def is_python_only(number):
    """Python's `int` takes underscores, white space and the digits of any script."""
    return isinstance(number, str) and bool(re.search(r"[^!-~]|_", number))


def has_wrong_shape(document, message):
    if not isinstance(document, dict):
        return True  # It reads [] and "" as {}.
    fields = [message.fields_by_name.get(name) or message.fields_by_camelcase_name[name] for name in document]
    if len(set(fields)) < len(fields):
        return True  # Of a field's two spellings, it takes the later.
    return any(
        is_wrong_shape(item, field)
        for field, value in zip(fields, document.values(), strict=True)
        if value is not None
        for item in (value if field.is_repeated else [value])
    )


def check_agreement(kind, body):
    expected, got = protobufs(kind, body), ours(kind, body)
    if expected is None or has_wrong_shape(json.loads(body), kind.DESCRIPTOR):
        assert got is None, body
    else:
        assert got is not None, body
        assert got == expected


def test_every_field_of_every_request_has_a_reader():
    requests = [each.request_type.DESCRIPTOR for each in METHODS]
    for held in {*requests, *types_within(field for request in requests for field in request.fields)}:
        if isinstance(held, Descriptor):
            assert json_input.parse(GetMessageClass(held), b"{}") == GetMessageClass(held)()


def test_a_field_with_no_reader_is_named():
    with pytest.raises(NotImplementedError, match=r"google\.protobuf\.DoubleValue\.value"):
        json_input.parse(DoubleValue, b"{}")


@pytest.mark.parametrize("kind", [each.request_type for each in METHODS], ids=lambda kind: kind.__name__)
def test_a_request_is_read_as_protobuf_reads_it(kind):
    @examples(250 if kind is CreateGameRequest else 30)
    @given(mostly(documents(kind.DESCRIPTOR), ANYTHING))
    def check(document):
        check_agreement(kind, json.dumps(document).encode())

    check()


@examples(300)
@given(INTEGERS | NUMBERS, DURATIONS | NEARLY_DURATIONS)
def test_numbers_and_durations_are_read_as_protobuf_reads_them(number, duration):
    for kind, field, value in [
        (SeatBotRequest, "player", number),
        (SeatBotRequest, "bot", number),
        (ListEventsRequest, "wait", duration),
    ]:
        check_agreement(kind, json.dumps({field: value}).encode())


@pytest.mark.parametrize(
    ("body", "member"),
    [
        (b'{"watch": {}, "move": {}}', None),
        (b'{"watch": null, "move": {}}', "move"),
        (b'{"watch": {}, "move": null}', "watch"),
    ],
)
def test_a_oneof_takes_one_member_and_null_is_none(body, member):
    request = ours(PlayGameRequest, body)
    assert (request and request.WhichOneof("message")) == member


BODY = r"""{"players": [{"name": "Åsa \"\\\ud83c\udccf"}, {"bot": 2}], "dealCount": 1.0e1, "botDelay": "0.5s",
"labels": {"a": "{,["}, "rules": {"runs": true, "jokers": null}, "scriptedDeals": [{"stock": ["3C"]}]}""".encode()


@examples(400)
@given(edited(BODY, st.binary(max_size=2) | st.text('{}[]",:\\0-e. ', max_size=2).map(str.encode)))
def test_a_damaged_body_is_read_as_protobuf_reads_it(body):
    if body.strip() and not body.startswith(codecs.BOM_UTF8):
        check_agreement(CreateGameRequest, body)
    else:
        ours(CreateGameRequest, body)  # Only we take an empty body or a byte order mark.


@pytest.mark.parametrize(
    "message",
    [
        *(DoubleValue(value=value) for value in (0, 0.1, -1e300, math.inf, -math.inf, math.nan)),
        *(Int64Value(value=value) for value in (0, -1, 2**63 - 1)),
    ],
)
def test_doubles_and_64_bit_integers_are_printed_as_protobuf_prints_them(message):
    assert json.loads(json_output.to_json(message)) == {"value": MessageToDict(message)}
