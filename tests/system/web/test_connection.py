"""No move and no seat is lost or doubled when the connection is."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.system.web.games import ScriptedGame

pytestmark = pytest.mark.long

HANDS = ["3C 7H KD", "5C 9C", "6C 10C"]


def lose_the_first_answer(visitor, url):
    """Lets the request take effect on the server, but not its answer come back. Gives the list of requests made."""
    bodies = []

    def relay(route):
        bodies.append(route.request.post_data)
        response = route.fetch()
        if len(bodies) == 1:
            route.abort()
        else:
            route.fulfill(response=response)

    visitor.allow_failed_requests().page.route(url, relay)
    return bodies


def test_a_move_made_while_the_server_is_down_is_played_once_it_is_back(start_server, visit):
    server = start_server()
    game = ScriptedGame(server, HANDS)
    ada = visit(game.invite_link).allow_failed_requests().join("Ada")
    ada.wait_for_turn()
    server.stop()
    ada.sees("The connection is lost")
    ada.play("3C")
    expect(ada.prompt).to_have_text("Sending your move…")

    server.start()
    game.move(2, "5C")
    game.move(3, "6C")
    ada.wait_for_turn()
    expect(ada.page.locator(".notice")).to_have_count(0)
    expect(ada.log.locator(".cardsPlayed")).to_have_text(["Ada plays 3", "Bo plays 5", "Cy plays 6"])
    assert ada.cards() == "7H KD"


def test_a_join_whose_answer_is_lost_takes_one_seat(server, visit):
    game = ScriptedGame(server, HANDS)
    ada = visit(game.invite_link)
    requests = lose_the_first_answer(ada, "**/*:join")
    ada.join("Ada").wait_for_turn()
    wait_until(lambda: ada.page.evaluate("true") and len(requests) > 1)
    assert requests == [requests[0]] * 2


def test_a_reload_in_mid_join_gets_the_seat_back(server, visit):
    game = ScriptedGame(server, HANDS)
    ada = visit(game.invite_link).allow_failed_requests()
    ada.page.route("**/*:join", lambda route: (route.fetch(), route.abort()))
    ada.ask_for_seat("Ada")
    ada.sees("The connection is lost")
    assert game.view().players[0].name == "Ada"
    ada.page.goto("about:blank")
    ada.page.unroute_all(behavior="ignoreErrors")
    ada.page.goto(game.invite_link)
    ada.wait_for_turn()


def test_a_new_game_whose_answer_is_lost_is_asked_for_again_with_the_same_id(server, visit):
    ada = visit(server.http_url)
    requests = lose_the_first_answer(ada, "**/v1/games")
    ada.host("Ada", friends=1)
    assert requests == [requests[0]] * 2
    assert "requestId" in requests[0]


@pytest.fixture
def proxy(server):
    with Proxy(server.http_port) as started:
        yield started


def through(proxy, game):
    return game.invite_link.replace(game.home, f"http://{proxy.address}")


@pytest.mark.parametrize("event", ["visibilitychange", "pageshow", "online"])
def test_a_dead_socket_is_replaced_when_the_device_wakes(server, proxy, visit, event):
    game = ScriptedGame(server, ["7H KD", "5C 9C", "3C 10C"])
    ada = visit(through(proxy, game)).allow_failed_requests().join("Ada")
    ada.sees("Waiting for Cy")
    # With the idle HTTP connections closed, as a server closes them, only the socket goes silent.
    frames = []
    ada.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    proxy.cut()
    wait_until(lambda: ada.page.evaluate("true") and frames)
    proxy.silence()
    game.move(3, "3C")
    ada.page.evaluate("type => document.dispatchEvent(new Event(type, { bubbles: true }))", event)
    ada.wait_for_turn()  # It gives up sooner than the SDK would notice the silence.


def test_a_page_that_comes_into_sight_on_a_healthy_link_reports_nothing(server, visit):
    game = ScriptedGame(server, HANDS)
    ada = game.seat(visit)
    ada.wait_for_turn()
    with ada.page.expect_websocket():
        ada.page.evaluate("""() => {
            new MutationObserver(() => (window.told ||= document.querySelector('.notice')?.textContent))
                .observe(document.body, { subtree: true, childList: true });
            dispatchEvent(new Event('visibilitychange'));
        }""")
    ada.play("3C")
    ada.sees("Waiting for Bo")
    assert ada.page.evaluate("window.told") is None


def test_a_player_whose_link_goes_silent_is_shown_as_gone_and_comes_back_unaided(server, proxy, visit):
    game = ScriptedGame(server, ["7H KD", "5C 9C", "3C 10C"])
    ada, bo = visit("about:blank").allow_failed_requests(), game.resume(visit, 2)
    ada.page.clock.install()
    ada.page.goto(through(proxy, game))
    ada.join("Ada").sees("Waiting for Cy")
    expect(bo.seat("Ada")).not_to_contain_text("Not connected")
    proxy.silence()
    # The proxy would let a new connection through, so the page's timers stop, as in a phone's pocket.
    ada.page.clock.pause_at(ada.page.evaluate("Date.now() / 1000 + 2"))
    game.move(3, "3C")
    expect(bo.seat("Ada")).to_contain_text("Not connected", timeout=40_000)
    proxy.cut()
    ada.page.clock.resume()
    ada.wait_for_turn()
    expect(bo.seat("Ada")).not_to_contain_text("Not connected")


def test_a_hung_server_is_reported_and_the_move_is_kept(server, proxy, visit):
    game = ScriptedGame(server, HANDS)
    ada = visit(through(proxy, game)).allow_failed_requests().join("Ada")
    ada.wait_for_turn()
    proxy.latency = 12
    ada.play("3C")
    expect(ada.page.locator(".notice.lost")).to_be_visible(timeout=11_000)
    proxy.latency = 0
    expect(ada.prompt).to_have_text("Waiting for Bo…")
    expect(ada.page.locator(".notice")).to_have_count(0)


def test_a_server_error_on_loading_can_be_tried_again(server, visit):
    game = ScriptedGame(server, HANDS)
    ada = game.seat(visit).allow_failed_requests()
    error = {"code": 500, "status": "INTERNAL", "message": "oops", "details": [{"reason": "INTERNAL"}]}
    ada.page.route("**/v1/queues", lambda route: route.fulfill(status=500, body=json.dumps({"error": error})), times=1)
    ada.page.goto(server.http_url)
    ada.click("Try again")
    ada.my_games.get_by_role("link").click()
    ada.wait_for_turn()


def test_seven_tabs_stay_live_during_a_game_and_after_it(server, visit):
    game = ScriptedGame(server, HANDS)
    tabs = [game.seat(visit)]
    tabs += [visit(game.watch_link, beside=tabs[0]) for _ in range(6)]
    tabs[-1].play("3C")
    game.move(2, "5C")
    game.call("EndGame", game.host)
    for tab in tabs:
        tab.sees("The host ended the game.")
    tabs[0].click("Rematch")
    tabs[0].hand.first.wait_for()
    assert not any("wait=" in url for tab in tabs for url in tab.urls)
