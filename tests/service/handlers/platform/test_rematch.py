from concurrent.futures import ThreadPoolExecutor

import pytest

from president_client import Refused
from tests.support.platform import KEY, NOBODY, PEOPLE, Api, kinds
from tests.support.tables import OPEN


def rematch(api, game, player):
    return api.act(game.id, "rematch", game.tokens[player])


def test_callers_racing_on_two_replicas_get_one_game_and_each_their_own_seat(start_server, shared_redis):
    redis = shared_redis()
    replicas = [Api(start_server("--api-key", KEY, *redis)) for _ in range(2)]
    api, callers = replicas[0], [1, 2, 3, 1, 2, 3]
    for _ in range(5):
        game = api.finished_game()
        with ThreadPoolExecutor(len(callers)) as pool:
            answers = list(pool.map(rematch, replicas * 3, [game] * 6, callers))

        next_id = api.get(game.id)["nextGameId"]
        assert answers[:3] == answers[3:]
        for player, answer in zip(callers, answers, strict=True):
            assert (answer["game"]["gameId"], answer["credential"]["player"]) == (next_id, player)
            assert answer["game"]["you"]["player"] == player
            assert api.get(next_id, answer["credential"]["token"])["you"] == answer["game"]["you"]
        assert kinds(api.entries_of(next_id)) == ["GAME_CREATED", "GAME_STARTED"]
        events = api.json("GET", f"/v1/games/{game.id}/events")["events"]
        assert [event["rematchCreated"] for event in events if "rematchCreated" in event] == [{"nextGameId": next_id}]
    assert len(api.listed()) == 10


def test_a_rematch_has_the_same_settings_and_people_but_a_fresh_shuffle(api):
    game = api.finished_game(labels={"cup": "spring"}, turnTimeout="600s")
    old, new = api.get(game.id), api.get(rematch(api, game, 1)["game"]["gameId"])
    for field in ("preset", "rules", "dealCount", "turnTimeout", "botDelay", "allowSpectators", "labels"):
        assert new[field] == old[field]
    assert [{"name": seat["name"], "externalId": seat["externalId"]} for seat in new["players"]] == PEOPLE
    assert (new["status"], new["scripted"], new["results"]) == ("GAME_STATUS_PLAYING", False, [])
    assert sum(seat["cardCount"] for seat in new["players"]) == 52


def test_the_host_token_carries_over_and_a_players_does_not(api):
    game = api.finished_game()
    next_id = rematch(api, game, 1)["game"]["gameId"]
    for old_token in (game.tokens[1], game.watch_tokens[1]):
        with pytest.raises(Refused, match="BAD_CREDENTIAL"):
            api.get(next_id, old_token)
    assert api.act(next_id, "end", game.host)["game"]["status"] == "GAME_STATUS_ABORTED"


def test_a_rematch_can_have_a_rematch(api):
    game = api.finished_game()
    second = rematch(api, game, 2)
    api.act(second["game"]["gameId"], "end", game.host)
    third = api.act(second["game"]["gameId"], "rematch", second["credential"]["token"])
    assert len({game.id, second["game"]["gameId"], third["game"]["gameId"]}) == 3
    assert third["credential"]["player"] == 2


def test_only_a_player_may_ask(api):
    game = api.finished_game(allowSpectators=True)
    for credential in (NOBODY, KEY, game.host, game.watch_tokens[1]):
        with pytest.raises(Refused, match="NOT_ALLOWED"):
            api.act(game.id, "rematch", credential)
    assert api.get(game.id)["nextGameId"] == ""


def test_it_must_wait_for_the_end(api):
    with pytest.raises(Refused, match="GAME_NOT_OVER"):
        rematch(api, api.create(), 1)


def test_a_game_that_never_started_has_no_rematch(api):
    game = api.create([*PEOPLE, OPEN])
    api.act(game.id, "end")
    with pytest.raises(Refused, match=r"GAME_NOT_OVER.*never played"):
        rematch(api, game, 1)


def test_someone_who_left_has_no_part_in_the_rematch(api):
    game = api.create()
    api.act(game.id, "leave", game.tokens[2])
    api.act(game.id, "end")
    with pytest.raises(Refused, match="BAD_CREDENTIAL"):
        rematch(api, game, 2)
    seat = api.get(rematch(api, game, 1)["game"]["gameId"])["players"][1]
    assert (seat["kind"], seat["externalId"]) == ("PLAYER_KIND_BOT", "")


@pytest.mark.parametrize("verb", ["seatBot", "issueCredential"])
def test_asking_again_does_not_revive_a_credential_that_the_host_ended(api, verb):
    game = api.finished_game()
    next_id = rematch(api, game, 2)["game"]["gameId"]
    api.act(next_id, verb, game.host, player=2)
    with pytest.raises(Refused, match="BAD_CREDENTIAL"):
        rematch(api, game, 2)


def test_asking_again_does_not_revive_a_deleted_rematch(api):
    game = api.finished_game()
    next_id = rematch(api, game, 1)["game"]["gameId"]
    api.delete(next_id)
    with pytest.raises(Refused, match="GAME_NOT_FOUND"):
        rematch(api, game, 2)
    assert kinds(api.entries_of(next_id)) == ["GAME_CREATED", "GAME_STARTED", "GAME_ENDED"]
