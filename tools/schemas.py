"""JSON Schemas for the ProtoJSON form of the contract's types."""

from collections.abc import Iterable
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from tools.contract import Contract, map_value

Json = dict[str, Any]

SCALARS: dict[int, Json] = {
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.TYPE_DOUBLE: {"type": "number", "format": "double"},
    FieldDescriptor.TYPE_INT32: {"type": "integer", "format": "int32"},
    FieldDescriptor.TYPE_INT64: {"type": "string", "format": "int64"},
    FieldDescriptor.TYPE_STRING: {"type": "string"},
}
WELL_KNOWN: dict[str, Json] = {
    "google.protobuf.Duration": {"type": "string", "pattern": r"^[0-9]+(\.[0-9]{1,9})?s$", "examples": ["1.5s"]},
    "google.protobuf.Timestamp": {"type": "string", "format": "date-time"},
    "google.rpc.Status": {"$ref": "#/components/schemas/StreamStatus"},
}
_RENAMED = {"NewPlayer": "PlayerToSeat"}
"""OpenAPI Generator gives Go a function `NewX` for each schema `X`, so no schema may have such a name."""


def schema_name(name: str) -> str:
    return _RENAMED.get(name, name)


def reference_to(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{schema_name(name)}"}


def value_schema(field: FieldDescriptor) -> Json:
    if value := map_value(field):
        return {"type": "object", "additionalProperties": value_schema(value)}
    if held := field.message_type or field.enum_type:
        single = WELL_KNOWN.get(held.full_name) or reference_to(held.name)
    else:
        single = SCALARS[field.type]
    return {"type": "array", "items": single} if field.is_repeated else single


def enum_schema(contract: Contract, enum: EnumDescriptor) -> Json:
    """A plain string, since an enum may grow and generated clients refuse a value that `enum` does not list.

    `anyOf` an enum and a string is open too, but OpenAPI Generator makes a wrapper class of it.
    """
    names = [value.name for value in enum.values]
    return {
        "description": contract.comment(enum),
        "type": "string",
        "examples": names,
        "x-extensible-enum": names,
        "x-enum-descriptions": [contract.value_comment(value) for value in enum.values],
    }


def request_schema(contract: Contract, message: Descriptor, fields: list[FieldDescriptor]) -> Json:
    """A request's body: `fields` are those that the path does not hold, and any other is refused."""
    required = [field for field in fields if contract.comment(field).endswith("Required.")]
    return _object_schema(contract, message, fields, required) | {"additionalProperties": False}


def two_way_schema(contract: Contract, message: Descriptor) -> Json:
    """A message that a client may send with fields left out, and receive with fields added."""
    return _object_schema(contract, message, message.fields, required=[])


def response_schema(contract: Contract, message: Descriptor) -> Json:
    """Zero values and empty lists are printed, so only a field that can be unset can be missing."""
    required = [field for field in message.fields if not field.has_presence]
    return _object_schema(contract, message, message.fields, required)


def _object_schema(
    contract: Contract, message: Descriptor, fields: Iterable[FieldDescriptor], required: list[FieldDescriptor]
) -> Json:
    properties = {field.json_name: {"description": contract.comment(field), **value_schema(field)} for field in fields}
    schema: Json = {"description": contract.comment(message), "type": "object", "properties": properties}
    if required:
        schema["required"] = [field.json_name for field in required]
    return schema
