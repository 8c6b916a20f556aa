"""Games seen and steered over REST, while a browser plays."""

from tests.support.api import Rest
from tests.support.processes import wait_until
from tests.support.tables import OPEN, Table, script


def view_of(server, game_id):
    return Rest(server).json("GET", f"/v1/games/{game_id}")["game"]


class ScriptedGame(Table):
    """Seat 1 is open for a browser. The test moves for the others: Bo, Cy, and so on."""

    def __init__(self, server, *deals, stock="", **request):
        names = ["Bo", "Cy", *(f"Player {number}" for number in range(4, len(deals[0]) + 1))]
        players, scripts = [OPEN, *({"name": name} for name in names)], [script(*hands, stock=stock) for hands in deals]
        request = {"players": players, "scripted_deals": scripts, "deal_count": len(deals), "bot_delay": None} | request
        super().__init__(Rest(server), **request)
        self.watch_link = f"{server.http_url}/#game={self.id}"
        self.invite_link = f"{self.watch_link}&invite={self.created.invite_code}"

    def move(self, player, cards="", action="PLAY"):
        """Waits for the player's turn, then moves. No cards make a pass."""
        wait_until(lambda: self.view().turn.player == player)
        super().move(player, {"action": f"MOVE_ACTION_{action if cards else 'PASS'}", "cards": cards.split()})
