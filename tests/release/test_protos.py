"""The protos stay compatible with the release's, and proto/ stands on its own."""

import shutil
import subprocess
from importlib import import_module

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from president_service.schema import store_pb2
from tests.release import protos
from tests.release.planting import copy_of, plant
from tests.support.tools import ROOT

MOVES = "proto/president/v1/moves.proto"
STORE = "service/president_service/schema/store.proto"


@pytest.fixture
def copy(tmp_path):
    return copy_of(("proto", "service/president_service/schema"), tmp_path)


def test_the_api_and_the_stored_messages_are_compatible_with_the_release():
    assert protos.broken(protos.image(ROOT)) == []


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        (MOVES, "repeated int32 positions = 4;", "", '"positions"'),
        (MOVES, "positions = 4;", "positions = 400;", '"positions"'),
        (MOVES, "positions = 4;", "places = 4;", '"positions"'),
        (STORE, "Seat seats = 4;", "Seat seats = 400;", '"seats"'),
        (STORE, "int32 format = 1;", "string format = 1;", '"format"'),
        (STORE, "message Snapshot {", "message Saved {", '"Snapshot"'),
        (STORE, "package president.store.v1;", "package president.store.v2;", '"president.store.v1"'),
    ],
)
def test_a_planted_break_is_named(copy, file, old, new, named):
    plant(copy, file, old, new)
    assert named in "\n".join(protos.broken(protos.image(copy)))


def test_a_new_field_is_no_break_and_neither_is_renaming_a_stored_one(copy):
    plant(copy, MOVES, "message Move {", "message Move { string remark = 400;")
    plant(copy, STORE, "Seat seats = 4;", "Seat chairs = 4;")
    assert protos.broken(protos.image(copy)) == []


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The files that buf builds from a copy of only proto/ and buf.yaml."""
    folder = tmp_path_factory.mktemp("contract")
    shutil.copytree(ROOT / "proto", folder / "proto")
    shutil.copy(ROOT / "buf.yaml", folder)
    command = [protos.BUF, "build", "--as-file-descriptor-set", "--output", "-"]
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
