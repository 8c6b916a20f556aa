"""surface.txt lists the public surface, and every line of it still holds."""

import os
import subprocess
import sys

import pytest

from tests.release.trees import plant, python_path
from tests.support.tools import ROOT
from tools import release

LIST = "tests/release/surface.txt"
ENGINE = "engine/president_engine/**/*.py"
COMMANDS = "cli/president_cli/commands/*.py"
SERVICE = "service/president_service/**/*.py"
DECLARATIONS = "clients/javascript/types/*.d.ts"
PRESET = "def preset(name: str, among: Sequence[Preset] = PRESETS"
REPLAY = '@click.argument("file"'


def run_python(*arguments, cwd, env):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, env=os.environ | env, capture_output=True, text=True)


def guard(tree, *flags):
    env = python_path(tree, ("cli", "clients/python", "engine", "service"))
    return run_python("-m", "tools.surface", *flags, cwd=tree, env=env)


def lines(tree):
    return set((tree / LIST).read_text().splitlines())


def test_the_list_matches_the_code():
    checked = guard(ROOT, "--check")
    assert checked.returncode == 0, checked.stderr


def test_the_list_holds_all_that_the_release_had(released):
    """So deleting a line by hand does not hide a break either."""
    declarations = [str(released / folder) for folder in release.DECLARATION_FOLDERS]
    layout = (release.PUBLIC_PACKAGES, release.CLI_MODULE, release.TRANSPORTS_PACKAGE, declarations)
    script = f"""
import president_engine, president_service
from tools.surface import surface

assert all(each.__file__.startswith({str(released)!r}) for each in (president_engine, president_service))
print(*surface(*{layout!r}), sep="\\n")
"""
    read = run_python("-c", script, cwd=ROOT, env=python_path(released, release.SOURCE_FOLDERS))
    assert read.returncode == 0, read.stderr
    assert set(read.stdout.splitlines()) - lines(ROOT) == set()


@pytest.mark.parametrize(
    ("files", "old", "new", "named"),
    [
        ("*/president_*/**/*.py", "narrate", "recount", "python president_engine.narrate is a function"),
        (ENGINE, PRESET, f"{PRESET}, *, strict: bool", "python president_engine.preset() requires (name)"),
        (ENGINE, "class Move:", "class Move:\n    by: int", "python president_engine.Move(action) is at position 1"),
        (DECLARATIONS, "text?: string)", "text: string)", "javascript Session.sendSignal() requires (kind)"),
        (DECLARATIONS, "  silenceMs?", "  quietMs?", "javascript ClientOptions.silenceMs is an optional property"),
        (COMMANDS, '"--http-port"', '"--web-port"', "command president serve --http-port takes a value"),
        (COMMANDS, REPLAY, f'@click.option("--to", required=True)\n{REPLAY}', "command president replay requires"),
        (COMMANDS, '"PRESIDENT_API_KEY"', '"PRESIDENT_KEY"', "variable PRESIDENT_API_KEY sets president play"),
        (SERVICE, '"/healthz"', '"/health"', "route GET /healthz"),
        (SERVICE, "code_pb2.ABORTED: 409", "code_pb2.ABORTED: 400", "error STALE_TURN is ABORTED, HTTP 409"),
        (SERVICE, '"door"', '"transport"', "metric president_calls_total has the label door"),
    ],
)
def test_a_planted_break_is_named(copy, files, old, new, named):
    plant(copy, files, old, new)
    checked = guard(copy, "--check")
    assert checked.returncode == 1
    assert f"Broken: {named}" in checked.stderr


def test_regenerating_does_not_hide_a_break(copy):
    before = lines(copy)
    plant(copy, COMMANDS, '"--http-port"', '"--web-port"')
    regenerated = guard(copy)
    assert regenerated.returncode == 1
    assert "Broken: command president serve --http-port" in regenerated.stderr
    assert lines(copy) == before


def test_additions_fail_only_until_the_list_is_regenerated(copy):
    before = lines(copy)
    plant(copy, ENGINE, PRESET, f"{PRESET}, strict: bool = False")
    plant(copy, ENGINE, "    def first_move(", "    remark: str = ''\n\n    def first_move(")
    plant(copy, ENGINE, "class Reason(StrEnum):", "class Reason(StrEnum):\n    TOO_SLOW = 'TOO_SLOW'")
    plant(copy, COMMANDS, REPLAY, f'@click.option("--loud", is_flag=True)\n{REPLAY}')

    checked = guard(copy, "--check")
    assert checked.returncode == 1
    assert "Not listed" in checked.stderr
    assert guard(copy).returncode == 0
    assert guard(copy, "--check").returncode == 0
    assert lines(copy) >= before | {
        "python president_engine.preset(strict) defaults to False",
        "python president_engine.Choice.remark is an attribute",
        "python president_engine.Reason.TOO_SLOW has the value 'TOO_SLOW'",
        "command president replay --loud is a switch",
    }
