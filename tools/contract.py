"""The public protos with their comments, which the generated Python code leaves out."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from google.api import annotations_pb2
from google.api.http_pb2 import HttpRule
from google.protobuf.descriptor import (
    Descriptor,
    EnumDescriptor,
    EnumValueDescriptor,
    FieldDescriptor,
    MethodDescriptor,
    ServiceDescriptor,
)
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message

PACKAGE = "president.v1"

Type = Descriptor | EnumDescriptor
Declaration = ServiceDescriptor | MethodDescriptor | Type | FieldDescriptor


@dataclass(frozen=True)
class Route:
    """A method's `google.api.http` annotation."""

    verb: str
    path: str
    has_body: bool

    @property
    def path_fields(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)


@dataclass(frozen=True)
class Contract:
    services: list[ServiceDescriptor]
    comments: dict[str, str]

    @property
    def methods(self) -> list[MethodDescriptor]:
        return [method for service in self.services for method in service.methods]

    def comment(self, declaration: Declaration) -> str:
        return self.comments[declaration.full_name]

    def value_comment(self, value: EnumValueDescriptor) -> str:
        return self.comments[f"{value.type.full_name}.{value.name}"]


def read_contract(root: Path) -> Contract:
    pool = DescriptorPool()
    services: list[ServiceDescriptor] = []
    comments: dict[str, str] = {}
    for file in _compile(root).file:
        pool.Add(file)
        if file.package == PACKAGE:
            services += pool.FindFileByName(file.name).services_by_name.values()
            comments.update(_comments(file))
    return Contract(services, comments)


def route_of(method: MethodDescriptor) -> Route | None:
    rule: HttpRule = method.GetOptions().Extensions[annotations_pb2.http]  # type: ignore[index]
    verb = rule.WhichOneof("pattern")
    return Route(verb, getattr(rule, verb), bool(rule.body)) if verb else None


def map_value(field: FieldDescriptor) -> FieldDescriptor | None:
    """The field that describes a map's values, or None if this is no map."""
    entry = field.message_type
    return entry.fields_by_name["value"] if entry and entry.GetOptions().map_entry else None


def alternatives(message: Descriptor) -> list[list[FieldDescriptor]]:
    """The fields of each oneof, without the one-field oneofs that protoc makes for `optional`."""
    return [list(oneof.fields) for oneof in message.oneofs if len(oneof.fields) > 1]


def types_within(fields: Iterable[FieldDescriptor]) -> list[Type]:
    """Our own messages and enums that these fields can hold, at any depth, by name."""
    found: dict[str, Type] = {}
    waiting = list(fields)
    while waiting:
        field = waiting.pop()
        field = map_value(field) or field
        held = field.message_type or field.enum_type
        if held and held.file.package == PACKAGE and held.name not in found:
            found[held.name] = held
            if isinstance(held, Descriptor):
                waiting += held.fields
    return [found[name] for name in sorted(found)]


def _compile(root: Path) -> FileDescriptorSet:
    protos = sorted(path.relative_to(root) for path in root.glob("proto/president/v1/*.proto"))
    with tempfile.TemporaryDirectory() as folder:
        compiled = Path(folder, "contract.binpb")
        flags = ["-Iproto", "--include_imports", "--include_source_info", f"-o{compiled}"]
        subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *flags, *protos], cwd=root, check=True)
        return FileDescriptorSet.FromString(compiled.read_bytes())


def _comments(file: FileDescriptorProto) -> Iterator[tuple[str, str]]:
    for location in file.source_code_info.location:
        if not location.leading_comments or len(location.path) % 2:
            continue
        # A path alternates between the number of a repeated field in the descriptor and an index into that field.
        declaration: Message = file
        names = [file.package]
        for number, place in zip(location.path[::2], location.path[1::2], strict=True):
            member = getattr(declaration, declaration.DESCRIPTOR.fields_by_number[number].name)[place]
            names.append(member.name)
            declaration = member
        paragraphs = location.leading_comments.strip().split("\n\n")
        yield ".".join(names), "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
