"""Games as a release left them in Redis, one in each phase, with what its API said about them.

Every later release must open them, so a file in `golden/` is never changed. For a new format, add one:

    python -m tests.release.goldens
"""

import json
import tempfile
from base64 import b64decode, b64encode
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from president_service.store.formats import FORMAT
from tests.support.api import Rest
from tests.support.processes import RedisServer, Server
from tests.support.tables import BOT, OPEN, PASS, SHORT_HANDS, Table, people, play, request_id, script

FOLDER = Path(__file__).with_name("golden")


def restore(keys, client):
    for key, stored in keys.items():
        if "hash" in stored:
            client.hset(key, mapping={field: b64decode(value) for field, value in stored["hash"].items()})
        for entry_id, field, value in stored.get("stream", ()):
            client.xadd(key, {field: b64decode(value)}, entry_id)
        # Due times lie in the past by now, so they are left out: the games would expire under the test.
        if "zset" in stored and not key.endswith(":due"):
            client.zadd(key, stored["zset"])


def _dump(client):
    def text(data):
        return b64encode(data).decode()

    def contents(key):
        match client.type(key):
            case b"hash":
                return {"hash": {field.decode(): text(value) for field, value in client.hgetall(key).items()}}
            case b"zset":
                return {
                    "zset": {member.decode(): score for member, score in client.zrange(key, 0, -1, withscores=True)}
                }
        entries = client.xrange(key)
        return {"stream": [[id_.decode(), k.decode(), text(v)] for id_, entry in entries for k, v in entry.items()]}

    return {key.decode(): contents(key) for key in sorted(client.keys())}


def _games(rest):
    def after(moves, *hands, stock="", **request):
        deal = script(*hands, stock=stock)
        table = Table(rest, **{"players": people(len(hands)), "scripted_deals": [deal], "deal_count": 1} | request)
        for move in moves:
            table.move(table.view().turn.player, play(move) if move else PASS)
        return table

    koira = {"preset": "presidentin_koira"}
    tied = ("KC 6C 7C", "3D 4D JK", "KH 8H 9H")
    aborted = after(["3C"], *SHORT_HANDS, turn_timeout=timedelta(hours=1))
    aborted.call("EndGame", aborted.host)
    tableside = {
        "allow_late_join": True,
        "auto_pass": True,
        "end_when_abandoned": True,
        "rematch": "REMATCH_BY_CONSENT",
    }
    players = [{"name": name, "external_id": name, "metadata": {"avatar": name}} for name in ("Ada", "Bo", "Cy")]
    late = after(["3C"], *SHORT_HANDS, players=players, start_after=timedelta(days=1), **tableside)
    late.call("LeaveGame", 3)
    late.join("Di", external_id="Di")
    strict = {"allow_hints": False, "allow_autoplay": False, "feed_turns": True, "turn_timeout": timedelta(days=7)}
    ranked = after(["3C"], *SHORT_HANDS, **strict)
    ranked.call("SetPaused", ranked.host, paused=True)
    scoring = {"place_points": [5, 1, -1], "target_points": 5}
    return {
        "jump": after(["3C 3D"], "3C 3D 9C", "4C 5C", "3H 3S 6C", preset="american", **scoring),
        "discard": after(["5C", "10D"], "3D 5C 9C", "4C 6C", "10D 6D 8D", preset="daifugo_party"),
        "waiting": Table(rest, players=[{"name": "Åsa", "external_id": "u1"}, BOT, OPEN], labels={"cup": "north"}),
        "collect": after(["6C"], *tied, stock="2C 2D 2H 4S", **koira),
        "contest": after(["KC", "3D", "KH", "6C"], *tied, stock="2C 2D 2H 4S", **koira),
        "draw": after(["KC", "3D", "8H"], *tied, stock="2C 2D 2S", **koira),
        "exchange": after(["3C", "4C"], "3C", "4C", "5C", deal_count=2),
        "shed": after(["3D 4D JK", "", "9D 10D JD"], "3D 4D JK 5C", "6C 7H", "9D 10D JD 4S", preset="daifugo"),
        "finished": after(["3C", "4C"], "3C", "4C", "5C"),
        "aborted": aborted,
        "late": late,
        "ranked": ranked,
    }


def _describe(table):
    token = table.tokens[1]
    return {
        "gameId": table.id,
        "hostToken": table.host,
        "tokens": table.tokens,
        "view": MessageToDict(table.view(token)),
        "events": [MessageToDict(event) for event in table.events(token)],
    }


def _write():
    with tempfile.TemporaryDirectory() as folder:
        redis = RedisServer(Path(folder, "redis")).start()
        server = Server(Path(folder, "server"), "--redis-url", redis.url).start()
        try:
            with closing(Rest(server)) as rest:
                games = {name: _describe(table) for name, table in _games(rest).items()}
                request = {"players": [*people(1), OPEN, OPEN], "request_id": request_id()}
                golden = {
                    "games": games,
                    "create": {"request": request, "response": MessageToDict(rest.call("CreateGame", **request))},
                    "feed": MessageToDict(rest.call("ReadFeed")),
                    "keys": _dump(redis.client()),
                }
        finally:
            server.stop()
            redis.stop()
    FOLDER.mkdir(exist_ok=True)
    with (FOLDER / f"format_{FORMAT}.json").open("x") as file:
        print(json.dumps(golden, indent=1), file=file)


if __name__ == "__main__":
    _write()
