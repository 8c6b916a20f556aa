from datetime import datetime

import pytest

from president_client import Refused
from tests.support.platform import PEOPLE, damaged
from tests.support.tables import BOT, OPEN, request_id


@pytest.fixture
def league():
    return request_id()


def create_games(api, league, count, players=PEOPLE):
    return [api.create(players, labels={"league": league}).id for _ in range(count)]


def test_games_come_newest_first_with_no_hands(api, league):
    made = create_games(api, league, 12)
    games = api.page(label=f"league={league}")["games"]
    times = [datetime.fromisoformat(game["createTime"]) for game in games]
    assert sorted(game["gameId"] for game in games) == sorted(made)
    assert times == sorted(times, reverse=True)
    assert not any("you" in game for game in games)


def test_with_no_filter_every_game_is_listed(api):
    made = {api.create().id, api.create([OPEN] * 3).id, api.finished_game().id}
    assert made <= set(api.listed())


def test_the_status_filter_follows_a_game_through_its_life(api, league):
    def statuses_that_list(game):
        every = ("WAITING", "PLAYING", "FINISHED", "ABORTED")
        return [status for status in every if game.id in api.listed(status=f"GAME_STATUS_{status}")]

    game = api.create([*PEOPLE, OPEN])
    assert statuses_that_list(game) == ["WAITING"]
    api.act(game.id, "start")
    assert statuses_that_list(game) == ["PLAYING"]
    api.act(game.id, "end")
    assert statuses_that_list(game) == ["ABORTED"]
    assert statuses_that_list(api.finished_game()) == ["FINISHED"]


def test_a_game_must_match_every_filter(api, league):
    person = {"name": "Di", "externalId": request_id()}
    wanted = api.create([person, OPEN, OPEN], labels={"league": league})
    api.create([person, *PEOPLE], labels={"league": league})
    api.create([person, OPEN, OPEN], labels={"league": "another"})
    api.create([OPEN] * 3, labels={"league": league})
    filters = {"external_id": person["externalId"], "label": f"league={league}", "status": "GAME_STATUS_WAITING"}
    assert api.listed(**filters, page_size=1) == [wanted.id]


@pytest.mark.parametrize("value", ["", "a=b", "two words\nand a line", "Häme ♥ 大富豪", "*", "~", "{0}"])
def test_a_label_is_matched_as_exact_text(api, league, value):
    game = api.create(labels={league: value})
    api.create(labels={league: value + " "})
    assert api.listed(label=f"{league}={value}") == [game.id]


def test_a_person_is_found_only_while_they_hold_a_seat_in_the_lobby(api):
    game, person = api.create([OPEN] * 3), request_id()
    token = api.act(game.id, "join", name="Di", externalId=person)["credential"]["token"]
    assert api.listed(external_id=person) == [game.id]
    api.act(game.id, "leave", token)
    assert api.listed(external_id=person) == []


def test_a_person_who_leaves_in_mid_game_is_still_found(api):
    person = request_id()
    game = api.create([{"name": "Di", "externalId": person}, PEOPLE[0], BOT])
    api.act(game.id, "leave", game.tokens[1])
    assert api.listed(external_id=person) == [game.id]


def test_paging_is_stable_while_games_come_change_and_go(api, league):
    label = f"league={league}"
    create_games(api, league, 30)
    expected = api.listed(label=label)
    seen, token = [], ""
    while True:
        page = api.page(label=label, page_size=4, page_token=token)
        seen += [game["gameId"] for game in page["games"]]
        if not (token := page["nextPageToken"]):
            break
        create_games(api, league, 2)
        api.delete(seen[-1])  # The very game that the token points at.
        api.act(expected[len(seen)], "end")
        if len(expected) > len(seen) + 1:
            api.delete(expected.pop(len(seen) + 1))
    assert seen == expected
    assert len(seen) > 20


def test_a_full_last_page_has_no_token(api, league):
    create_games(api, league, 3)
    page = api.page(label=f"league={league}", page_size=3)
    assert (len(page["games"]), page["nextPageToken"]) == (3, "")


def test_a_page_holds_50_games_by_default_and_200_at_most(api, league):
    create_games(api, league, 201, [OPEN] * 3)
    assert len(api.page(label=f"league={league}")["games"]) == 50
    assert len(api.page(label=f"league={league}", page_size=5000)["games"]) == 200


def test_a_damaged_page_token_is_refused(api, league):
    create_games(api, league, 2)
    token = api.page(label=f"league={league}", page_size=1)["nextPageToken"]
    for spoilt in [*damaged(token), api.feed()["cursor"]]:
        with pytest.raises(Refused, match="INVALID_PAGE_TOKEN", check=lambda error: error.code == "INVALID_ARGUMENT"):
            api.page(label=f"league={league}", page_token=spoilt)


def test_a_page_token_is_refused_with_other_filters(api, league):
    create_games(api, league, 2)
    token = api.page(label=f"league={league}", page_size=1)["nextPageToken"]
    for filters in ({}, {"label": "league=another"}, {"label": f"league={league}", "status": "GAME_STATUS_PLAYING"}):
        with pytest.raises(Refused, match="INVALID_PAGE_TOKEN"):
            api.page(**filters, page_token=token)


@pytest.mark.parametrize(
    ("field", "value"), [("label", "league"), ("status", "OVER"), ("status", 9), ("page_size", -1)]
)
def test_a_bad_filter_is_named(api, field, value):
    with pytest.raises(Refused, match=f"MALFORMED_REQUEST: {field}"):
        api.page(**{field: value})
