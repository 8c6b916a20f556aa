"""The latest release, and the changes to the protos that would break its clients or its stored games."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Final

from google.api import annotations_pb2

COMMIT: Final = "efd5299"
"""The released commit. The values below say where it keeps things."""
SOURCE_FOLDERS: Final = ("engine", "service")
PUBLIC_PACKAGES: Final = ("president_engine", "president_engine.bots")
DECLARATION_FOLDERS: Final = ()
"""The JavaScript SDK's `types`, in a release that has it."""
CLI_MODULE: Final = "president_service.cli"
TRANSPORTS_PACKAGE: Final = "president_service.doors"
STORE_PROTO: Final = "proto/president/store/v1/store.proto"

ROOT: Final = Path(__file__).parent.parent
_BUF: Final = Path(sys.executable).with_name("buf")
_INSTALLED_PROTOS: Final = Path(annotations_pb2.__file__).parents[2]
_BUF_FOUND_PROBLEMS: Final = 100


def is_available() -> bool:
    """False in a shallow clone, and outside a git checkout."""
    return subprocess.run(["git", "cat-file", "-e", COMMIT], cwd=ROOT, capture_output=True).returncode == 0


def extract(folder: Path) -> None:
    """Writes the release's source into `folder`."""
    archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
    subprocess.run(["tar", "-xf", "-", "-C", folder], input=archive, check=True)


def api_breaks(tree: Path, release: Path) -> list[str]:
    """Changes that would break a client, or the code generated for one."""
    protos = "proto/president/v1/*.proto"
    return _breaks(_compile(tree, protos), _compile(release, protos), ["FILE"])


def store_breaks(tree: Path, release: Path) -> list[str]:
    """Changes that would make either side misread what the other has stored."""
    # WIRE pairs messages by name, so it would not check one that was renamed.
    rules = ["WIRE", "PACKAGE_NO_DELETE", "PACKAGE_MESSAGE_NO_DELETE"]
    return _breaks(_compile(tree, "service/president_service/schema/*.proto"), _compile(release, STORE_PROTO), rules)


def _breaks(new: bytes, old: bytes, rules: list[str]) -> list[str]:
    config = json.dumps({"version": "v2", "breaking": {"use": rules, "ignore": ["google"]}})
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "new.binpb").write_bytes(new)
        Path(folder, "old.binpb").write_bytes(old)
        command = [str(_BUF), "breaking", "new.binpb", "--against", "old.binpb", "--config", config]
        done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    if done.returncode != _BUF_FOUND_PROBLEMS:
        done.check_returncode()
    return done.stdout.splitlines()


def _compile(tree: Path, pattern: str) -> bytes:
    """A descriptor set. No buf module holds the store's proto or the release's Google protos, so protoc builds it."""
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "--include_imports", "--include_source_info"]
    includes = [f"-I{folder}" for folder in (tree / "proto", tree / "service", _INSTALLED_PROTOS)]
    with tempfile.NamedTemporaryFile() as output:
        subprocess.run([*protoc, *includes, f"-o{output.name}", *sorted(tree.glob(pattern))], check=True)
        return output.read()
