"""A bot that sheds as many of its weakest cards as it can. The same function plays offline and on a server:

president simulate lowest.py:choose heuristic heuristic heuristic
python lowest.py INVITE_CODE
"""

import argparse
from collections.abc import Sequence
from random import Random

from president_bridge.bots import play
from president_client import Client
from president_engine import Event, Move, View
from president_engine.bots import legal_moves


def choose(view: View, events: Sequence[Event], rng: Random) -> Move:
    moves = legal_moves(view)
    with_weakest = [move for move in moves if set(moves[0].cards) <= set(move.cards)]
    return max(with_weakest, key=lambda move: len(move.cards))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Joins a game, and plays it to the end.")
    parser.add_argument("invite_code")
    parser.add_argument("--address", default="localhost:50051")
    flags = parser.parse_args()
    with Client(flags.address) as client:
        game_id = client.get_invite(invite_code=flags.invite_code).game.game_id
        seat = client.join_game(game_id=game_id, invite_code=flags.invite_code, name="Lowest").credential
        for player in play(choose, client, game_id, seat.token).players:
            print(f"{player.name}: {player.points} points")
