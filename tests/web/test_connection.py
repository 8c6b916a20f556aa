"""No move and no seat is lost or doubled when the connection is."""

from playwright.sync_api import expect

from tests.web.games import ScriptedGame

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
