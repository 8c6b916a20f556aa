"""What a person gives to get into a game that exists: its id, an invite code, a link or a token."""

from dataclasses import dataclass
from typing import Final
from urllib.parse import parse_qs

from president_cli.terminal.seats import NoSeat, Seat, saved_seats
from president_engine.typed_text import plain_form

_GAME_ID_LENGTH: Final = 12
_INVITE_CODE_LENGTH: Final = 10


@dataclass(frozen=True, slots=True)
class Claim:
    """What the command line says about the seat to take. Any of the strings may be empty."""

    game_id: str
    invite_code: str
    name: str
    jwt: str
    seat_token: str
    resume: bool

    @property
    def is_by_code_alone(self) -> bool:
        return bool(self.invite_code) and not self.game_id

    def saved_seat(self) -> Seat | None:
        """The most recently saved seat that matches the game and the name, where those are given."""
        if self.seat_token or self.is_by_code_alone:
            return None
        in_game = (seat for seat in saved_seats() if self.game_id.upper() in ("", seat.game_id.upper()))
        return next((seat for seat in in_game if self.name.casefold() in ("", seat.name.casefold())), None)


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
