"""JSON for any message type: mostly right, so that one wrong value is not hidden behind another."""

from functools import cache

from google.protobuf.descriptor import FieldDescriptor
from hypothesis import strategies as st

from tests.support.fuzzing import TEXT

EDGES = [sign * 2**bits + step for sign in (1, -1) for bits in (31, 32, 53, 63, 64) for step in (-1, 0)]
NOTATIONS = ["{}", "{:+}", "{:03}", "{}.", "{}.0", "{}e0", "{}E+1", "{}0e-1", "{:e}"]
SMALL = st.integers(-3, 200)
INTEGERS = SMALL | SMALL.map(float) | st.builds(str.format, st.sampled_from(NOTATIONS), SMALL)
NEARLY_NUMBERS = (
    st.text("0123456789+-.eE", max_size=5)
    | st.text("01._ \n٣", max_size=3)
    | st.builds(str.format, st.sampled_from(NOTATIONS), st.sampled_from(EDGES))
    | st.sampled_from(["NaN", "nan", "Infinity", "-Infinity", "0x1", "1e999999999", "1e-999999999", "9" * 5000])
)
NUMBERS = st.sampled_from(EDGES) | st.integers() | st.floats() | NEARLY_NUMBERS
DURATIONS = st.builds("{}{}s".format, SMALL, st.just("") | st.text("0123456789", max_size=12).map(".{}".format))
NEARLY_DURATIONS = (NEARLY_NUMBERS | st.sampled_from([315_576_000_000, 315_576_000_001, "-0.5", "1.5e-1"])).map(
    "{}s".format
)
ANYTHING = st.sampled_from([None, True, False, "", [], {}, [None], [[]], [{}], {"": {}}]) | NUMBERS | TEXT

# For each kind of value, those that are right and those that are nearly so.
KINDS = {
    FieldDescriptor.TYPE_BOOL: (st.booleans(), st.sampled_from([0, 1, "true"])),
    FieldDescriptor.TYPE_STRING: (st.text(max_size=8) | st.text('\\",{[', max_size=4), TEXT),
    "Duration": (DURATIONS, NEARLY_DURATIONS),
}


@st.composite
def mostly(draw, usual, rare):
    return draw(rare if draw(st.integers(0, 9)) == 5 else usual)


@cache
def documents(message):
    members = [st.tuples(st.sampled_from([field.json_name, field.name]), values(field)) for field in message.fields]
    stranger = st.tuples(TEXT, ANYTHING)
    return st.lists(mostly(st.one_of(members), stranger) if members else stranger, max_size=4).map(dict)


@cache
def values(field):
    if is_map(field):
        key, value = field.message_type.fields
        return mostly(st.dictionaries(_single(key).map(str), _single(value), max_size=2), st.none() | ANYTHING)
    return mostly(st.lists(_single(field), max_size=3) if field.is_repeated else _single(field), st.none() | ANYTHING)


def is_map(field):
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def _single(field):
    if field.enum_type:
        forms = [form for each in field.enum_type.values for form in (each.name, each.number, str(each.number))]
        right, nearly = st.sampled_from(forms), INTEGERS | NUMBERS
    elif field.message_type:
        right, nearly = KINDS.get(field.message_type.name) or (documents(field.message_type), ANYTHING)
    else:
        right, nearly = KINDS.get(field.type, (INTEGERS, NUMBERS))
    return mostly(right, nearly)
