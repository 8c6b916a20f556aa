"""A platform's view of the REST API: calls carry the API key unless they name another credential."""

import json
from contextlib import contextmanager

from google.protobuf.json_format import ParseDict

from president.v1.game_service_pb2 import CreateGameRequest
from tests.support.api import Rest, bearer, frames
from tests.support.tables import Table

KEY = "the-platform-key"
NOBODY = ""
PEOPLE = [{"name": name, "externalId": f"user-{name.lower()}"} for name in ("Ada", "Bo", "Cy")]
# Player 1 leads and goes out, and so does player 2: two moves end it.
SHORT_DEAL = {"dealer": 3, "hands": [{"cards": ["4H"]}, {"cards": ["5H"]}, {"cards": ["6H"]}]}


class Api(Rest):
    def json(self, method, path, credential=KEY, **options):
        return super().json(method, path, credential, **options)

    def create(self, players=PEOPLE, credential=KEY, **fields):
        request = ParseDict({"players": players} | fields, CreateGameRequest())
        return Table(self, key=credential, **{field.name: value for field, value in request.ListFields()})

    def create_short(self, deal_count=1, **fields):
        rules = {"exchangeCount": 0, "viceExchangeCount": 0}
        return self.create(dealCount=deal_count, scriptedDeals=[SHORT_DEAL] * deal_count, rules=rules, **fields)

    def get(self, game_id, credential=KEY):
        return self.json("GET", f"/v1/games/{game_id}", credential)["game"]

    def act(self, game_id, verb, credential=KEY, **fields):
        return self.json("POST", f"/v1/games/{game_id}:{verb}", credential, json=fields)

    def finished_game(self, **fields):
        game = self.create_short(**fields)
        game.finish(deals=1)
        return game

    def export(self, game_id, credential=KEY):
        return self.json("GET", f"/v1/games/{game_id}:export", credential)["record"]

    def delete(self, game_id, credential=KEY, **query):
        return self.json("DELETE", f"/v1/games/{game_id}", credential, params=query)

    def page(self, credential=KEY, **query):
        return self.json("GET", "/v1/games", credential, params=query)

    def feed(self, credential=KEY, **query):
        return self.json("GET", "/v1/feed", credential, params=query)

    def catch_up(self, cursor="", page_size=1000):
        """All entries after the cursor, and the cursor after them."""
        entries = []
        while (page := self.feed(cursor=cursor, page_size=page_size))["entries"]:
            entries += page["entries"]
            cursor = page["cursor"]
        return entries, page["cursor"]

    def entries_of(self, game_id):
        return [entry for entry in self.catch_up()[0] if entry["gameId"] == game_id]

    @contextmanager
    def watch(self, game_id, credential=KEY):
        with self.http.stream("GET", f"/v1/games/{game_id}:watch", headers=bearer(credential)) as response:
            yield (json.loads(frame["data"]) for frame in frames(response))


def kinds(entries):
    return [entry["kind"].removeprefix("FEED_ENTRY_KIND_") for entry in entries]


def damaged(bookmark):
    """The ways that a cursor or a page token gets spoilt: cut, doubled, or wrong in any one place."""
    typos = [bookmark[:at] + ("A" if old != "A" else "B") + bookmark[at + 1 :] for at, old in enumerate(bookmark)]
    return [bookmark[:-1], bookmark[:8], bookmark[1:], bookmark * 2, bookmark.swapcase(), "null", "♥", " ", *typos]
