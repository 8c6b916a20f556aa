"""Seeded arbitrary messages of any type, leaning towards the values that break things."""

import json

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.json_format import MessageToDict

TEXTS = ["", " ", "0", "1", "-1", "true", "0.01s", "3C", "7h", "JK", "Ada", "a=b", "daifugo", "x" * 20, "x" * 300]
TEXTS += ["\0", "\n", "\x1b[2J", "{0}%s", "*", "é" * 12, "🃏", "\u2028"]
NUMBERS = [0, 1, 1, 2, 2, 3, 4, 7, 15, 101, -1, 2**31 - 1, -(2**31)]
JSON_VALUES = [None, True, 1.5, 1e400, 2**64, "\ud800", [], {}, [[]], [None], {"": {}}, *TEXTS, *NUMBERS]


def arbitrary_message(kind, rng, valid=False):
    """With `valid`, its enums and times are ones that JSON can say."""
    message = kind()
    _fill(message, rng, valid)
    return message


def _fill(message, rng, valid):
    name = message.DESCRIPTOR.name
    if name in ("Duration", "Timestamp"):
        message.seconds = rng.choice([0, 1, 60, 10**9] if valid else [0, 1, -1, 2**63 - 1, -(2**63)])
        message.nanos = rng.choice([0, 5_000_000, 1] if valid else [0, 5_000_000, -1])
        return
    fields = [field for field in message.DESCRIPTOR.fields if field.name != "details"]
    for field in rng.sample(fields, rng.randint(0, min(len(fields), 5))):
        value = getattr(message, field.name)
        if field.message_type and field.message_type.GetOptions().map_entry:
            value[rng.choice(TEXTS)] = rng.choice(TEXTS)
        elif field.is_repeated:
            for _ in range(rng.choice([1, 2, 3, 3])):
                _fill(value.add(), rng, valid) if field.message_type else value.append(_scalar(field, rng, valid))
        elif field.message_type:
            value.SetInParent()
            _fill(value, rng, valid)
        else:
            setattr(message, field.name, _scalar(field, rng, valid))


def _scalar(field, rng, valid):
    if field.enum_type:
        return rng.choice([value.number for value in field.enum_type.values] + ([] if valid else [99, -1]))
    kinds = {FieldDescriptor.TYPE_STRING: TEXTS, FieldDescriptor.TYPE_BOOL: [False, True]}
    return rng.choice(kinds.get(field.type, NUMBERS))


def arbitrary_json(kind, rng):
    """A message's JSON, with some values swapped for ones of any shape."""

    def spoil(value):
        if rng.random() < 0.1:
            return rng.choice(JSON_VALUES)
        if isinstance(value, dict):
            return {name: spoil(item) for name, item in value.items()}
        return [spoil(item) for item in value] if isinstance(value, list) else value

    return json.dumps(spoil(MessageToDict(arbitrary_message(kind, rng, valid=True)))).encode()


def mutated(data, rng):
    at = rng.randint(0, len(data))
    return data[:at] + rng.randbytes(rng.randrange(3)) + data[at + rng.randrange(3) :]
