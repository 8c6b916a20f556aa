"""The command that freezes a release, in a copy of the source."""

import os
import re
import subprocess
import sys

from tests.release.planting import copy_of, plant
from tests.support.tools import ROOT

SOURCE = ("cli", "clients/python", "engine", "service")


def test_freezing_refuses_a_break_and_otherwise_writes_files_that_the_guard_accepts(tmp_path):
    def python(*arguments):
        env = os.environ | {"PYTHONPATH": os.pathsep.join(str(tree / folder) for folder in SOURCE)}
        return subprocess.run([sys.executable, "-m", *arguments], cwd=tree, env=env, capture_output=True, text=True)

    tree = copy_of(
        ("benchmarks", "cli", "clients", "docs", "engine", "examples", "proto", "service", "tests"), tmp_path
    )
    (tree / "README.md").write_text((ROOT / "README.md").read_text())
    (tree / "pyproject.toml").write_text(
        re.sub(r'(?m)^version = ".*"', 'version = "99.0.0"', (ROOT / "pyproject.toml").read_text())
    )
    names, golden = tree / "tests/release/frozen/names.txt", tree / "tests/release/golden/99.0.0.json.gz"

    plant(tree, "cli/**/play.py", '"PRESIDENT_TOKEN"', '"PRESIDENT_JWT"')
    assert "variable PRESIDENT_TOKEN" in python("tests.release.freeze").stderr
    assert not golden.exists()

    plant(tree, "cli/**/play.py", '"PRESIDENT_JWT"', '["PRESIDENT_TOKEN", "PRESIDENT_JWT"]')
    frozen = python("tests.release.freeze")
    assert frozen.returncode == 0, frozen.stderr
    assert "variable PRESIDENT_JWT sets president play --token" in names.read_text()
    assert "frozen already" in python("tests.release.freeze").stderr

    checked = python("pytest", "tests/release", "-k", "99.0.0 or every_format or compatible or documented_is_broken")
    assert checked.returncode == 0, checked.stdout
