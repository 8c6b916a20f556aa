"""Users and guests, and the tables that they sit at."""

from datetime import timedelta
from typing import NamedTuple

from president.v1.platform_service_pb2 import FeedEntryKind
from president_service.auth.guests import guest_id
from tests.support.identity import KEY
from tests.support.ranked import entries
from tests.support.tables import OPEN, Table

FLAGS = (
    "--api-key",
    KEY,
    "--public",
    "--trusted-proxy=127.0.0.1",
    "--create-rate=0",
    "--join-rate=0",
    "--lookup-rate=0",
)
SLOW_BOTS = timedelta(minutes=1)


class Person(NamedTuple):
    token: str
    id: str

    @classmethod
    def guest(cls, api):
        token = api.call("CreateGuest").token
        return cls(token, guest_id(token))


def table_of(api, host, *others, more=(), **settings):
    """The host makes it, and the others join in order. `more` are the seats after theirs."""
    players = [{"name": "P1"}, *[OPEN] * len(others), *more]
    table = Table(api, key=host.token, players=players, **{"bot_delay": SLOW_BOTS} | settings)
    for number, each in enumerate(others, 2):
        table.join(f"P{number}", token=each.token)
    return table


def rematch_of(table, player):
    """The rematch, once this player has accepted it."""
    answer, rematch = table.call("Rematch", player), table.via(table.api)
    rematch.id, rematch.tokens = answer.game.game_id, {answer.credential.player: answer.credential.token}
    return rematch


def names(table):
    return [player.name for player in table.view(KEY).players]


def notices(table, kind):
    wanted = FeedEntryKind.Value(f"FEED_ENTRY_KIND_{kind}")
    return [entry for entry in entries(table, include_notices=True) if entry.kind == wanted]


def ban(api, person, **fields):
    api.call("SetBanned", KEY, external_id=person.id, **{"banned": True} | fields)


def forget(api, person):
    api.call("ForgetPlayer", KEY, external_id=person.id)
