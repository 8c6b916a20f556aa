"""Stands in for the entrants, with their own tokens: a bot that was seated for them would make them forfeit."""

import random
from collections.abc import Container
from datetime import timedelta

from president.v1.game_service_pb2 import CreateGameResponse
from president_client import Client, move_from

BOTS_TIME = timedelta(seconds=5)


def play_out(client: Client, created: CreateGameResponse, careless: Container[int]) -> None:
    """The `careless` players make any legal move, and the others their weakest."""
    game_id = created.game.game_id
    seats = {each.player: client.with_options(token=each.token) for each in created.credentials}
    while (game := client.get_game(game_id=game_id).game).HasField("turn"):
        if seat := seats.get(game.turn.player):
            choices = seat.get_game(game_id=game_id).game.you.choices
            choice = random.choice(choices) if game.turn.player in careless else choices[0]
            seat.make_move(game_id=game_id, turn_number=game.turn.number, move=move_from(choice))
        else:
            client.list_events(game_id=game_id, after_sequence=game.sequence, wait=BOTS_TIME)
