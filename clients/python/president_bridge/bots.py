"""Lets a bot that is written for the engine play on a server, through the SDK."""

from random import Random
from typing import Final

from president.v1.game_pb2 import Game
from president_bridge.moves import move_to_proto
from president_bridge.reading import event_from_proto, view_from_proto
from president_client import Client, Conflict
from president_engine import DealStarted, Event
from president_engine.bots import Bot
from president_engine.bots.interface import ask

__all__ = ["play"]

_TOO_LATE: Final = ("STALE_TURN", "GAME_PAUSED", "GAME_NOT_PLAYING")


def play(bot: Bot, client: Client, game_id: str, token: str | None = None) -> Game:
    """Plays the seat of `token`, or else of the client's user, until the game is over. Returns the last view.

        play(heuristic_bot, client, joined.game.game_id, joined.credential.token)

    Raises `Conflict` if the bot makes an illegal move, and any other error that a `Session` raises.
    """
    session, rng = client.session(game_id, token, after_sequence=0), Random()
    events: list[Event] = []
    for update in session:
        game = update.game
        if update.reset:
            events = []
        for event in filter(None, (event_from_proto(each, game.you.player) for each in update.events)):
            events = [event] if isinstance(event, DealStarted) else [*events, event]
        is_behind = update.events and update.events[-1].sequence < game.sequence
        if is_behind or game.paused or not (game.you.choices or game.you.interrupts):
            continue
        try:
            if move := ask(bot, view_from_proto(game), events, rng):
                session.move(move_to_proto(move), game.turn.number)
        except Conflict as conflict:
            if conflict.reason not in _TOO_LATE:
                raise
    return session.game
