"""Finding games: one's own, open ones, and by a typed code."""

from contextlib import closing
from datetime import timedelta

import pytest

from tests.support.api import Rest, refusal
from tests.support.identity import KEY
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, people, play, script


def pages(api, method, token, **filters):
    page = api.call(method, token, **filters)
    rest = pages(api, method, token, **filters | {"page_token": page.next_page_token}) if page.next_page_token else []
    return [[game.game_id for game in page.games], *rest]


def open_ids(api, token, **filters):
    return {game_id for page in pages(api, "ListOpenGames", token, **filters) for game_id in page}


def test_my_games_are_those_in_which_i_have_a_seat_newest_first(app_rest, new_user):
    ada = new_user()
    mine, theirs, over, left = (Table(app_rest, *SHORT_HANDS, key=ada) for _ in range(4))
    waiting = Table(app_rest, key=KEY, players=[OPEN] * 3)
    waiting.join(token=ada)
    Table(app_rest, key=ada, players=[OPEN] * 3)
    theirs.move(ada, play("3C"))
    over.call("EndGame", ada)
    left.call("LeaveGame", ada)

    assert app_rest.call("ListMyGames", ada).games == [each.view(ada) for each in (waiting, over, theirs, mine)]
    assert pages(app_rest, "ListMyGames", ada, page_size=3) == [[waiting.id, over.id, theirs.id], [mine.id]]
    assert pages(app_rest, "ListMyGames", ada, status="GAME_STATUS_PLAYING") == [[theirs.id, mine.id]]
    assert pages(app_rest, "ListMyGames", ada, my_turn=True, page_size=1) == [[mine.id]]
    assert pages(app_rest, "ListMyGames", ada, my_turn=True, status="GAME_STATUS_PLAYING") == [[mine.id]]
    assert pages(app_rest, "ListMyGames", ada, my_turn=True, status="GAME_STATUS_WAITING") == [[]]
    token = app_rest.call("ListMyGames", ada, page_size=1).next_page_token
    assert refusal(app_rest.call, "ListMyGames", new_user(), page_token=token).reason == "INVALID_PAGE_TOKEN"


def test_a_listed_lobby_is_open_until_it_starts_or_ends(app_rest, new_user):
    ada, bo = new_user(), new_user()
    koira, filled, ended = (
        Table(app_rest, key=ada, preset=preset, players=[{"name": "Ada"}, OPEN, BOT], listed=True)
        for preset in ("presidentin_koira", "president", "president")
    )
    ours = {koira.id, filled.id, ended.id, Table(app_rest, key=ada, players=[OPEN] * 3).id}
    assert open_ids(app_rest, bo, page_size=2) & ours == {koira.id, filled.id, ended.id}
    assert open_ids(app_rest, bo, preset="Presidentin_Koira") & ours == {koira.id}
    assert app_rest.call("ListOpenGames", bo).games[0] == ended.view()
    filled.join(token=bo, invite_code="")
    ended.call("EndGame", ada)
    assert open_ids(app_rest, bo) & ours == {koira.id}
    assert refusal(app_rest.call, "ListOpenGames", bo, preset="bridge").reason == "UNKNOWN_PRESET"


def test_only_those_who_may_see_the_list_join_a_listed_game_even_with_the_code(app, new_user):
    table = Table(app, key=new_user(), players=[OPEN] * 3, listed=True)
    for token in ("", app.call("CreateGuest").token):
        for code in ("", table.created.invite_code):
            assert refusal(table.join, token=token, invite_code=code).reason == "NOT_ALLOWED"
    assert table.join(token=new_user(), invite_code="").credential.player == 1


def test_the_host_of_a_listed_game_has_no_way_into_a_strangers_hand(app, new_user):
    ada = new_user()
    assert refusal(Table, app, key=ada, players=[*people(2), OPEN], listed=True).reason == "NOT_ALLOWED"
    assert Table(app, key=KEY, players=[*people(2), OPEN], listed=True).created.game.listed
    scripted = {"players": [OPEN] * 3, "scripted_deals": [script(*SHORT_HANDS)], "listed": True}
    assert refusal(Table, app, key=KEY, **scripted).reason == "MALFORMED_REQUEST"

    table = Table(app, key=ada, players=[{"name": "Ada"}, OPEN, BOT], listed=True)
    assert refusal(table.join, token=table.host).reason == "NOT_ALLOWED"
    table.join(token=KEY)
    assert refusal(table.call, "IssueCredential", table.host, player=2).reason == "NOT_ALLOWED"
    table.call("EndGame", ada)
    rematch = table.call("Rematch", ada).game
    assert not rematch.listed
    table.call("Rematch", 2)
    assert refusal(app.call, "IssueCredential", ada, game_id=rematch.game_id, player=2).reason == "NOT_ALLOWED"
    assert app.call("IssueCredential", KEY, game_id=rematch.game_id, player=2).credential.player == 2


@pytest.mark.parametrize("client", ["app", "app_rest"])
def test_a_typed_code_finds_its_game_until_it_is_renewed(request, client, new_user):
    api = request.getfixturevalue(client)
    table = Table(api, key=(ada := new_user()), players=[*people(2), OPEN])
    code = table.created.invite_code
    typed = f" {code[:5]}-{code[5:]}".lower().replace("0", "o").replace("1", "l")
    assert (
        api.call("GetInvite", invite_code=typed).game
        == api.call("GetInvite", ada, invite_code=code).game
        == table.view()
    )
    renewed = table.call("SeatBot", ada, player=2).game.invite_code
    assert api.call("GetInvite", invite_code=renewed).game.game_id == table.id
    table.call("DeleteGame", KEY)
    for wrong in (code, renewed, table.id, "-", "x" * 3000):
        assert refusal(api.call, "GetInvite", invite_code=wrong).reason == "GAME_NOT_FOUND"


def test_a_code_does_not_make_a_spectator_where_none_is_allowed(app):
    table = Table(app, key=KEY, players=[*people(2), BOT], labels={"a": "b"}, bot_delay=timedelta(minutes=1))
    game = app.call("GetInvite", invite_code=table.created.invite_code).game
    assert [player.name for player in game.players] == ["P1", "P2", "Bot 3"]
    assert not any([game.HasField("turn"), game.players[0].card_count, game.labels, game.invite_code])


def test_wrong_codes_lock_out_their_sender_alone_and_not_from_their_own_games(start_server, provider, new_user):
    with closing(Rest(start_server(*provider.flags, "--lookup-rate", "2"))) as api:
        ada, bo = new_user(), new_user()
        own, other = Table(api, *SHORT_HANDS, key=ada), Table(api, key=bo, players=[OPEN] * 3)
        reasons = [refusal(api.call, "GetInvite", ada, invite_code="WRONG").reason for _ in range(3)]
        assert reasons == ["GAME_NOT_FOUND", "GAME_NOT_FOUND", "RATE_LIMITED"]
        right = {"invite_code": other.created.invite_code}
        assert refusal(api.call, "GetInvite", ada, **right).reason == refusal(other.view, ada).reason == "RATE_LIMITED"
        assert own.move(ada, play("3C")) == own.view(ada)
        assert api.call("GetInvite", bo, **right) == api.call("GetInvite", **right)
        for _ in range(2):
            refusal(api.call, "GetInvite", "player_junk", invite_code="WRONG")
        assert refusal(api.call, "GetInvite", "player_junk", **right).reason == "RATE_LIMITED"
