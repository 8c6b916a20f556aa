"""A guest is known again as a user is, but may do only what a caller with no credential may."""

from contextlib import closing

import pytest

from tests.service.people.persons import Person, table_of
from tests.support.api import Grpc, Rest, error_of, refusal
from tests.support.identity import KEY
from tests.support.platform import damaged
from tests.support.replicas import Replica
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, people, play, script


def test_a_guest_hosts_finds_their_game_on_another_device_and_comes_back(here, there):
    ada, bo = Person.guest(here.rpc), Person.guest(there.rest)
    table = table_of(here.rpc, ada, bo, more=[BOT], scripted_deals=[script(*SHORT_HANDS)])
    assert [player.external_id for player in table.view(KEY).players] == [ada.id, bo.id, ""]
    (found,) = there.rest.call("ListMyGames", ada.token, my_turn=True).games
    assert (found.game_id, found.host, found.invite_code) == (table.id, 1, table.created.invite_code)
    table.via(there.websocket).move(ada.token, play("3C"))
    table.call("LeaveGame", bo.token)
    assert not here.call("ListMyGames", bo.token).games
    assert table.via(there.rpc).call("JoinGame", bo.token).game.you.hand == SHORT_HANDS[1].split()
    assert table.call("EndGame", ada.token).game.end_reason


def test_nothing_is_stored_until_a_guest_sits_down_and_never_their_token(start, store):
    replica = start(Replica, "--redis-url", store.url, "--public")
    guests = [Person.guest(replica.rpc) for _ in range(20)]
    assert len({each.id for each in guests}) == 20
    assert not replica.call("ListMyGames", guests[0].token).games
    assert store.contents() == {}
    table_of(replica.rpc, guests[0], more=[OPEN, OPEN])
    written = b"".join(path.read_bytes() for path in store.folder.rglob("*.aof"))
    assert guests[0].id.encode() in written
    assert guests[0].token[6:30].encode() not in written + replica.output().encode()


def test_a_damaged_token_is_refused_and_is_no_new_guest(api):
    token = Person.guest(api).token
    table = Table(api, *SHORT_HANDS)
    for spoilt in [*(each for each in damaged(token) if each.isascii()), "guest_", token + ".", token[:20] + "..x"]:
        assert refusal(api.call, "ListMyGames", spoilt).reason == "BAD_CREDENTIAL", spoilt
        assert refusal(table.view, spoilt).reason == "BAD_CREDENTIAL", spoilt
    assert "guest token is damaged" in refusal(table.view, token[:-1]).message


def test_a_guests_token_may_not_go_in_a_url(here):
    table = Table(here.rpc, *SHORT_HANDS)
    query = {"watch_token": Person.guest(here.rpc).token}
    assert refusal(here.rest.json, "GET", f"/v1/games/{table.id}", params=query).reason == "BAD_CREDENTIAL"


def test_neither_a_jwt_nor_the_id_itself_passes_for_a_guest(api, provider):
    guest = Person.guest(api)
    for token in (provider.token(guest.id), guest.id):
        assert refusal(api.call, "ListMyGames", token).reason == "BAD_CREDENTIAL"


def test_a_guest_is_never_the_platform_even_on_loopback(rpc):
    guest = Person.guest(rpc)
    table = Table(rpc, players=[{"name": "Ada", "external_id": "ada"}, OPEN, OPEN], labels={"league": "north"})
    game = table.join(token=guest.token).game
    assert not any([game.labels, *(player.external_id for player in game.players)])
    assert refusal(rpc.call, "ListGames", guest.token).reason == "NOT_ALLOWED"
    assert refusal(Table, rpc, key=guest.token, players=people(3), labels={"a": "b"}).reason == "NOT_ALLOWED"
    assert Table(rpc, key=guest.token, players=people(3)).created.game.host == 1


def test_where_only_a_key_creates_games_a_guest_joins_by_invitation(start_server):
    with closing(Grpc(start_server("--api-key", KEY))) as api:
        guest = Person.guest(api)
        assert refusal(table_of, api, guest, more=[BOT, BOT]).reason == "NOT_ALLOWED"
        table = Table(api, key=KEY, players=[OPEN] * 3, listed=True)
        assert refusal(table.join, token=guest.token, invite_code="").reason == "NOT_ALLOWED"
        assert table.join(token=guest.token).game.you.player == 1


@pytest.fixture
def limited(start_server):
    """Clients at two addresses."""
    server = start_server("--public", "--trusted-proxy=127.0.0.1", "--create-rate=2", "--lookup-rate=2")
    with closing(Rest(server, "203.0.113.1")) as first, closing(Rest(server, "203.0.113.2")) as second:
        yield first, second


def test_new_guests_do_not_escape_their_addresss_rates(limited):
    def create(api):
        return error_of(table_of, api, Person.guest(api), more=[OPEN, OPEN])

    def erase(api):
        return error_of(api.call, "ForgetMe", Person.guest(api).token)

    home, away = limited
    for act in (create, erase):
        assert [error and error.reason for error in map(act, (home, home, home, away))] == [
            *(None, None, "RATE_LIMITED", None)
        ]


def test_a_new_guest_cannot_go_on_guessing_ids_but_a_seated_one_plays_on(limited):
    home, away = limited
    ada = Person.guest(home)
    own = Table(home, *SHORT_HANDS, key=ada.token)
    hosted = Table(home, key=ada.token, players=[OPEN] * 3)
    other = Table(away, *SHORT_HANDS).via(home)
    for reason in ("GAME_NOT_FOUND", "GAME_NOT_FOUND", "RATE_LIMITED"):
        assert refusal(home.call, "GetGame", Person.guest(home).token, game_id="0" * 12).reason == reason
    for method in ("GetGame", "EndGame", "LeaveGame", "JoinGame"):
        assert refusal(other.call, method, Person.guest(home).token).reason == "RATE_LIMITED", method
    assert own.move(ada.token, play("3C")).turn.player == 2
    assert hosted.call("EndGame", ada.token).game.end_reason
