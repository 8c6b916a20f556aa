"""Plays a game and its rematches. The seat is kept until the game ends or the player leaves."""

from contextlib import suppress
from typing import Final

from president.v1 import game_service_pb2 as api
from president.v1.game_pb2 import REMATCH_OFF, Game
from president_cli.terminal.arrival import Arrival
from president_cli.terminal.inbox import Inbox
from president_cli.terminal.joining import Visitor
from president_cli.terminal.questions import confirm
from president_cli.terminal.screen import Screen
from president_cli.terminal.seats import NoSeat
from president_cli.terminal.session import Ending, TerminalGame
from president_client import Client, PresidentError

_LOSSES: Final = {
    api.SEAT_LOSS_LEFT: "you left it, in another terminal",
    api.SEAT_LOSS_REMOVED: "you were removed",
    api.SEAT_LOSS_BANNED: "you were banned",
    api.SEAT_LOSS_MISSED_TURNS: "you have forfeited the game, by missing turns",
    api.SEAT_LOSS_DISCONNECTED: "you were disconnected while you waited",
    api.SEAT_LOSS_TAKEN: "it was promised to you, but went to someone else",
}


def sit(client: Client, screen: Screen, arrival: Arrival) -> None:
    inbox = Inbox()
    while True:
        session = TerminalGame(client, screen, inbox, arrival)
        game_is_over = _play(client, screen, session, arrival)
        # A game that never left its lobby has no rematch.
        game, seat = session.game, arrival.seat
        if not (game_is_over and game.you.player and game.deal_number and game.rematch != REMATCH_OFF):
            return
        if not _wants_rematch(screen, inbox):
            # Should this fail, the others only wait longer.
            with suppress(PresidentError):
                client.with_options(token=seat.token, patience=0).leave_game(game_id=seat.game_id)
            return
        session.stop_following()
        arrival = Visitor(client, seat.server, arrival.guest).rematch(seat)


def _play(client: Client, screen: Screen, session: TerminalGame, arrival: Arrival) -> bool:
    """Returns whether the game was followed to its end."""
    seat = arrival.seat
    way_back = f"Your seat is kept. To go back to it: {arrival.keep()}"
    try:
        ending = session.run()
    except PresidentError as error:
        screen.drop_prompt()
        if seat.token and error.reason in ("GAME_NOT_FOUND", "BAD_CREDENTIAL"):
            arrival.forget()
            if error.reason == "GAME_NOT_FOUND":
                raise NoSeat(error.message) from None
            raise NoSeat(f"that seat is no longer yours: {_why_lost(client, arrival, session.game)}") from None
        cause = "the server cannot be reached" if error.reason == error.code else error.message
        raise NoSeat(f"{cause}. {way_back}" if seat.token else cause) from None
    if ending is not Ending.QUIT:
        arrival.forget()
    elif seat.token:
        screen.say(way_back)
    return ending is Ending.GAME_OVER


def _why_lost(client: Client, arrival: Arrival, game: Game) -> str:
    """The seat's token has ended. A guest can still ask for the cause, and anyone else only watch."""
    with suppress(PresidentError):
        if arrival.guest:
            mine = client.with_options(token=arrival.guest.token).list_my_games(page_size=1, include_lost_seats=True)
            for lost in mine.lost_seats:
                if lost.game_id == arrival.seat.game_id and lost.cause in _LOSSES:
                    return _LOSSES[lost.cause]
        elif game.forfeit_after and client.get_game(game_id=game.game_id).game.players[game.you.player - 1].forfeited:
            return "you have forfeited the game"
    return f"it was {'forfeited' if game.forfeit_after else 'given up'}, or the host has taken it back"


def _wants_rematch(screen: Screen, inbox: Inbox) -> bool:
    with suppress(KeyboardInterrupt):
        return confirm(screen, inbox, "Play again?", for_a_script=False, shows_news=True)
    screen.drop_prompt()
    return False
