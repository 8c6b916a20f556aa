"""The code blocks of the SDKs' pages, and those of the last release's."""

import re

from tests.support.tools import ROOT

RELEASED = "tests/release/programs/0.1.0.md"


def blocks(page, language):
    return re.findall(rf"(?s)```(?:{language})\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))
