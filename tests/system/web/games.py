"""Games seen and steered over REST, while a browser plays."""

import json

from tests.support.api import Rest
from tests.support.processes import wait_until
from tests.support.tables import OPEN, Table, script

NAMES = "Bo Cy Alexander Alexandra Eve Maria-Helena Gustav Hannele Ilkka Jo Kim Lo Mo".split()  # noqa: SIM905


def deck(ranks):
    return [rank + suit for rank in ranks.split() for suit in "CDHS"]


def view_of(server, game_id):
    return Rest(server).json("GET", f"/v1/games/{game_id}")["game"]


class WebGame(Table):
    """A game that a back end has created, and its links."""

    def __init__(self, server, **request):
        super().__init__(Rest(server), **request)
        self.home = server.http_url
        self.watch_link = f"{server.http_url}/#game={self.id}"
        self.invite_link = f"{self.watch_link}&invite={self.created.invite_code}"

    def seat(self, visit, **options):
        """Ada takes the open seat, in a browser of her own."""
        return visit(self.invite_link, **options).join("Ada")

    def resume(self, visit, player=1, as_host=False, **options):
        """Opens the game in a browser that has a seat's keys, saved as the first release saved them."""
        keys = {"time": 0, "gameId": self.id, "preset": self.created.game.preset}
        keys["credential"] = {"player": player, "token": self.tokens[player], "watchToken": "unused"}
        if as_host:
            keys |= {"hostToken": self.host, "inviteCode": self.created.invite_code}
        saved = [{"origin": self.home, "localStorage": [{"name": "president.games", "value": json.dumps([keys])}]}]
        return visit(self.watch_link, storage_state={"origins": saved}, **options)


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
