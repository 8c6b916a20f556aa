"""Plays a whole game against two bots. It knows no rules, and survives a restart of the server."""

import argparse
import os
import sys
from datetime import timedelta

from president_client import Client, Refused, move_from

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--address", default="localhost:50051")
parser.add_argument("--preset", default="president")
parser.add_argument("--deals", type=int, default=1)
parser.add_argument("--bot-delay-ms", type=int, default=100)
flags = parser.parse_args()

with Client(flags.address, os.environ.get("PRESIDENT_API_KEY", "")) as client:
    bot = {"bot": "BOT_LEVEL_HEURISTIC"}
    try:
        created = client.create_game(
            preset=flags.preset,
            players=[{"name": "Ada"}, bot, bot],
            deal_count=flags.deals,
            bot_delay=timedelta(milliseconds=flags.bot_delay_ms),
        )
    except Refused as error:
        sys.exit(str(error))
    print("game", created.game.game_id)

    session = client.session(created.game.game_id, created.credentials[0].token, after_sequence=0)
    for update in session:
        for event in update.events:
            print(event.sequence, event.WhichOneof("payload"))
        if choices := update.game.you.choices:
            session.move(move_from(choices[0]))

for player in session.game.players:
    print(f"{player.name}: {player.points} points")
