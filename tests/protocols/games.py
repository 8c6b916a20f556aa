"""Games for these tests, set up over REST."""

from dataclasses import dataclass

import httpx

from tests.support.api import bearer


@dataclass(frozen=True)
class Table:
    game_id: str
    host_token: str
    invite_code: str
    tokens: list[str]


def create_game(http: httpx.Client, **request):
    created = http.post("/v1/games", json=request).raise_for_status().json()
    tokens = [credential["token"] for credential in created["credentials"]]
    return Table(created["game"]["gameId"], created["hostToken"], created["inviteCode"], tokens)


def short_game(http):
    """One deal for three people, in which Ada leads."""
    hands = [{"cards": cards.split()} for cards in ("3C 3S", "5D 9C", "7H QS")]
    players = [{"name": name} for name in ("Ada", "Bo", "Åsa")]
    return create_game(http, players=players, dealCount=1, scriptedDeals=[{"hands": hands}])


def finished_game(http):
    table = short_game(http)
    path = f"/v1/games/{table.game_id}"
    while turn := http.get(path).json()["game"].get("turn"):
        player = bearer(table.tokens[turn["player"] - 1])
        hint = http.get(f"{path}:suggestMove", headers=player).json()
        http.post(f"{path}:move", headers=player, json=hint).raise_for_status()
    return table


def events_of(http, game_id):
    page = http.get(f"/v1/games/{game_id}/events", params={"pageSize": 1000}).raise_for_status().json()
    assert not page["hasMore"]
    return page["events"]


def payload_name(event):
    (name,) = event.keys() - {"sequence", "time"}
    return name
