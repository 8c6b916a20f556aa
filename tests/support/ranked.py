"""Games as a platform creates them, and what its feed says about them."""

from datetime import timedelta

from tests.support.identity import KEY
from tests.support.tables import SHORT_HANDS, Table, request_id

RANKED = {"allow_hints": False, "allow_autoplay": False, "rematch": "REMATCH_OFF"}
LONG = timedelta(hours=1)


def person(name):
    return {"name": name, "external_id": f"{name}-{request_id()}"}


def match(api, *hands, **settings):
    """One scripted deal between people who have external ids, which `ids` gives by player number."""
    players = [person(name) for name in ("Ada", "Bo", "Cy", "Di")[: len(hands or SHORT_HANDS)]]
    table = Table(api, *hands or SHORT_HANDS, key=KEY, **{"players": players} | settings)
    table.ids = {number: each["external_id"] for number, each in enumerate(players, 1)}
    return table


def feed(api, cursor="", **fields):
    page = api.call("ReadFeed", KEY, cursor=cursor, page_size=1000, **fields)
    return [*page.entries, *feed(api, page.cursor, **fields)] if page.entries else []


def entries(table, **fields):
    return [entry for entry in feed(table.api, **fields) if entry.game_id == table.id]
