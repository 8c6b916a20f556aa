"""A seat as it has just been taken or found again, and how it is kept for another day."""

from contextlib import suppress
from dataclasses import dataclass

from president_cli.terminal import seats
from president_cli.terminal.guests import Guest
from president_cli.terminal.seats import Seat


@dataclass(frozen=True, slots=True)
class Arrival:
    seat: Seat
    guest: Guest | None = None
    """The guest whose seat it is, if any."""
    from_the_start: bool = False
    """Whether to narrate the game from its first event. Someone who arrives mid-game sees only its current state."""
    note: str = ""
    is_search: bool = False
    """Whether it is in the lobby of a live quick match, which keeps no seat for a player who is not connected."""
    party_code: str = ""

    def keep(self) -> str:
        """Makes this the seat that `--resume` finds. Returns the command that leads back to it."""
        try:
            if self.guest:
                self.guest.save(self.seat.game_id)
            elif self.seat.token:
                seats.save(self.seat)
        except OSError:
            return seats.command(self.seat.server, self.seat.game_id, "--token", self.seat.token)
        return "president play --resume"

    def forget(self) -> None:
        seats.forget(self.seat)
        if self.guest:
            with suppress(OSError):
                self.guest.save()
