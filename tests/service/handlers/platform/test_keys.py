import json

import pytest

from president_client import Refused
from tests.support.platform import NOBODY, PEOPLE, Api
from tests.support.tables import BOT, OPEN


def test_only_a_key_may_list_delete_or_read_the_feed(api):
    game = api.create()
    for credential in (NOBODY, "a-wrong-key", game.host, game.tokens[1], game.watch_tokens[1]):
        for attempt in (api.page, api.feed, lambda credential: api.delete(game.id, credential)):
            with pytest.raises(Refused, match="BAD_CREDENTIAL", check=lambda error: error.code == "UNAUTHENTICATED"):
                attempt(credential)
    assert api.get(game.id)["status"] == "GAME_STATUS_PLAYING"


def test_only_a_key_may_set_labels(api):
    with pytest.raises(Refused, match=r"NOT_ALLOWED.*labels"):
        api.create([OPEN] * 3, NOBODY, labels={"cup": "spring"})


def test_only_a_key_may_set_an_external_id(api):
    with pytest.raises(Refused, match=r"NOT_ALLOWED.*external_id"):
        api.create(PEOPLE, NOBODY)
    game = api.create([OPEN] * 3)
    for credential in (NOBODY, game.host):
        with pytest.raises(Refused, match=r"NOT_ALLOWED.*external_id"):
            api.act(game.id, "join", credential, inviteCode=game.created.invite_code, name="Di", externalId="user-di")


def test_only_a_key_sees_labels_and_external_ids(api):
    game = api.create([PEOPLE[0], PEOPLE[1], OPEN], labels={"cup": "spring"}, allowSpectators=True)
    api.act(game.id, "join", name="Cy", externalId="user-cy")

    def leaks(answer):
        return [word for word in ("spring", "user-ada", "user-cy") if word in json.dumps(answer)]

    for path in (f"/v1/games/{game.id}", f"/v1/games/{game.id}/events"):
        assert leaks(api.json("GET", path)) == ["spring", "user-ada", "user-cy"]
        for credential in (NOBODY, game.host, game.tokens[1], game.watch_tokens[1]):
            assert leaks(api.json("GET", path, credential)) == []
    api.act(game.id, "end")
    assert leaks(api.export(game.id, game.tokens[1])) == []
    assert leaks(api.act(game.id, "rematch", game.tokens[1])) == []


def test_a_game_made_with_a_key_has_no_spectators(api):
    with pytest.raises(Refused, match="NOT_ALLOWED"):
        api.get(api.create().id, NOBODY)


def test_a_loopback_server_needs_no_key(server):
    api = Api(server)
    game = api.create(PEOPLE, NOBODY, labels={"cup": "loopback"})
    assert [each["gameId"] for each in api.page(NOBODY, label="cup=loopback")["games"]] == [game.id]
    assert api.feed(NOBODY)["entries"]
    assert api.delete(game.id, NOBODY) == {}


def test_labels_and_external_ids_are_accepted_up_to_their_limits(api):
    labels = {f"{number:064}": "♥" * 256 for number in range(32)}
    game = api.get(api.create([{"name": "Di", "externalId": "♥" * 255}, OPEN, OPEN], labels=labels).id)
    assert (game["labels"], game["players"][0]["externalId"]) == (labels, "♥" * 255)


@pytest.mark.parametrize(
    "labels", [{str(number): "" for number in range(33)}, {"k" * 65: ""}, {"k": "v" * 257}, {"": "v"}, {"k=": "v"}]
)
def test_bad_labels_are_refused(api, labels):
    with pytest.raises(Refused, match=r"MALFORMED_REQUEST.*labels"):
        api.create(labels=labels)


@pytest.mark.parametrize("seat", [{"name": "Di", "externalId": "x" * 256}, BOT | {"externalId": "user-di"}])
def test_a_bad_external_id_is_refused(api, seat):
    with pytest.raises(Refused, match=r"MALFORMED_REQUEST: players\[0\].external_id"):
        api.create([seat, OPEN, OPEN])
