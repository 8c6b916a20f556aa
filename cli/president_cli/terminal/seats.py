"""A seat, and the files of the seats that no guest holds: those that came with a JWT, a key or a token."""

import hashlib
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from platformdirs import user_state_path

from president_cli.connection import Server
from president_cli.terminal import private_files


class NoSeat(Exception):
    """Its message says why, and what to try."""


@dataclass(frozen=True, slots=True)
class Seat:
    """A spectator has no `token`. Only a game's creator has a `host_token`."""

    server: Server
    game_id: str
    name: str = ""
    token: str = ""
    host_token: str = ""


def command(server: Server, *arguments: str) -> str:
    """A command line for this server, to show to a person."""
    return shlex.join(("president", "play", *arguments, "--grpc", str(server)))


def save(seat: Seat) -> None:
    private_files.write(_file(seat), asdict(seat))


def forget(seat: Seat) -> None:
    with suppress(OSError):
        _file(seat).unlink()


def saved_seats() -> Iterator[tuple[int, Seat]]:
    """Yields each seat, after the time at which it was saved."""
    return private_files.read_all(_folder(), Seat)


def _folder() -> Path:
    return user_state_path("president") / "seats"


def _file(seat: Seat) -> Path:
    return _folder() / f"{hashlib.sha256(seat.token.encode()).hexdigest()[:16]}.json"
