"""Games seen and steered over REST, behind the browsers' backs."""

from tests.support.api import Rest
from tests.support.processes import wait_until


class Game:
    def __init__(self, server, game_id):
        self._rest, self._path = Rest(server), f"/v1/games/{game_id}"
        self.watch_link = f"{server.http_url}/#game={game_id}"

    def get(self, verb="", token=None):
        return self._rest.json("GET", self._path + verb, token)

    def post(self, verb, token, **body):
        return self._rest.json("POST", self._path + verb, token, json=body)

    def view(self):
        return self.get()["game"]


class ScriptedGame(Game):
    """Seat 1 is open for a browser. The test moves for the others: Bo, Cy, and so on."""

    def __init__(self, server, *deals, stock="", key=None, **request):
        names = ["Bo", "Cy", *(f"Player {number}" for number in range(4, len(deals[0]) + 1))]
        scripts = [{"hands": [{"cards": hand.split()} for hand in hands], "stock": stock.split()} for hands in deals]
        body = {"players": [{}, *({"name": name} for name in names)], "scriptedDeals": scripts, "dealCount": len(deals)}
        created = Rest(server).json("POST", "/v1/games", key, json=body | request)
        super().__init__(server, created["game"]["gameId"])
        self.host_token = created["hostToken"]
        self.invite_link = f"{self.watch_link}&invite={created['inviteCode']}"
        self._tokens = {each["player"]: each["token"] for each in created["credentials"]}

    def move(self, player, cards="", action="PLAY"):
        """Waits for the player's turn, then moves. No cards make a pass."""
        token = self._tokens[player]
        turn = wait_until(lambda: (turn := self.view().get("turn")) and turn["player"] == player and turn)
        move = {"action": f"MOVE_ACTION_{action if cards else 'PASS'}", "cards": cards.split()}
        self.post(":move", token, turnNumber=turn["number"], move=move)
