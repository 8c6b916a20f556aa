"""`president play` among others: quick match, invite codes, users, and tables that run themselves."""

import re
from contextlib import closing
from datetime import UTC, datetime

import pytest

from president.v1.game_pb2 import BOT_LEVEL_RANDOM, Game
from president_cli.terminal import board
from president_cli.terminal.claims import read_invitation
from tests.support import tables
from tests.support.api import Rest
from tests.support.tables import OPEN, Table, people, request_id


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (("abcde-fghjk", ""), ("", "abcdefghjk")),
        (("ABCDE", "FGHJK."), ("", "ABCDEFGHJK")),
        (("https://example.com/#invite=ABCDEFGHJK", ""), ("", "ABCDEFGHJK")),
        (("0123-4567-89AB", ""), ("0123456789AB", "")),
        (("0123456789AB", "ABCDEFGHJK"), ("0123456789AB", "ABCDEFGHJK")),
    ],
)
def test_a_code_is_told_from_a_games_id_by_its_length(typed, read):
    assert read_invitation(*typed) == read


@pytest.mark.parametrize(("now", "wait"), [(990.5, "10 s"), (1003, "0 s"), (400, "10 min")])
def test_a_lobby_counts_down_by_the_servers_clock(now, wait):
    _, countdown = board.lobby(Game(start_time={"seconds": 1000}), datetime.fromtimestamp(now, UTC))
    assert countdown.plain.startswith(f"The game starts in {wait} at the latest")


def test_a_quick_match_meets_those_who_ask_for_the_defaults(play, rest):
    pool = request_id()
    ada = play("--quick", "--pool", pool, "--name", "Ada")
    game_id = ada.expect(r"Game (\w+)\.")[1]
    bob = rest.call("QuickJoin", name="Bob", pool=pool).game
    ours = rest.call("GetGame", game_id=game_id).game
    # On a very slow machine, the lobby has started by itself in between.
    assert bob.game_id == game_id or bob.create_time.ToDatetime() >= ours.start_time.ToDatetime()


def test_a_user_is_matched_by_the_options_and_resumes_without_a_jwt(play, app_server, provider):
    user, pool = request_id(), request_id()
    options = ("--preset", "dutch", "--bots", "2", "--bot-level", "random", "--deals", "2", "--turn-timeout", "5m")
    signed_in = {"PRESIDENT_TOKEN": provider.token(user)}
    ada = play("--quick", "--pool", pool, "--name", "Ada", *options, at=app_server.grpc_address, env=signed_in)
    game_id = ada.expect(r"Game (\w+)\.")[1]
    with closing(Rest(app_server)) as rest:
        (game,) = rest.call("ListMyGames", provider.token(user)).games
    assert (game.game_id, game.preset, game.deal_count, game.turn_timeout.seconds) == (game_id, "dutch", 2, 300)
    assert [game.fill_with, *(player.bot for player in game.players[2:])] == [BOT_LEVEL_RANDOM] * 3
    ada.close()

    again = play("--resume", at=None, env={"PRESIDENT_TOKEN": provider.token(user, exp=1)})
    again.expect(r"(?s)Going back to your seat as Ada.*(Waiting for players: Ada|Ada \(you\))")


def test_a_user_hosts_and_finds_their_seat_again_and_another_joins_by_the_code(play, app_server, provider, tmp_path):
    ada_jwt, bob_jwt, at = provider.token(request_id()), provider.token(request_id()), app_server.grpc_address
    first = play("--token", ada_jwt, "--name", "Ada", "--open-seats", "2", at=at)
    game_id, code = first.expect(r"(?s)Game (\w+)\..*Others join with: president play (\w{10}) --grpc").groups()
    first.close()

    ada = play(game_id, "--token", ada_jwt, at=at)
    bob = play(code[:5].lower(), code[5:], "--token", bob_jwt, "--name", "Bob", at=at)
    stranger = play(game_id, "--token", provider.token(request_id()), at=at)
    ada.expect("Waiting for players: Ada, Bob")
    ada.type("start")
    bob.expect(r"Bob \(you\)")
    stranger.expect("(?s)You have no seat in it.*Deal 1 of 3")
    with closing(Rest(app_server)) as rest:
        assert rest.call("GetGame", bob_jwt, game_id=game_id).game.you.player == 2
    saved = [path.read_text() for path in tmp_path.rglob("*.json")]
    assert len(saved) == 2
    assert not any(jwt in text for jwt in (ada_jwt, bob_jwt) for text in saved)


def test_a_missing_or_bad_jwt_is_named(turned_away, app_server, provider):
    expired, foreign = provider.token("ada", exp=1), provider.token("ada", aud="another app")
    for arguments, message in [
        (["--quick"], "a user's JWT with --token"),
        (["--quick", "--token", expired], "the JWT has expired. Give a new one with --token"),
        (["0123456789AB", "--token", expired], "the JWT has expired"),
        (["0123456789AB", "ABCDEFGHJK", "--token", foreign], "cannot join: the JWT's audience"),
        (["0123456789AB", "--token", provider.token("ada")], "there is no such game"),
    ]:
        assert message in turned_away(*arguments, at=app_server.grpc_address)


def test_a_lobby_shows_when_it_starts_and_that_it_was_abandoned(play, rest):
    table = Table(rest, players=[*people(1), OPEN, OPEN], start_after={"seconds": 3600}, end_when_abandoned=True)
    spectator = play(table.id)
    spectator.expect(r"The game starts in (5\d|60) min")
    table.call("LeaveGame", 1)
    spectator.expect("The game has ended, since nobody was playing")
    assert spectator.exit_code() == 0


def test_a_late_joiner_watches_until_the_next_deal_and_is_not_asked_when_the_server_passes(play, rest):
    deals = [tables.script("3C 7H", "9D", "10C"), tables.script("3C KH 4S 5S", "4C AH 6S 7S", "5C 6D 7D")]
    settings = {"allow_late_join": True, "auto_pass": True, "rules": {"exchange_count": 0}}
    table = Table(rest, players=people(3), scripted_deals=deals, deal_count=2, **settings)
    table.move(1, tables.play("3C"))
    table.call("LeaveGame", 3)
    spectator = play(table.id)
    spectator.expect("Table")
    cy = play(table.created.invite_code, "--name", "Cy")
    cy.expect("(?s)You take a bot's seat at the next deal.*Bot 3 .*Cy from the next deal")
    spectator.expect("Cy will take over from Bot 3 at the next deal")
    again = play("--resume", at=None)
    again.expect("(?s)Going back to your seat as Cy.*You take a bot's seat at the next deal")
    assert "Hand" not in cy.output

    table.move(2, tables.play("9D"))
    spectator.expect("Cy takes over from Bot 3")
    cy.expect("Hand +5♣ 6♦ 7♦")
    table.move(2, tables.play("AH"))
    cy.expect(r"Cy passes\. \(made by the server\)")
    assert not re.search("Your move|P1 plays 3", cy.output)
