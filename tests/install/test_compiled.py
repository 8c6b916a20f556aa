import subprocess
import sys

import pytest

from tests.support.tools import ROOT, need
from tools import compiled

pytestmark = pytest.mark.long


def test_the_compiled_engine_plays_by_the_same_rules(tmp_path):
    need("cc")
    env = compiled.build(tmp_path)

    def python(*arguments):
        done = subprocess.run([sys.executable, *arguments], env=env, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert python("-c", "from president_engine import game; print(game.__file__)").strip().endswith(".so")
    python("-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/engine", "tests/formats")
