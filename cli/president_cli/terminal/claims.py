"""What a person gives to get into a game that exists: its id, an invite code, a link or a token."""

from dataclasses import dataclass
from typing import Final
from urllib.parse import parse_qs

from president_cli.terminal.seats import NoSeat
from president_engine.typed_text import plain_form

_GAME_ID_LENGTH: Final = 12
_INVITE_CODE_LENGTH: Final = 10


@dataclass(frozen=True, slots=True)
class Claim:
    """What the command line says about the seat to take. Any of the strings may be empty."""

    game_id: str
    invite_code: str
    name: str
    user_token: str
    """A JWT, or the token of a guest who is kept elsewhere."""
    seat_token: str
    resume: bool
    is_for_party: bool = False
    """Whether the invite code turned out to be that of a quick match's party."""

    @property
    def is_by_code_alone(self) -> bool:
        return bool(self.invite_code) and not self.game_id

    def is_for(self, game_id: str) -> bool:
        return self.game_id.upper() in ("", game_id.upper())

    def is_by(self, name: str) -> bool:
        return self.name.casefold() in ("", name.casefold())


def read_invitation(game: str, invite_code: str) -> tuple[str, str]:
    """A game's id and invite code, given as they are or as a link from the web table. One of them may be empty."""
    if "#" in game:
        fields = parse_qs(game.partition("#")[2])
        game, invite_code = fields.get("game", [""])[0], fields.get("invite", [invite_code])[0]
    game_id, invite_code = ("".join(filter(str.isalnum, plain_form(each))) for each in (game, invite_code))
    # A code that is typed with a space in it comes as two arguments.
    if len(game_id + invite_code) == _INVITE_CODE_LENGTH:
        return "", game_id + invite_code
    if not game_id:
        raise NoSeat("that names no game: give an invite code, a game's id, or an invite link in quotes")
    if len(game_id) != _GAME_ID_LENGTH:
        lengths = f"an invite code has {_INVITE_CODE_LENGTH} characters, and a game's id has {_GAME_ID_LENGTH}"
        raise NoSeat(f"there is no such game: {lengths}")
    return game_id, invite_code
