"""The games that a golden file holds: every state of a game, and every feature that stores something.

A scene plays through the API and leaves its games at rest. `test_goldens.py` names any stored field that no scene sets.
"""

import time
from datetime import timedelta

from president.v1.game_pb2 import PLAYER_KIND_PERSON
from president_client import move_from
from president_service.game.clock import HOST_CHECK_MS
from tests.release.goldens import CREATING_KEY, ERASABLE, user_token
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.tables import AT_ONCE, BOT, OPEN, PASS, SHORT_HANDS, Table, play, script

WEEK, DAY = timedelta(days=7), timedelta(days=1)
SOON, INSTANT = timedelta(seconds=1.5), timedelta(seconds=1)
KOIRA = {"preset": "presidentin_koira"}
TIED = ("KC 6C 7C", "3D 4D JK", "KH 8H 9H")
LAST_CARDS = ("3C", "4C", "5C")


def person(name):
    return {"name": name, "external_id": f"id of {name}"}


def create(api, *players, key=KEY, **settings):
    usual = {"players": players, "deal_count": 1, "deal_pause": AT_ONCE, "allow_spectators": True}
    return Table(api, key=key, **usual | settings)


def scripted(api, hands, moves=(), stock="", **settings):
    """A deal between people, unless `players` says otherwise, after these moves. An empty move is a pass."""
    players = map(person, ("Åsa", "Bo", "千代", "Di")[: len(hands)])
    table = create(api, *players, **{"scripted_deals": [script(*hands, stock=stock)]} | settings)
    for move in moves:
        table.move(table.view(KEY).turn.player, play(move) if move else PASS)
    return table


def at_rest(table):
    """Waits until a person is to move, or the game is over."""

    def waits_for_person(game):
        mover = game.players[game.turn.player - 1]
        return not game.HasField("turn") or (mover.kind == PLAYER_KIND_PERSON and not mover.away)

    return wait_until(lambda: (game := table.view(KEY)) and waits_for_person(game) and game)


def play_until(table, is_done):
    """Each person makes their weakest move."""
    while not is_done(game := at_rest(table)):
        table.move(game.turn.player, move_from(table.view(game.turn.player).you.choices[0]))
    return table


def lobby(api):
    table = create(api, person("Ada"), BOT, OPEN, OPEN, OPEN, labels={"cup": "north"}, allow_spectators=False)
    table.join("Bo")
    table.join(token=KEY, **person("Cy"))
    table.call("LeaveGame", 3)
    table.call("SeatBot", table.host, player=5, bot="BOT_LEVEL_RANDOM")


def renumbered_at_the_start(api):
    table = create(api, OPEN, person("Ada"), OPEN, BOT, BOT)
    table.call("StartGame", table.host)
    at_rest(table)


def phases(api):
    scripted(api, TIED, ["6C"], "2C 2D 2H 4S", **KOIRA)
    scripted(api, TIED, ["KC", "3D", "KH", "6C"], "2C 2D 2H 4S", **KOIRA)
    scripted(api, TIED, ["KC", "3D", "KH"], "2C 2D 2H 4S 4H 5S", **KOIRA)
    scripted(api, TIED, ["KC", "3D", "8H"], "2C 2D 2S", **KOIRA)
    scripted(api, LAST_CARDS, ["3C", "4C"], deal_count=2)
    scripted(api, SHORT_HANDS, ["3C", ""], turn_timeout=DAY)


def house_rules(api):
    daifugo = {"preset": "daifugo"}
    scripted(api, ("3D 4D JK 5C", "6C 7H", "9D 10D JD 4S"), ["3D 4D JK", "", "9D 10D JD"], **daifugo)
    scripted(api, ("3D 3C 3H 3S 5C", "6C 7H", "9D 4S"), ["3D 3C 3H 3S", "", "", ""], **daifugo)
    scripted(api, ("3C 9C", "3D 5C", "4H 6C"), ["3C", "3D"], rules={"follow_rank": "FOLLOW_RANK_EQUAL_SKIPS"})
    scripted(api, ("3C JK", "4C 8H", "5C 10H"), ["3C"], rules={"jokers": 1})
    scripted(api, SHORT_HANDS, rules={"must_play_lead_card": True})
    scripted(api, SHORT_HANDS, scripted_deals=[script(*SHORT_HANDS) | {"dealer": 2}])


def newer_house_rules(api):
    scoring = {"place_points": [5, 1, -1], "target_points": 5}
    scripted(api, ("3C 3D 9C", "4C 5C", "3H 3S 6C"), ["3C 3D"], preset="american", **scoring)
    scripted(api, ("3D 5C 9C", "4C 6C", "10D 6D 8D"), ["5C", "10D"], preset="daifugo_party")
    scripted(api, ("3D 7C 9C", "4C 6C", "10D 6D 8D"), ["7C"], preset="daifugo_party")
    table = scripted(api, ("3D 10C 9C", "4C 6C", "JD 6D 8D"), ["10C"], preset="daifugo_party")
    table.call("SetAutoplay", 1, enabled=True)
    at_rest(table)
    scripted(api, SHORT_HANDS, ["3C"], preset="club")
    play_until(create(api, person("Ada"), BOT, rules={"hand_size": 5}), lambda game: game.turn.number > 1)


def every_preset(api):
    for preset in api.call("ListPresets").presets:
        table = create(api, person("Ada"), BOT, BOT, preset=preset.name)
        play_until(table, lambda game: game.turn.number > 8)


def long_game(api):
    """Its log has several pages, and every phase."""
    table = create(api, person("Ada"), BOT, BOT, {"bot": "BOT_LEVEL_RANDOM"}, deal_count=3, **KOIRA)
    play_until(table, lambda game: game.deal_number == 3 and game.table and not game.stock_count)


def endings(api):
    scripted(api, LAST_CARDS, ["3C", "4C"])
    left = scripted(api, SHORT_HANDS, ["3C"])
    left.call("LeaveGame", 3)
    for table in (left, create(api, person("Ada"), OPEN, OPEN)):
        table.call("EndGame", table.host)


def deleted(api):
    scripted(api, SHORT_HANDS).call("DeleteGame", KEY)


def rematch(api):
    scripted(api, LAST_CARDS, ["3C", "4C"], rules={"decks": 1}).call("Rematch", 1)


def departures(api):
    table = scripted(api, ("3C 7H 9D KC", "4C 8H JD 4D", "5C 10H QD 5D", "6C 6H 7D KD"), ["3C", "4C", "5C", "6C"])
    table.call("LeaveGame", 3)
    table.call("SeatBot", table.host, player=2)


def credentials_and_autoplay(api):
    table = scripted(api, SHORT_HANDS, ["3C"])
    table.call("IssueCredential", 1, revoke_old=True)
    table.call("IssueCredential", KEY, player=2)
    for enabled in (True, False, True):
        table.call("SetAutoplay", 3, enabled=enabled)


def automatic_gift(api):
    table = scripted(api, LAST_CARDS, ["3C", "4C"], deal_count=2)
    table.call("SetAutoplay", table.view(KEY).turn.player, enabled=True)
    at_rest(table)


def search_bot(api):
    scripted(api, LAST_CARDS, players=[person("Ada"), {"bot": "BOT_LEVEL_SEARCH"}, BOT])


def erasable(api):
    """Each way in which a game can hold a person whom the tests then erase."""
    players = [person("Ada"), person("Bo"), ERASABLE]
    scripted(api, SHORT_HANDS, players=players)
    scripted(api, SHORT_HANDS, players=players).call("LeaveGame", 3)
    scripted(api, LAST_CARDS, ["3C", "4C"], players=players)
    for is_changed_later in (False, False, True, True):
        table = scripted(api, (*SHORT_HANDS, "6C"), players=[*players[:2], OPEN, OPEN])
        table.join(token=KEY, **ERASABLE)
        table.call("LeaveGame", 3)
        if is_changed_later:
            table.call("SeatBot", KEY)


def erased(api):
    players = [person("Ada"), person("Bo"), person("Gone")]
    scripted(api, SHORT_HANDS, ["3C"], players=players)
    scripted(api, LAST_CARDS, ["3C", "4C"], players=players)
    api.call("ForgetPlayer", KEY, external_id=person("Gone")["external_id"])


def users(api):
    ada, bo = user_token("id of Ada"), user_token("id of Bo")
    described = [{"name": "Ada", "metadata": {"avatar": "fox"}}, OPEN, OPEN]
    settings = {"listed": True, "start_after": DAY, "fill_with": "BOT_LEVEL_RANDOM"}
    create(api, *described, key=ada, **settings).join("Bo", bo)


def late_joiners(api):
    """A key seats one person at once. In the second game, a newcomer still waits when it is ended."""
    table = scripted(api, SHORT_HANDS, ["3C"], allow_late_join=True, allow_signals=True)
    table.call("LeaveGame", 3)
    table.join(token=KEY, player=3, metadata={"avatar": "owl"}, **person("Di"))
    table = scripted(api, SHORT_HANDS, allow_late_join=True, deal_count=2)
    table.call("LeaveGame", 3)
    table.join("Di", user_token("id of Di"))
    table.call("EndGame", KEY, note="stopped by support")


def paused_by_a_guest(api):
    """It is the first scene, since the server takes a while to find that the host is offline."""
    host = api.call("CreateGuest").token
    table = create(api, {"name": "Ada"}, {"name": "Bo"}, BOT, key=host, scripted_deals=[script(*SHORT_HANDS)])
    table.call("SetPaused", host, paused=True)
    api.host_is_checked_at = time.monotonic() + HOST_CHECK_MS / 1000 + 2


def host_found_offline(api):
    time.sleep(max(0, api.host_is_checked_at - time.monotonic()))


def moderation(api):
    host, rude = api.call("CreateGuest").token, user_token("id of Rude")
    lobby = create(api, {"name": "Ada"}, OPEN, OPEN, OPEN, key=host)
    lobby.join("Rude", rude)
    lobby.join("Bo", user_token("id of Bo"))
    lobby.call("SeatBot", host, player=2)
    lobby.call("LeaveGame", host)
    table = scripted(api, SHORT_HANDS, players=[person("Ada"), person("Bo"), person("Rude")])
    table.call("ReportPlayer", 1, player=3, reason="REPORT_REASON_ABUSE")
    api.call("ForgetMe", rude)
    api.call("SetBanned", KEY, external_id="id of Rude", banned=True)


def forfeits(api):
    """One person has forfeited, and another will at the next deal. A key with one scope makes the game."""
    ranked = {"forfeit_after": 3, "target_points": 100, "deal_count": 2, "turn_timeout": WEEK, "hold": True}
    table = scripted(api, ("3C", "4C 8H", "5C 10H", "6C 9H"), key=CREATING_KEY, **ranked)
    table.call("StartGame", KEY)
    table.move(1, play("3C"), turn=1)
    for player in (4, 1):
        table.call("LeaveGame", player)


def declined_rematch(api):
    scripted(api, LAST_CARDS, ["3C", "4C"]).call("LeaveGame", 2)


def queues(api):
    ada, bo, cy = (user_token(f"id of {name}") for name in ("Ada", "Bo", "Cy"))
    party = api.call("QuickJoin", ada, name="Ada", queue="slow", party_size=2, avoid=["A" * 16])
    api.call("JoinGame", bo, game_id=party.game.game_id, name="Bo", invite_code=party.invite_code)
    api.call("EndGame", KEY, game_id=api.call("QuickJoin", cy, name="Cy", queue="live").game.game_id)


def automatic_pass(api):
    table = scripted(api, ("3C KC 4D", "4C 5C", "AC 6C"), ["KC"], auto_pass=True)
    wait_until(lambda: table.view(KEY).turn.player == 3)


def ranked_and_paused(api):
    strict = {"allow_hints": False, "allow_autoplay": False, "rematch": "REMATCH_OFF", "feed_turns": True}
    table = scripted(api, SHORT_HANDS, ["3C"], turn_timeout=WEEK, **strict)
    for paused in (True, False, True):
        table.call("SetPaused", KEY, paused=paused)


def timed_out(api):
    """One game ends with a timeout. In the other, a person runs out of time until it counts as abandoned."""
    missed_once = scripted(api, LAST_CARDS, ["3C"], turn_timeout=INSTANT)
    hands = ("3C 4D 5D 6D", "4C 8H JD 9S", "5C 10H QD 9H")
    table = scripted(api, hands, players=[person("Ada"), BOT, BOT], turn_timeout=INSTANT, end_when_abandoned=True)
    wait_until(lambda: table.view(KEY).end_reason and missed_once.view(KEY).end_reason)


def quick_match(api):
    game = {"players": [OPEN] * 3, "deal_count": 1, "start_after": DAY, "turn_timeout": WEEK, "bot_delay": AT_ONCE}
    for name in ("Ada", "Bo", "Cy", "Di"):
        api.call("QuickJoin", user_token(f"id of {name}"), name=name, pool="gold", game=game)


def rematch_by_consent(api):
    """Its rematch starts after 30 s, so it is among the last scenes."""
    table = scripted(api, LAST_CARDS, ["3C", "4C"], rematch="REMATCH_BY_CONSENT")
    table.call("Rematch", 1)
    table.call("IssueCredential", 2, revoke_old=True)


def due_start(api):
    scripted(api, LAST_CARDS, players=[BOT, OPEN, person("Ada")], start_after=SOON, fill_with="BOT_LEVEL_HEURISTIC")


def due_moves(api):
    """A bot's move and a timeout are pending when the server is killed."""
    scripted(api, LAST_CARDS, ["3C"], players=[person("Ada"), BOT, BOT], bot_delay=SOON)
    scripted(api, LAST_CARDS, ["3C"], turn_timeout=SOON)


SCENES = (
    paused_by_a_guest,
    *(lobby, renumbered_at_the_start, phases, house_rules, newer_house_rules, every_preset, long_game),
    *(endings, deleted, rematch, departures, credentials_and_autoplay, automatic_gift, search_bot, erasable, erased),
    *(users, late_joiners, automatic_pass, ranked_and_paused, timed_out, quick_match),
    *(moderation, forfeits, declined_rematch, queues, host_found_offline),
    *(rematch_by_consent, due_start, due_moves),
)
