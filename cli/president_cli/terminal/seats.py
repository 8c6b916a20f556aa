"""Seats in unfinished games, saved on disk so that a player can resume after closing the terminal."""

import hashlib
import json
import os
import shlex
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from platformdirs import user_state_path


class NoSeat(Exception):
    """Its message says why, and what to try."""


@dataclass(frozen=True, slots=True)
class Server:
    address: str
    tls: bool = False
    tls_ca: str = ""
    """The path of the certificates to trust, if not the system's."""

    def command(self, *arguments: str) -> str:
        """A command line for this server, to show to a person."""
        return shlex.join(("president", "play", *arguments, "--grpc", "grpcs://" * self.tls + self.address))


@dataclass(frozen=True, slots=True)
class Seat:
    """A spectator has no `token`. Only the host has a `host_token`."""

    server: Server
    game_id: str
    name: str = ""
    token: str = ""
    host_token: str = ""


def save(seat: Seat) -> None:
    _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(_file(seat), "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        json.dump(asdict(seat), file)


def forget(seat: Seat) -> None:
    with suppress(OSError):
        _file(seat).unlink()


def saved_seats() -> list[Seat]:
    """Returns the seats, most recently saved first. A damaged file is skipped."""
    found = []
    for path in _folder().glob("*.json"):
        with suppress(OSError, ValueError, TypeError, KeyError):
            fields = json.loads(path.read_bytes())
            found.append((path.stat().st_mtime_ns, Seat(**fields | {"server": Server(**fields["server"])})))
    return [seat for _, seat in sorted(found, key=lambda each: -each[0])]


def _folder() -> Path:
    return user_state_path("president") / "seats"


def _file(seat: Seat) -> Path:
    return _folder() / f"{hashlib.sha256(seat.token.encode()).hexdigest()[:16]}.json"
