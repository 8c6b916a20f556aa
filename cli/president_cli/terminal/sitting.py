"""Plays a game and its rematches. The seat stays saved until the game ends or the player leaves."""

from contextlib import suppress

from president.v1.game_pb2 import REMATCH_OFF, Game
from president_cli.terminal import joining, seats
from president_cli.terminal.inbox import Inbox
from president_cli.terminal.questions import confirm
from president_cli.terminal.screen import Screen
from president_cli.terminal.seats import NoSeat, Seat
from president_cli.terminal.session import Ending, TerminalGame
from president_client import Client, PresidentError


def sit(client: Client, screen: Screen, arrival: joining.Arrival) -> None:
    inbox = Inbox()
    while (game := _play(client, screen, inbox, arrival)) and _wants_rematch(screen, inbox, game):
        arrival = joining.rematch(client, arrival.seat)


def _play(client: Client, screen: Screen, inbox: Inbox, arrival: joining.Arrival) -> Game | None:
    """Returns the game if it was followed to its end."""
    seat = arrival.seat
    way_back = _keep(seat)
    session = TerminalGame(client, screen, inbox, arrival)
    try:
        ending = session.run()
    except KeyboardInterrupt:
        ending = Ending.QUIT
    except PresidentError as error:
        screen.drop_prompt()
        if seat.token and error.reason in ("GAME_NOT_FOUND", "BAD_CREDENTIAL"):
            seats.forget(seat)
            gone = "that seat is no longer yours: it was given up, or the host has taken it back"
            raise NoSeat(gone if error.reason == "BAD_CREDENTIAL" else error.message) from None
        cause = "the server cannot be reached" if error.reason == error.code else error.message
        raise NoSeat(f"{cause}. {way_back}" if seat.token else cause) from None
    if ending is not Ending.QUIT:
        seats.forget(seat)
    elif seat.token:
        screen.say(way_back)
    return session.game if ending is Ending.GAME_OVER else None


def _wants_rematch(screen: Screen, inbox: Inbox, game: Game) -> bool:
    # A game that never left its lobby has no rematch.
    if game.you.player and game.deal_number and game.rematch != REMATCH_OFF:
        with suppress(KeyboardInterrupt):
            return confirm(screen, inbox, "Play again?", for_a_script=False)
        screen.drop_prompt()
    return False


def _keep(seat: Seat) -> str:
    """Saves the seat, and says how to get back to it."""
    command = "president play --resume"
    try:
        if seat.token:
            seats.save(seat)
    except OSError:
        command = seat.server.command(seat.game_id, "--token", seat.token)
    return f"Your seat is kept. To go back to it: {command}"
