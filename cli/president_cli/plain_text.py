"""Makes untrusted text safe to print."""

import re
import sys
from io import TextIOWrapper
from typing import Final

# Control characters, line separators, the marks that reorder a line, and lone surrogates. Joiners stay: scripts and
# emoji need them.
_UNSAFE: Final = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """Escapes the characters that could control a terminal. For example, ESC becomes `\\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def spell_out_unencodable() -> None:
    """Makes standard output escape the characters that it cannot encode, instead of raising."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def argument(text: str) -> str:
    """Trims a typed argument, and replaces bytes that the terminal's encoding lacks, which protobuf refuses."""
    return text.encode(errors="replace").decode().strip()
