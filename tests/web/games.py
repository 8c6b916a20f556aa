"""Games seen and steered over REST, behind the browsers' backs."""

import httpx

from tests.support.processes import wait_until

# One client for all games, since making one takes longer than a move.
_http = httpx.Client(timeout=30, limits=httpx.Limits(max_keepalive_connections=0))


class Game:
    def __init__(self, server, game_id):
        self._url = f"{server.http_url}/v1/games/{game_id}"
        self.watch_link = f"{server.http_url}/#game={game_id}"

    def get(self, verb="", token=None):
        return _answer(_http.get(self._url + verb, headers=_bearer(token)))

    def post(self, verb, token, **body):
        return _answer(_http.post(self._url + verb, headers=_bearer(token), json=body))

    def view(self):
        return self.get()["game"]


class ScriptedGame(Game):
    """Seat 1 is open for a browser. The test moves for the others: Bo, Cy, and so on."""

    def __init__(self, server, *deals, stock="", key=None, **request):
        names = ["Bo", "Cy", *(f"Player {number}" for number in range(4, len(deals[0]) + 1))]
        scripts = [{"hands": [{"cards": hand.split()} for hand in hands], "stock": stock.split()} for hands in deals]
        body = {"players": [{}, *({"name": name} for name in names)], "scriptedDeals": scripts, "dealCount": len(deals)}
        created = _answer(_http.post(f"{server.http_url}/v1/games", headers=_bearer(key), json=body | request))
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


def _bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def _answer(response):
    assert response.is_success, response.text
    return response.json()
