"""Outside programs that some tests need."""

import os
import shutil
import subprocess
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


def self_signed(folder):
    """The paths of a certificate for 127.0.0.1 that is its own authority, and of its key."""
    cert, key = folder / "cert.pem", folder / "key.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=games.example"
    command = [need("openssl"), *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, "-out", cert, "-keyout", key], check=True, capture_output=True)
    return cert, key
