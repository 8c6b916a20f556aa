"""The games of a golden file, for tests to play on."""

import time
from collections import Counter

from click.testing import CliRunner
from google.protobuf.json_format import MessageToJson, ParseDict

from president.v1.game_pb2 import GAME_STATUS_WAITING
from president.v1.moves_pb2 import Choice
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_ENDED
from president_cli import president
from president_client import Conflict, move_from
from tests.support.identity import KEY
from tests.support.tables import Table

_OVERTAKEN_BY_A_TIMER = ("STALE_TURN", "GAME_NOT_PLAYING", "GAME_ALREADY_STARTED")


class OldTable(Table):
    """`tokens` holds those that the release accepted, under the numbers that it gave their players."""

    def __init__(self, api, golden, game_id):
        self.api, self.id, self.host, self.name = api, game_id, KEY, golden["games"][game_id]["name"]
        path = f"/v1/games/{game_id}"
        views = {
            each["question"]["token"]: each["body"] for each in golden["answers"] if each["question"]["path"] == path
        }
        self.stored = views[KEY].get("game")
        """The key's view, as the release gave it. None if the game was deleted."""
        players = ((token, view) for token, view in views.items() if token.startswith("player_") and "game" in view)
        self.tokens = {view["game"]["you"]["player"]: token for token, view in players if "you" in view["game"]}
        self._views = views

    def first_move(self):
        """Arguments for `move`, from the release's view: asking a server would have it migrate the game."""
        turn = self.stored["turn"]
        choice = self._views[self.tokens[turn["player"]]]["game"]["you"]["choices"][0]
        return turn["player"], move_from(ParseDict(choice, Choice())), turn["number"]

    def play_out(self):
        """People make their weakest moves. Returns the last view."""
        deadline = time.monotonic() + 120
        while not (game := self.view(KEY)).end_reason:
            assert time.monotonic() < deadline, f"{self.name} does not end"
            try:
                self._move_on(game)
            except Conflict as error:
                if error.reason not in _OVERTAKEN_BY_A_TIMER:
                    raise
        return game

    def _move_on(self, game):
        if game.status == GAME_STATUS_WAITING:
            self.call("StartGame", KEY, bot="BOT_LEVEL_RANDOM")
        elif game.paused:
            self.call("SetPaused", KEY, paused=False)
        elif game.turn.player in self.tokens and (choices := self.view(game.turn.player).you.choices):
            self.move(game.turn.player, move_from(choices[0]), game.turn.number)
        else:
            self.call("ListEvents", KEY, after_sequence=game.sequence, wait={"seconds": 1})

    def record(self):
        return self.call("ExportGame", KEY, include_unfinished_deal=True).record


def old_tables(api, golden, scene=""):
    tables = [
        OldTable(api, golden, game_id) for game_id, game in golden["games"].items() if game["name"].startswith(scene)
    ]
    return [table for table in tables if table.stored]


def replay(record):
    """What `president replay` prints for a record, given as JSON or as a message."""
    text = record if isinstance(record, str) else MessageToJson(record)
    result = CliRunner().invoke(president, ["replay", "-"], input=text)
    assert result.exit_code == 0, result.output
    return result.output


def endings(entries):
    return {entry.game_id: entry for entry in entries if entry.kind == FEED_ENTRY_KIND_GAME_ENDED}


def check_tally(table, ending):
    """The feed's counts of each seat's moves are those of the exported record."""
    record, made, by_server = table.record(), Counter(), Counter()
    for move in (move for deal in (*record.deals, record.unfinished_deal) for move in deal.moves):
        made[move.player] += 1
        by_server[move.player] += move.automatic or bool(record.holders[move.holder - 1].bot)
    for player in ending.players:
        assert player.moves - player.automatic_moves == made[player.number] - by_server[player.number], table.name
        # The feed leaves out the passes of `auto_pass`.
        assert player.moves == made[player.number] or table.stored.get("autoPass"), table.name
