"""Games seen and steered over REST, while a browser plays."""

import json

from tests.support.api import Rest
from tests.support.processes import wait_until
from tests.support.tables import OPEN, Table, script

NAMES = "Bo Cy Alexander Alexandra Eve Maria-Helena Gustav Hannele Ilkka Jo Kim Lo Mo".split()  # noqa: SIM905


QUEUES = """
[casual]
title = "Casual"
game = { start_after = "4m" }
[pairs]
title = "Pairs"
game = { preset = "daifugo", start_after = "4m" }
[ranked]
title = "Ranked"
max_party = 1
game = { players = [{}, {}, { bot = "HEURISTIC" }], start_after = "4m", turn_timeout = "4m", forfeit_after = 3 }
"""


def serving_queues(serving, tmp_path_factory):
    (file := tmp_path_factory.mktemp("queues") / "queues.toml").write_text(QUEUES)
    return serving("--queues", file, "--no-custom-games")


def deck(ranks):
    return [rank + suit for rank in ranks.split() for suit in "CDHS"]


def view_of(server, game_id):
    return Rest(server).json("GET", f"/v1/games/{game_id}")["game"]


def saved(server, **values):
    """The options of a browser that has these in its storage."""
    items = [{"name": f"president.{name}", "value": json.dumps(value)} for name, value in values.items()]
    return {"storage_state": {"origins": [{"origin": server.http_url, "localStorage": items}]}}


class WebGame(Table):
    """A game that a back end has created, and its links."""

    def __init__(self, server, **request):
        super().__init__(Rest(server), **request)
        self.server, self.home = server, server.http_url
        self.watch_link = f"{server.http_url}/#game={self.id}"
        self.invite_link = f"{self.watch_link}&invite={self.created.invite_code}"

    def seat(self, visit, **options):
        """Ada takes the open seat, in a browser of her own."""
        return visit(self.invite_link, **options).join("Ada")

    def guest(self, name):
        """Seats a new guest, and gives their token."""
        token = self.api.call("CreateGuest").token
        self.join(name, token)
        return token

    def resume(self, visit, player=1, as_host=False, **options):
        """Opens the game in a browser that has a seat's keys, saved as the first release saved them."""
        keys = {"time": 0, "gameId": self.id, "preset": self.created.game.preset}
        keys["credential"] = {"player": player, "token": self.tokens[player], "watchToken": "unused"}
        if as_host:
            keys |= {"hostToken": self.host, "inviteCode": self.created.invite_code}
        return visit(self.watch_link, **saved(self.server, games=[keys]), **options)


class ScriptedGame(WebGame):
    """Seat 1 is open for a browser. The test moves for the others: Bo, Cy, and so on."""

    def __init__(self, server, *deals, stock="", **request):
        players = [OPEN, *({"name": name} for name in NAMES[: len(deals[0]) - 1])]
        scripts = [script(*hands, stock=stock) for hands in deals]
        request = {"players": players, "scripted_deals": scripts, "deal_count": len(deals), "bot_delay": None} | request
        super().__init__(server, **request)

    def move(self, player, cards="", action="PLAY"):
        """Waits for the player's turn, then moves. No cards make a pass."""
        wait_until(lambda: self.view(self.host).turn.player == player)
        super().move(player, {"action": f"MOVE_ACTION_{action if cards else 'PASS'}", "cards": cards.split()})

    def take_hint(self):
        player = self.view(self.host).turn.player
        hint = self.call("SuggestMove", player)
        return super().move(player, hint.move, hint.turn_number)
