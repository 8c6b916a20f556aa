"""A pool of a test's own, on two replicas."""

from datetime import timedelta

from president.v1.game_pb2 import GAME_STATUS_PLAYING, GAME_STATUS_WAITING
from president_service.schema.store_pb2 import Snapshot
from president_service.store.keys import Keys
from tests.support.identity import KEY
from tests.support.tables import BOT, OPEN, request_id

KEYS = Keys("president")
SLOW = {"start_after": timedelta(hours=1), "turn_timeout": timedelta(hours=1)}
LIVE = {"start_after": timedelta(minutes=5), "turn_timeout": timedelta(minutes=5)}
FOR_TWO = {"players": [OPEN, OPEN, BOT]}


class Pool:
    """Its calls go to each replica in turn, over gRPC and REST."""

    def __init__(self, service, provider, pace=SLOW):
        self.store, self.replica, self.other = service
        self.name, self._provider, self._pace = request_id(), provider, pace
        self._clients = [self.replica.rpc, self.other.rest]
        self._tokens = {"": "", KEY: KEY}

    def user(self, who):
        return f"{who} of {self.name}"

    def token(self, who):
        """A user's, unless `who` is the key or nobody."""
        if who not in self._tokens:
            self._tokens[who] = self._provider.token(self.user(who))
        return self._tokens[who]

    def call(self, method, who, **fields):
        self._clients = self._clients[::-1]
        return self._clients[0].call(method, self.token(who), **fields)

    def request(self, game=None, **fields):
        return {"name": "Ada", "pool": self.name, "game": self._pace | (game or {})} | fields

    def join(self, who, game=None, **fields):
        return self.call("QuickJoin", who, **self.request(game, **fields))

    def seat(self, who, game=None, **fields):
        joined = self.join(who, game, **fields)
        assert joined.game.you.player == joined.credential.player
        return joined.game.game_id, joined.credential.player

    def join_party(self, who, party, **fields):
        request = {"game_id": party.game.game_id, "invite_code": party.invite_code, "name": "Friend"}
        return self.call("JoinGame", who, **request | fields)

    def view(self, game_id):
        return self.call("GetGame", KEY, game_id=game_id).game

    def people_at(self, game_id):
        return [player.external_id.partition(" of ")[0] for player in self.view(game_id).players if player.external_id]

    def games_of(self, who):
        """The ids of those that are not over."""
        games = self.call("ListMyGames", who).games
        return [game.game_id for game in games if game.status in (GAME_STATUS_WAITING, GAME_STATUS_PLAYING)]

    def key(self, game_id, part):
        """One of the Redis keys of this game's pool."""
        return KEYS.pool(Snapshot.FromString(self.store.send("HGET", KEYS.game(game_id), "snapshot")).pool_id, part)
