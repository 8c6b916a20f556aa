"""The user's guest on each server. The server knows a guest's seats, so they are not saved here.

A person has one seat in a game, and one live match. So that two terminals can play each other, a terminal locks its
guest, and one that finds the first guest locked uses a second.
"""

import fcntl
import hashlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from president_cli.connection import Server
from president_cli.terminal import private_files
from president_client import Client


@dataclass(frozen=True, slots=True)
class Guest:
    server: Server
    number: int
    token: str = field(repr=False)
    game_id: str = ""
    """The game that `--resume` goes back to first, if any."""

    @property
    def file(self) -> Path:
        return _file(self.server, self.number)

    def is_on(self, server: Server) -> bool:
        return self.file == _file(server, self.number)

    def save(self, game_id: str = "") -> None:
        private_files.write(self.file, asdict(replace(self, game_id=game_id)))


def saved_guests() -> Iterator[tuple[int, Guest]]:
    """Yields each guest, after the time at which they last sat down or got up."""
    return private_files.read_all(_folder(), Guest)


class GuestLocks(ExitStack):
    """The guests that this terminal uses. Their locks end with it, even if it is killed."""

    def take(self, server: Server, number: int) -> bool:
        """False if another terminal has that guest. Raises `OSError` if the folder cannot be written."""
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with ExitStack() as attempt, suppress(BlockingIOError):
            lock = attempt.enter_context(_file(server, number).with_suffix(".lock").open("a"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self.push(attempt.pop_all())
            return True
        return False

    def take_first_free(self, client: Client, server: Server, is_seated: Callable[[Guest], bool]) -> Guest | None:
        """Makes a guest if none is free. Returns None if the folder cannot be written."""
        with suppress(OSError):
            for number in count(1):
                if (seen := _load(server, number)) and is_seated(seen):
                    continue
                if self.take(server, number):
                    # Read again, since only the holder of the lock may make the guest.
                    return _load(server, number) or _create(client, server, number)
        return None


def _load(server: Server, number: int) -> Guest | None:
    found = (guest for _, guest in saved_guests() if guest.number == number and guest.is_on(server))
    return next((replace(guest, server=server) for guest in found), None)


def _create(client: Client, server: Server, number: int) -> Guest:
    guest = Guest(server, number, client.create_guest().token)
    guest.save()
    return guest


def _folder() -> Path:
    return user_data_path("president") / "guests"


def _file(server: Server, number: int) -> Path:
    host, _, port = server.address.rpartition(":")
    address = f"127.0.0.1:{port}" if host == "localhost" else server.address
    return _folder() / f"{hashlib.sha256(address.encode()).hexdigest()[:16]}-{number}.json"
