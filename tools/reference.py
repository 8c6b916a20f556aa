"""The API reference, as Markdown."""

from collections.abc import Iterable, Iterator

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor, MethodDescriptor, ServiceDescriptor

from tools.contract import PACKAGE, Contract, Type, alternatives, map_value, route_of, types_within
from tools.schemas import SCALARS

INTRODUCTION = """\
<!-- Written by `make generate` from proto/. Edit the protos' comments, not this file. -->

# API reference

Every call and type of `president.v1`. [API](api.md) explains credentials, retries and errors, and
[Writing a client](clients.md) shows the calls in use. A running server has the REST calls at `/docs` and
`/openapi.json`.

Fields have their proto names here. JSON prints them in lowerCamelCase (`turnNumber`) and accepts both forms. Over REST,
the request fields that are not in the path go in the body of a `POST`, and otherwise in the query. In JSON a `Duration`
is seconds, such as `"1.5s"`, and a `Timestamp` is RFC 3339."""


def reference_page(contract: Contract) -> str:
    messages = [message for method in contract.methods for message in (method.input_type, method.output_type)]
    held = types_within(field for message in messages for field in message.fields)
    blocks = [INTRODUCTION]
    for service in contract.services:
        blocks += _service(contract, service)
    for title, kind in (("Messages", Descriptor), ("Enums", EnumDescriptor)):
        types = [each for each in held if isinstance(each, kind)]
        blocks += [f"## {title}", ", ".join(_type_link(contract, each) for each in types)]
        for each in types:
            blocks += [f"### {each.name}", contract.comment(each), *_members(contract, each)]
    return "\n\n".join(blocks) + "\n"


def _service(contract: Contract, service: ServiceDescriptor) -> Iterator[str]:
    yield f"## {service.name}"
    yield contract.comment(service)
    yield _table(("Call", "REST"), ((_link(method.name), _rest(method)) for method in service.methods))
    for method in service.methods:
        yield f"### {method.name}"
        yield _rest(method)
        yield contract.comment(method)
        for side, message, streamed in (
            ("Request", method.input_type, method.client_streaming),
            ("Response", method.output_type, method.server_streaming),
        ):
            yield f"**{side}**: {'a stream of ' if streamed else ''}`{message.name}`. {contract.comment(message)}"
            yield from _members(contract, message)


def _rest(method: MethodDescriptor) -> str:
    route = route_of(method)
    return f"`{route.verb.upper()} {route.path}`" if route else "No REST route."


def _members(contract: Contract, owner: Type) -> Iterator[str]:
    if isinstance(owner, EnumDescriptor):
        values = ((f"`{value.name}`", contract.value_comment(value)) for value in owner.values)
        yield _table(("Value", "Meaning"), values)
    elif owner.fields:
        fields = ((f"`{field.name}`", _type(contract, field), contract.comment(field)) for field in owner.fields)
        yield _table(("Field", "Type", "Meaning"), fields)
        for first, *_, last in alternatives(owner):
            yield f"Of the fields from `{first.name}` to `{last.name}`, one is set."


def _type(contract: Contract, field: FieldDescriptor) -> str:
    if value := map_value(field):
        return f"map of string to {_type(contract, value)}"
    held = field.message_type or field.enum_type
    if held is None:
        scalar = SCALARS[field.type]
        name = str(scalar.get("format", scalar["type"]))
    else:
        is_ours = held.file.package == PACKAGE
        name = _type_link(contract, held) if is_ours else held.full_name.removeprefix("google.protobuf.")
    if field.is_repeated:
        return f"list of {name}"
    is_optional = field.containing_oneof and len(field.containing_oneof.fields) == 1
    return f"optional {name}" if is_optional else name


def _type_link(contract: Contract, held: Type) -> str:
    """A call of the same name has its heading first, so GitHub adds `-1` to the anchor of the type's."""
    return _link(held.name, "-1" if any(method.name == held.name for method in contract.methods) else "")


def _link(heading: str, suffix: str = "") -> str:
    return f"[{heading}](#{heading.lower()}{suffix})"


def _table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [head, ("---",) * len(head), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)
