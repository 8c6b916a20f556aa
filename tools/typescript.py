"""The JavaScript SDK's generated files: the API's JSON as TypeScript types, and the table of routes."""

import json
import textwrap
from collections.abc import Iterable, Iterator
from typing import Final

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor, MethodDescriptor

from president_engine import Reason
from president_service.errors import Fault
from tools.contract import Contract, Route, Type, map_value, route_of, types_within
from tools.schemas import SCALARS

_HEADER: Final = "// Written by `make generate` from proto/. Edit the protos, not this file."
_WELL_KNOWN: Final = """\
/** Seconds, such as "1.5s". */
export type Duration = `${number}s`;

/** A time in RFC 3339, which `Date.parse` reads. */
export type Timestamp = string;

/** How a call turned out: a `google.rpc.Status`. */
export interface Status {
  /** The gRPC code: 0 for success. */
  readonly code: number;
  /** What went wrong, in English. */
  readonly message: string;
  /** An ErrorInfo, and a RetryInfo where a retry helps. */
  readonly details: readonly {
    readonly "@type": string;
    readonly reason?: Reason;
    readonly domain?: string;
    readonly metadata?: Readonly<Record<string, string>>;
    readonly retryDelay?: Duration;
  }[];
}"""

_ALWAYS_SENT: Final = {
    "CardsPlayed": "play",
    "CreateGameResponse": "game",
    "DealEnded": "result",
    "EndGameResponse": "game",
    "Event": "time",
    "ExportGameResponse": "record",
    "FeedEntry": "time",
    "Game": "rules bot_delay deal_pause create_time",
    "GameCreated": "game",
    "GameRecord": "rules",
    "GetGameResponse": "game server_time",
    "GetInviteResponse": "game",
    "IssueCredentialResponse": "credential",
    "JoinGameResponse": "game credential",
    "MakeMoveResponse": "game",
    "MoveStatus": "status",
    "Preset": "rules",
    "QuickJoinResponse": "game credential",
    "RecordedMove": "move",
    "RematchResponse": "game credential",
    "Rules": "*",
    "SeatBotResponse": "game",
    "SetAutoplayResponse": "game",
    "SetPausedResponse": "game",
    "StartGameResponse": "game",
    "SuggestMoveResponse": "move",
    "TurnStarted": "turn",
}
"""Fields that protobuf allows to be unset, but the server always sets. A test checks the types against its answers."""


def declarations(contract: Contract) -> str:
    """A message that is both sent and received has a type for each, since a request may leave fields out."""
    routes = _unary_routes(contract)
    methods = [*routes, *(method for method in contract.methods if method.client_streaming)]
    sent = _with_parts(method.input_type for method in methods)
    received = _with_parts(method.output_type for method in methods)
    in_paths = {method.input_type.fields_by_name[name] for method in routes for name in routes[method].path_fields}
    required = in_paths | {field for field in _fields(sent) if contract.comment(field).endswith("Required.")}
    always_sent = set(filter(_is_always_sent, _fields(received)))

    types = {each.name: _enum(contract, each) for each in {*sent, *received} if isinstance(each, EnumDescriptor)}
    types |= {each.name: _interface(contract, each, always_sent, is_input=False) for each in _messages(received)}
    types |= {_input_name(each): _interface(contract, each, required, is_input=True) for each in _messages(sent)}
    blocks = [_HEADER, _calls(contract, routes, required), *map(types.__getitem__, sorted(types)), _reasons()]
    return "\n\n".join([*blocks, _WELL_KNOWN]) + "\n"


def route_table(contract: Contract) -> str:
    lines = []
    for method, route in _unary_routes(contract).items():
        fields = method.input_type.fields_by_name
        path = route.path.format_map({name: f"{{{field.json_name}}}" for name, field in fields.items()})
        entry = f'verb: "{route.verb.upper()}", path: "{path}", takesId: {json.dumps("request_id" in fields)}'
        lines.append(f"  {_call_name(method)}: {{ {entry} }},")
    return "\n".join([_HEADER, "", "export const ROUTES = {", *lines, "};", ""])


def _unary_routes(contract: Contract) -> dict[MethodDescriptor, Route]:
    return {method: route for method in contract.methods if (route := route_of(method)) and not method.server_streaming}


def _with_parts(messages: Iterable[Descriptor]) -> set[Type]:
    return {each for message in messages for each in (message, *types_within(message.fields))}


def _messages(types: set[Type]) -> list[Descriptor]:
    return [each for each in types if isinstance(each, Descriptor)]


def _fields(types: set[Type]) -> list[FieldDescriptor]:
    return [field for message in _messages(types) for field in message.fields]


def _is_always_sent(field: FieldDescriptor) -> bool:
    """Zero values and empty lists are printed, so only a field that can be unset can be missing."""
    listed = _ALWAYS_SENT.get(field.full_name.split(".")[-2], "").split()
    return not field.has_presence or field.name in listed or "*" in listed


def _calls(contract: Contract, methods: Iterable[MethodDescriptor], required: set[FieldDescriptor]) -> str:
    lines = ["/** Each call of the API, except the streams. */", "export interface Calls<Options> {"]
    for method in methods:
        request = "request?" if required.isdisjoint(method.input_type.fields) else "request"
        parameters = f"{request}: {method.input_type.name}, options?: Options"
        lines += _comment(contract.comment(method), "  ")
        lines.append(f"  {_call_name(method)}({parameters}): Promise<{method.output_type.name}>;")
    return "\n".join([*lines, "}"])


def _interface(contract: Contract, message: Descriptor, present: set[FieldDescriptor], is_input: bool) -> str:
    name = _input_name(message) if is_input else message.name
    lines = [*_comment(contract.comment(message))]
    if not message.fields:
        # An empty interface would accept any field.
        return "\n".join([*lines, f"export type {name} = Readonly<Record<string, never>>;"])
    lines.append(f"export interface {name} {{")
    for field in message.fields:
        lines += _comment(contract.comment(field), "  ")
        lines.append(f"  readonly {field.json_name}{'' if field in present else '?'}: {_type(field, is_input)};")
    return "\n".join([*lines, "}"])


def _enum(contract: Contract, enum: EnumDescriptor) -> str:
    lines = [*_comment(contract.comment(enum)), f"export type {enum.name} ="]
    for value in enum.values:
        lines += [*_comment(contract.value_comment(value), "  "), f'  | "{value.name}"']
    return "\n".join(lines) + ";"


def _reasons() -> str:
    values = [f'  | "{name}"' for name in sorted(reason.value for reason in (*Reason, *Fault))]
    return "\n".join(["/** The server's stable name for an error. */", "export type Reason =", *values]) + ";"


def _type(field: FieldDescriptor, is_input: bool) -> str:
    if value := map_value(field):
        return f"Readonly<Record<string, {_type(value, is_input)}>>"
    if message := field.message_type:
        single = _input_name(message) if is_input else message.name
    elif field.enum_type:
        single = field.enum_type.name
    else:
        single = SCALARS[field.type]["type"].replace("integer", "number")
    return f"readonly {single}[]" if field.is_repeated else single


def _input_name(message: Descriptor) -> str:
    is_plain = message.name.endswith("Request") or message.full_name.startswith("google.")
    return message.name if is_plain else f"{message.name}Input"


def _call_name(method: MethodDescriptor) -> str:
    return method.name[0].lower() + method.name[1:]


def _comment(text: str, indent: str = "") -> Iterator[str]:
    if "\n" not in text and len(line := f"{indent}/** {text} */") <= 120:
        yield line
        return
    wrapped = "\n\n".join(textwrap.fill(paragraph, 117 - len(indent)) for paragraph in text.split("\n\n"))
    yield f"{indent}/**"
    yield from (f"{indent} * {line}".rstrip() for line in wrapped.splitlines())
    yield f"{indent} */"
