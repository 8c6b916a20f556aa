"""The protos stay compatible with the release's, and proto/ stands on its own."""

import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from president_service.schema import store_pb2
from tests.release.trees import plant
from tests.support.tools import ROOT
from tools.release import api_breaks, store_breaks

MOVES = "proto/president/v1/moves.proto"
STORE = "service/president_service/schema/store.proto"


def test_the_api_is_compatible_with_the_release(released):
    assert api_breaks(ROOT, released) == []


def test_the_stored_messages_are_compatible_with_the_release(released):
    assert store_breaks(ROOT, released) == []


@pytest.mark.parametrize(
    ("breaks", "file", "old", "new", "named"),
    [
        (api_breaks, MOVES, "repeated int32 positions = 4;", "", '"positions"'),
        (api_breaks, MOVES, "positions = 4;", "positions = 400;", '"positions"'),
        (api_breaks, MOVES, "positions = 4;", "places = 4;", '"positions"'),
        (store_breaks, STORE, "Seat seats = 4;", "Seat seats = 400;", '"seats"'),
        (store_breaks, STORE, "int32 format = 1;", "string format = 1;", '"format"'),
        (store_breaks, STORE, "message Snapshot {", "message Saved {", '"Snapshot"'),
        (store_breaks, STORE, "package president.store.v1;", "package president.store.v2;", '"president.store.v1"'),
    ],
)
def test_a_planted_break_is_named(released, copy, breaks, file, old, new, named):
    plant(copy, file, old, new)
    assert named in "\n".join(breaks(copy, released))


def test_a_new_field_is_no_break_and_neither_is_renaming_a_stored_one(released, copy):
    plant(copy, MOVES, "message Move {", "message Move { string remark = 400;")
    plant(copy, STORE, "Seat seats = 4;", "Seat chairs = 4;")
    assert api_breaks(copy, released) + store_breaks(copy, released) == []


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The files that buf builds from a copy of only proto/ and buf.yaml."""
    folder = tmp_path_factory.mktemp("contract")
    shutil.copytree(ROOT / "proto", folder / "proto")
    shutil.copy(ROOT / "buf.yaml", folder)
    command = [Path(sys.executable).with_name("buf"), "build", "--as-file-descriptor-set", "--output", "-"]
    return {file.name: file for file in FileDescriptorSet.FromString(subprocess.check_output(command, cwd=folder)).file}


def test_the_contract_builds_on_its_own_and_holds_no_stored_message(built):
    packages = {file.package for file in built.values()}
    assert "president.v1" in packages
    assert store_pb2.DESCRIPTOR.package not in packages


@pytest.mark.parametrize(
    "name", sorted(str(path.relative_to(ROOT / "proto")) for path in ROOT.glob("proto/google/*/*"))
)
def test_our_google_protos_declare_only_what_googles_do(built, name):
    module = import_module(name.removesuffix(".proto").replace("/", ".") + "_pb2")
    ours = set(declarations(built[name]))
    assert ours - set(declarations(FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb))) == set()


def declarations(file):
    # The options say which package generated code imports these messages from.
    yield from (("option", option.name, value) for option, value in file.options.ListFields())
    yield from scope_declarations(file.package, file, file.message_type)


def scope_declarations(name, scope, messages):
    yield from (("extension", name, field.extendee, *shape(field)) for field in scope.extension)
    yield from (("enum", name, enum.name, each.name, each.number) for enum in scope.enum_type for each in enum.value)
    for message in messages:
        full_name = f"{name}.{message.name}"
        yield "message", full_name
        for field in message.field:
            oneof = message.oneof_decl[field.oneof_index].name if field.HasField("oneof_index") else None
            yield "field", full_name, oneof, *shape(field)
        yield from scope_declarations(full_name, message, message.nested_type)


def shape(field):
    return field.name, field.number, field.label, field.type, field.type_name
