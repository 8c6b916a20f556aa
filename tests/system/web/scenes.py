"""Each screen and each phase of a deal, brought about in a browser. A scene is given `server` and `visit`."""

from president.v1.game_pb2 import PHASE_DRAW
from tests.support.api import Rest
from tests.support.tables import BOT, OPEN, script
from tests.system.web.games import NAMES, ScriptedGame, WebGame, deck, saved

THIRTY = " ".join(deck("4 5 6 7 8 9 10 J")[:30])
KOIRA = {"preset": "presidentin_koira"}


def thirty_cards(players):
    def scene(server, visit):
        others = [*deck("Q K A")[: players - 2], "3C 3D 3H 2S"]
        rules = {"hand_size": 17} if players == 2 else {}
        game = ScriptedGame(server, [THIRTY, *others], rules=rules, turn_timeout={"seconds": 600})
        ada = game.seat(visit)
        game.move(players, "3C 3D 3H")
        ada.wait_for_turn()
        return ada

    return scene


def joker(server, visit):
    hand = " ".join(["3D", "4D", "5D", *deck("7 9 J")[:12], "KS", "AS", "JK"])
    game = ScriptedGame(server, [hand, "4C", "5C", "6C"], preset="daifugo")
    ada = game.seat(visit)
    ada.choose("KS AS JK")
    return ada


def revolution(server, visit):
    game = ScriptedGame(server, ["3C 4C 5C 6C 7C 9S", "KC", "AC", "3D 9H 10H JH QH KH"], preset="daifugo")
    ada = game.seat(visit)
    game.move(4, "9H 10H JH QH KH")
    ada.wait_for_turn()
    return ada


def contest_of_six(server):
    """All six tie, four tie again with cards from the stock, and three of those have played once more."""
    hands = ["KC 6C 7C", "KD 4D 5D", "KH 8H 9H", "KS 4S 5S", "JK 8S 9S", "JK 8D 9D"]
    game = ScriptedGame(server, hands, stock="2C 2D 2H 3C 4C 5C AC AD AH AS 6H 7H QC QD QH JC JD", **KOIRA)
    game.join("Ada")
    for turn in (0, 1):
        for player, hand in enumerate(hands[: 6 - 3 * turn], 1):
            game.move(player, hand.split()[turn])
    return game


def contest(server, visit):
    ada = contest_of_six(server).resume(visit, 4, locale="fi")
    ada.sees("Pelaa kädestäsi vielä yksi kortti")
    ada.page.locator(".log li").first.wait_for(state="attached")
    return ada


def review_of_a_contest(server, visit):
    game = contest_of_six(server)
    game.finish()
    ada = game.resume(visit, as_host=True)
    ada.click("Review a deal")
    ada.page.get_by_role("slider").fill("6")
    return ada


def two_jokers(server, visit):
    game = ScriptedGame(server, ["3D 8S 9S JK JK", "4C", "5C", "6C"], preset="daifugo", rules={"jokers": 2})
    ada = game.seat(visit, locale="fi")
    ada.choose("8S 9S JK JK")
    return ada


def newcomer(server, visit):
    game = WebGame(server, players=[{"name": "Bo"}, {"name": "Bo"}, BOT, BOT], allow_late_join=True)
    ada = visit(game.watch_link, **saved(server, guest=game.guest("Maria-Helena")))
    ada.sees("You take the seat")
    return ada


def blind_draw(server, visit):
    """Cy draws the best cards from the stock, and wins every trick."""
    low, high = deck("2 3 4 5 6 7"), deck("J Q K A")
    draws = [low[6], low[7], high[3]]
    for trick in range(1, 9):
        draws += [high[3 + trick], *low[6 + 2 * trick : 8 + 2 * trick]]
    hands = [" ".join(cards) for cards in (low[:3], low[3:6], high[:3])]
    game = ScriptedGame(server, hands, stock=" ".join(draws), **KOIRA)
    game.join("Ada")
    while game.view().phase != PHASE_DRAW:
        game.take_hint()
    ada = game.resume(visit, game.view().turn.player)
    ada.sees("blind from")
    return ada


def after_a_deal(server, deal_count):
    """Ada has come first, ahead of nine bots with long names."""
    deals = [script(*deck("3 4 5")[:10]), script(THIRTY, *(f"{card} {card}" for card in deck("Q K A")[:9]))]
    players = [{"name": "Ada"}, *(BOT | {"name": name} for name in NAMES[:9])]
    game = WebGame(
        server, players=players, scripted_deals=deals[:deal_count], deal_count=deal_count, turn_timeout={"seconds": 90}
    )
    game.finish(deals=1)
    return game


def exchange(server, visit):
    game = after_a_deal(server, 2)
    ada = game.resume(visit, locale="fi")
    ada.wait_for_turn()
    ada.page.locator(".log li").first.wait_for(state="attached")
    game.call("SendSignal", 1, kind="emote", text="thinking")
    return ada


def end_of_a_deal(server, visit):
    game = ScriptedGame(server, ["3C", "4C", "5C 5D", "6C 7C"], ["3C", "4C", "5C", "6C"])
    game.join("Ada")
    for player, cards in [(1, "3C"), (2, "4C"), (3, "5C"), (4, "6C"), (3, "")]:
        game.move(player, cards)
    ada = game.resume(visit)
    ada.caught_up(game)
    # The hold at the end of the deal never runs out.
    ada.page.evaluate(
        "() => { const later = setTimeout; window.setTimeout = (act, ms) => ms === 2500 ? 1 : later(act, ms); }"
    )
    game.move(4, "7C")
    ada.sees("won deal 1")
    return ada


def jumping_in(server, visit):
    game = ScriptedGame(server, ["7H 7S 9C 10D KH", "3C 7C 7D", "4C 9D", "5C 6C"], preset="american", target_points=5)
    ada = game.seat(visit)
    game.move(2, "7C 7D")
    game.call("SendSignal", 3, kind="emote", text="thinking")
    ada.sees("You can jump in")
    return ada


def discard(server, visit):
    game = ScriptedGame(server, ["3D 4C 7H 9S 10C 10D KH", "4D", "5C", "6C"], preset="daifugo_party")
    ada = game.seat(visit)
    ada.play("10C 10D")
    ada.sees("Discard any 2 cards.")
    return ada


def watching(server, visit):
    game = ScriptedGame(server, ["3C 3D 4D", "5C", "6C", "7C", "8C", "9C"])
    game.join("Ada")
    game.move(1, "3C 3D")
    spectator = visit(game.watch_link, locale="sv")
    spectator.caught_up(game)
    return spectator


def standings(server, visit):
    ada = after_a_deal(server, 1).resume(visit, locale="fi")
    ada.sees("voittaa!")
    return ada


def review(server, visit):
    game = WebGame(server, players=[BOT] * 4, deal_count=1)
    game.finish()
    ada = visit(game.watch_link)
    ada.click("Review a deal")
    ada.click("Next move")
    return ada


def dialog(name):
    def scene(server, visit):
        ada = after_a_deal(server, 2).resume(visit, as_host=True)
        ada.click(name)
        return ada

    return scene


def home(server, visit):
    WebGame(server, players=[{"name": "Bo"}, OPEN, OPEN], listed=True, preset="tycoon")
    token = Rest(server).call("CreateGuest").token
    for _ in range(8):
        (game := ScriptedGame(server, ["3C", "4C", "5C"])).join("Ada", token)
    game.call("SeatBot", game.host, player=1)
    ada = visit(server.http_url, **saved(server, guest=token))
    ada.sees("open seats")
    ada.sees("Show all 8")
    return ada


def setup(server, visit):
    ada = visit(f"{server.http_url}/#new")
    ada.page.get_by_text("House rules").click()
    ada.page.evaluate("scrollTo(0, 0)")
    return ada


def hosted(server, **request):
    """A game that the guest Ada hosts, with a stranger in it, and her browser's options."""
    token = Rest(server).call("CreateGuest").token
    game = WebGame(server, key=token, players=[{"name": "Ada"}, OPEN, BOT, OPEN], **request)
    game.guest("Maria-Helena")
    return game, saved(server, guest=token, name="Ada")


def lobby(server, visit):
    game, options = hosted(server, forfeit_after=3, turn_timeout={"seconds": 90})
    ada = visit(game.watch_link, **options)
    ada.invite_link()
    return ada


def in_lobby(*buttons):
    def scene(server, visit):
        ada = lobby(server, visit)
        for name in buttons:
            ada.click(name)
        ada.page.get_by_role("dialog").wait_for()
        return ada

    return scene


def rematch_offer(server, visit):
    game, options = hosted(server, rematch="REMATCH_BY_CONSENT", deal_count=1)
    game.guest("Bo")
    game.finish()
    game.call("Rematch", 2)
    ada = visit(game.watch_link, **options)
    ada.sees("Ready for a rematch")
    game.call("SendSignal", 2, kind="emote", text="goodGame")
    return ada


def party(server, visit):
    return visit(server.http_url).play_now("Ada", "Play now with a friend")


def second_device(server, visit):
    game, options = hosted(server)
    ada = visit(f"{server.http_url}/#guest={game.guest('Bo')}", **options)
    ada.sees("Play as Bo")
    return ada


def invitation(server, visit):
    game = WebGame(server, players=[{"name": "Bo"}, BOT, BOT], allow_late_join=True)
    ada = visit(game.invite_link)
    ada.sees("You are invited")
    return ada


def dead_end(server, visit):
    ada = visit(f"{server.http_url}/#game=0000000000AA").allow_failed_requests()
    ada.sees("There is no such game")
    return ada


AT_THE_TABLE = {
    **{f"{players} players": thirty_cards(players) for players in (2, 4, 10, 14)},
    **{
        each.__name__: each
        for each in (
            joker,
            two_jokers,
            newcomer,
            revolution,
            contest,
            blind_draw,
            exchange,
            end_of_a_deal,
            jumping_in,
            discard,
            watching,
        )
    },
}
ELSEWHERE = {
    **{name: dialog(name) for name in ("Menu", "How to play", "Say something")},
    **{each.__name__: each for each in (standings, rematch_offer, review, review_of_a_contest, home, setup)},
    **{each.__name__: each for each in (lobby, party, invitation, second_device, dead_end)},
    "person": in_lobby("Mute, block or report Maria-Helena"),
    "device link": in_lobby("Menu", "Play on another device"),
}
