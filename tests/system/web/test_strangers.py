"""Quick matches, queues, ranked games, and what one can do about a stranger."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.support.api import Rest
from tests.support.tables import BOT, OPEN
from tests.system.web.games import ScriptedGame, WebGame, saved, serving_queues, view_of

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def queues(serving, tmp_path_factory):
    with serving_queues(serving, tmp_path_factory) as started:
        yield started


def waits(server, name, queue):
    """Seats a guest at a queue's table, and gives the call's answer."""
    rest = Rest(server)
    return rest.call("QuickJoin", rest.call("CreateGuest").token, name=name, queue=queue)


def test_play_now_gives_one_seat_and_back_gives_it_up(queues, visit):
    game_id = waits(queues, "Bo", "casual").game.game_id
    ada = visit(queues.http_url).allow_failed_requests()
    casual = ada.page.locator(".queue", has_text="Casual")
    expect(casual).to_contain_text("1 waiting")
    casual.click()

    def names():
        return [player["name"] for player in view_of(queues, game_id)["players"]]

    ada.play_now("Ada")
    other_tab = visit(queues.http_url, beside=ada).play_now("Ada")
    assert (other_tab.game_id(), names()) == (game_id, ["Bo", "Ada", "", ""])
    with ada.page.expect_response("**/*:leave"):
        ada.page.go_back()
    assert names() == ["Bo", "", "", ""]
    ada.play_now("Ada")
    assert names() == ["Bo", "Ada", "", ""]


def test_two_friends_play_now_together(queues, visit):
    ada = visit(queues.http_url)
    ada.page.locator(".queue", has_text="Ranked").click()
    expect(ada.button("Play now with a friend")).to_have_count(0)
    ada.page.locator(".queue", has_text="Pairs").click()
    ada.play_now("Ada", "Play now with a friend").sees("Waiting for your friend")
    assert waits(queues, "Cy", "pairs").game.game_id != ada.game_id()
    ada.page.reload()
    bo = visit(ada.invite_link()).join("Bo")
    for friend in (ada, bo):
        friend.sees("with bots in the open seats")
        expect(friend.page.get_by_label("Send this link")).to_have_count(0)

    bo.go_home().fill_in("Bo")
    bo.allow_failed_requests().click("Deal the cards")
    expect(bo.notice).to_contain_text("only the games under “Play now”")


def test_a_stranger_is_muted_blocked_and_reported_and_a_forfeit_decides(queues, visit):
    rest = Rest(queues)
    troll = waits(queues, "Troll", "ranked")
    game_id, token = troll.game.game_id, troll.credential.token
    ada = visit(queues.http_url).allow_failed_requests()
    ada.page.locator(".queue", has_text="Ranked").click()
    ada.play_now("Ada").hand.first.wait_for()
    rest.call("SendSignal", token, game_id=game_id, kind="emote", text="oops")
    ada.sees("Oops!")
    ada.seat("Troll").click()
    ada.page.get_by_label("Mute:").check()
    assert ada.page.locator(".emote").count() == 0
    ada.page.get_by_label("Block:").check()
    ada.page.get_by_label("Report to").select_option(label="Cheating")
    ada.confirm("Report")
    ada.sees("Your report has been sent.")
    ada.confirm("Close")
    feed = rest.json("GET", "/v1/feed", params={"includeNotices": "true"})["entries"]
    assert [each["report"]["reason"] for each in feed if "report" in each] == ["REPORT_REASON_CHEATING"]

    ada.go_home().page.locator(".queue", has_text="Casual").click()
    ada.click("Play now")
    expect(ada.notice).to_contain_text("You are already playing")
    ada.notice.get_by_role("link", name="To the table").click()
    ada.hand.first.wait_for()
    ada.from_menu("Leave")
    ada.sees("You forfeit it")
    ada.confirm("Cancel")
    rest.call("LeaveGame", token, game_id=game_id)
    ada.sees("Ada wins!")
    ada.sees("decided by forfeit")
    expect(ada.page.locator(".standings li").last).to_contain_text("TrollForfeited")
    expect(ada.page.locator(".standings").get_by_role("button", name="report Troll")).to_be_visible()
    expect(ada.log).to_contain_text("Troll leaves, and forfeits")

    ada.go_home()
    with ada.page.expect_request("**/*quickJoin") as asked:
        ada.click("Play now")
    assert asked.value.post_data_json["avoid"] == [troll.game.players[0].person_id]
    ada.page.locator(".lobby").wait_for()
    ada.from_menu("Muted and blocked")
    ada.confirm("Unblock")
    ada.confirm("Unmute")
    ada.sees("Nobody is muted or blocked.")


def test_one_table_too_many_is_refused_with_what_to_do(start_server, visit):
    server = start_server("--public")
    token = Rest(server).call("CreateGuest").token
    for _ in range(3):
        WebGame(server, key=token, players=[{"name": "Ada"}, OPEN, OPEN], listed=True)
    ada = visit(f"{server.http_url}/#new", **saved(server, guest=token)).allow_failed_requests()

    def open_another():
        ada.fill_in("Ada", friends=1)
        ada.page.get_by_label("Anyone may take an open seat").check()
        ada.click("Open the table")

    open_another()
    expect(ada.notice).to_contain_text("Finish or leave a game")
    ada.go_home().my_games.first.get_by_role("button").click()
    ada.confirm("Leave")
    expect(ada.my_games).to_have_count(2)
    open_another()
    ada.invite_link()


def test_a_held_table_waits_for_its_host(server, rest, visit):
    token = rest.call("CreateGuest").token
    game = WebGame(server, key=token, players=[{"name": "Ada"}, OPEN, BOT], hold=True)
    ada, bo = visit(game.watch_link, **saved(server, guest=token)), visit(game.invite_link).join("Bo")
    bo.sees("The game starts when its host says so.")
    ada.sees("Everyone is here")
    ada.click("Start the game")
    bo.hand.first.wait_for()


def test_a_player_who_is_away_is_told_of_their_short_clock(server, visit):
    hands = ["3C 4C 5C 6C", "3D 4D 5D 6D", "3H 4H 5H 6H"]
    clock = {"turn_timeout": timedelta(seconds=0.5), "allow_autoplay": False}
    ada = ScriptedGame(server, hands, hands, hands, **clock).seat(visit, hurried=True)
    expect(ada.notice).to_contain_text("have less time for each move")


def test_two_people_with_one_name_are_told_apart(server, visit):
    game = ScriptedGame(server, ["3C", "4C", "5C"])
    bo = visit(game.invite_link).join("ｂo")
    expect(bo.page.locator(".seat .name")).to_have_text(["1. ｂo", "2. Bo", "Cy"])
    bo.play("3C")
    expect(bo.log).to_contain_text("1. ｂo plays")
