"""The error that the engine raises for an illegal move or invalid input."""

from enum import StrEnum


class Reason(StrEnum):
    """The stable error code of a `Refusal`. A move gets the first of these that applies."""

    UNKNOWN_CARD = "UNKNOWN_CARD"
    UNKNOWN_PRESET = "UNKNOWN_PRESET"
    INVALID_RULES = "INVALID_RULES"
    INVALID_PLAYER_COUNT = "INVALID_PLAYER_COUNT"
    INVALID_SCRIPTED_DEAL = "INVALID_SCRIPTED_DEAL"

    GAME_NOT_PLAYING = "GAME_NOT_PLAYING"
    NOT_YOUR_TURN = "NOT_YOUR_TURN"
    LEADER_MUST_PLAY = "LEADER_MUST_PLAY"
    WRONG_ACTION = "WRONG_ACTION"
    CARD_NOT_HELD = "CARD_NOT_HELD"
    JOKER_NEEDS_PARTNER = "JOKER_NEEDS_PARTNER"
    NOT_A_SET = "NOT_A_SET"
    BAD_JOKER_AS = "BAD_JOKER_AS"
    SET_TOO_LARGE = "SET_TOO_LARGE"
    LEAD_CARD_REQUIRED = "LEAD_CARD_REQUIRED"
    WRONG_COUNT = "WRONG_COUNT"
    RANK_TOO_LOW = "RANK_TOO_LOW"
    SUIT_LOCKED = "SUIT_LOCKED"
    MUST_GIVE_BEST = "MUST_GIVE_BEST"
    BAD_POSITION = "BAD_POSITION"
    MUST_GIVE_WORST = "MUST_GIVE_WORST"


class Refusal(Exception):
    """Raised for an illegal move or invalid input. `reason` is a stable code, and `message` is for people.

    A refused call changes nothing, and the message reveals no hidden card.
    """

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message


def quoted(text: str) -> str:
    """Quotes, escapes and truncates user input for an error message."""
    return repr(text if len(text) <= 20 else text[:20] + "…")
