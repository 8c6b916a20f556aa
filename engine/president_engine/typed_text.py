"""Undoes what keyboards and copying add to a short text, such as a card or a preset's name."""

from typing import Final
from unicodedata import category, normalize

_LONGEST: Final = 500
"""No name or move is nearly this long, and normalising can make a text 18 times as long."""
_VARIATION_SELECTORS: Final = "\ufe0e\ufe0f"
"""Phone keyboards put one after a suit."""


def plain_form(typed: str) -> str:
    """Makes full-width characters and special spaces plain, and drops invisible marks, such as those of direction."""
    text = typed.strip()
    if text.isascii() or len(text) > _LONGEST:
        return text
    if any(category(each) == "No" for each in text):
        return text  # A superscript or a fraction is a slip of the finger, and must not be read as digits.
    kept = [each for each in normalize("NFKC", text) if category(each) != "Cf" and each not in _VARIATION_SELECTORS]
    return "".join(kept).strip()
