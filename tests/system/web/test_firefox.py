"""A whole game in a stock Firefox. Playwright needs a patched build, so Puppeteer drives this one."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.tools import need
from tests.system.javascript.node import with_packages

pytestmark = pytest.mark.long


def test_a_game_is_played_and_reviewed(server):
    script = with_packages(Path(__file__).parent) / "firefox.mjs"
    done = subprocess.run([need("node"), script, need("firefox-esr"), server.http_url], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert (seen["errors"], seen["cardsReviewed"]) == ([], 53)
    assert sum(int(text.split()[0]) for text in seen["points"]) == 2 * (3 + 2 + 1)
