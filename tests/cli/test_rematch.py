"""What `president play` offers when a game ends."""

import json
import signal
from contextlib import closing

import pytest

from president.v1.game_pb2 import GAME_STATUS_WAITING
from tests.cli.terminal import saved
from tests.support import tables
from tests.support.api import Rest
from tests.support.tables import OPEN, Table, people

QUESTION = r"Play again\? \(y/n\)> "


def finished(rest, **fields):
    table = Table(rest, *tables.SHORT_HANDS, **fields)
    table.finish()
    return table


def saved_games(home):
    return [seat["game_id"] for seat in saved(home, "seats")]


@pytest.mark.parametrize("piped", [False, True], ids=["terminal", "pipe"])
def test_play_goes_on_in_the_rematch_with_its_seat_saved(play, rest, tmp_path, piped):
    table = Table(rest, "7H", "9D", "10C JC")
    ada = play(table.id, "--token", table.tokens[1], piped=piped)
    ada.expect("Your move> ")
    ada.type("7h", *["y"] * piped)
    ada.expect("P1 plays 7♥")
    table.finish()
    ada.expect(f"(?s)Game over.*{QUESTION}")
    if not piped:
        ada.type("y")
    next_id = ada.expect(r"Game (\w+)\.")[1]
    ada.expect(r"P1 \(you\)")
    assert [next_id] == [table.view().next_game_id] == saved_games(tmp_path)
    ada.close()
    play("--resume", at=None).expect(rf"(?s)Game {next_id}\..*P1 \(you\)")


def test_a_rematch_by_consent_waits_in_the_lobby_for_the_others(play, rest):
    table = finished(rest, rematch="REMATCH_BY_CONSENT")
    ada = play(table.id, "--token", table.tokens[1])
    ada.type("y")
    ada.expect(r"Waiting for players: P1, \(reserved\), \(reserved\)\nThe game starts in")
    assert table.call("Rematch", 2).game.status == GAME_STATUS_WAITING
    table.call("Rematch", 3)
    ada.expect(r"(?s)P2 joins.*P3 joins.*Deal 1 of 1.*P1 \(you\)")


def test_a_host_may_start_the_rematch_early_and_a_latecomer_takes_their_seat_from_its_bot(play, rest, tmp_path):
    table = finished(rest, rematch="REMATCH_BY_CONSENT")
    first = play(table.id, "--token", table.tokens[1], piped=False)
    first.expect(QUESTION)
    seat = {"server": {"address": ""}, "game_id": table.id, "token": table.tokens[2], "host_token": table.host}
    folder = next(tmp_path.rglob("seats"))
    (folder / "host.json").write_text(json.dumps(seat))
    host = play("--resume")
    host.type("y", "start")
    host.expect("(?s)Waiting for players.*Deal 1 of 1")
    assert "Others join with" not in host.output

    first.type("y")
    first.expect(r"P1 \(you\).*cards")
    host.expect("P1 takes over from Bot 1")


@pytest.mark.parametrize(
    ("piped", "decline"),
    [
        pytest.param(False, lambda ada: ada.type("n"), id="no"),
        pytest.param(False, lambda ada: ada.keyboard.write(b"\x04"), id="ctrl-d"),
        pytest.param(False, lambda ada: ada.process.send_signal(signal.SIGINT), id="ctrl-c"),
        pytest.param(True, lambda ada: ada.keyboard.close(), id="a pipe ends"),
        pytest.param(True, lambda ada: ada.type("ok"), id="a pipe has moves left over"),
        pytest.param(True, lambda ada: None, id="a pipe stays open"),
    ],
)
def test_without_a_yes_there_is_no_rematch(play, rest, tmp_path, piped, decline):
    table = finished(rest)
    ada = play(table.id, "--token", table.tokens[1], piped=piped)
    if not piped:
        ada.expect(QUESTION)
    decline(ada)
    assert ada.exit_code() == 0
    assert "Play again?" in ada.output
    assert (table.view().next_game_id, saved_games(tmp_path)) == ("", [])
    assert table.call("Rematch", 2).game.players[0].bot


def test_an_offer_and_its_withdrawal_are_told_during_the_question_and_a_no_is_not_waited_for(play, rest):
    table = finished(rest, rematch="REMATCH_BY_CONSENT")
    ada = play(table.id, "--token", table.tokens[1], piped=False)
    ada.expect(QUESTION)
    offer = table.call("Rematch", 2)
    ada.expect(f"Another player offers a rematch.\n{QUESTION}")
    rest.call("LeaveGame", offer.credential.token, game_id=offer.game.game_id)
    ada.expect(f"The offer of a rematch is withdrawn.\n{QUESTION}")
    table.call("Rematch", 2)
    assert table.call("Rematch", 3).game.status == GAME_STATUS_WAITING
    ada.type("n")
    assert ada.exit_code() == 0
    assert table.call("Rematch", 3).game.deal_number == 1


def test_no_rematch_is_offered_that_would_be_refused(play, rest):
    off, unplayed = finished(rest, rematch="REMATCH_OFF"), Table(rest, players=[*people(1), OPEN, OPEN])
    unplayed.call("EndGame", unplayed.host)
    for game_id, token in (off.id, off.tokens[1]), (unplayed.id, unplayed.tokens[1]), (finished(rest).id, ""):
        terminal = play(game_id, "--token", token, piped=False)
        terminal.expect("points")
        assert terminal.exit_code() == 0
        assert "Play again" not in terminal.output


def test_a_user_goes_on_from_a_quick_match_as_the_same_user(play, app_server, provider):
    pool, jwts = tables.request_id(), [provider.token(tables.request_id()) for _ in range(2)]
    options = ("--quick", "--pool", pool, "--open-seats", "1", "--bots", "1", "--deals", "1", "--bot-delay", "0")
    pair = [play(*options, "--token", jwt, at=app_server.grpc_address) for jwt in jwts]
    for terminal in pair:
        terminal.type("auto", "y")
    next_ids = [terminal.expect(r"(?s)Play again.*Game (\w+)\..*Deal 1 of 1")[1] for terminal in pair]
    with closing(Rest(app_server)) as rest:
        for jwt, next_id in zip(jwts, next_ids, strict=True):
            assert rest.call("GetGame", jwt, game_id=next_id).game.you.hand
