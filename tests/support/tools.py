"""Outside programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def need(program):
    """The program's path. Without it the test is skipped, except in CI, where nothing may be."""
    found = shutil.which(program) or shutil.which(program, path=ROOT / ".tools" / "bin")
    if not found:
        missing(program)
    return found


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
