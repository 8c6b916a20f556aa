"""`president play --queue`: matches, parties, and stopping a search."""

import signal
from contextlib import closing

import pytest

from tests.cli.terminal import saved
from tests.support.api import Rest

QUEUES = """
[duel]
game = { players = [{}, {}, { bot = "random" }], deal_count = 1, bot_delay = "0s", start_after = "4m" }
[four]
game = { start_after = "4m", turn_timeout = "4m" }
[slow]
game = { start_after = "1h", turn_timeout = "1d" }
"""
GAME = r"Game (\w+)\."


@pytest.fixture(scope="module")
def queues_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("queues") / "queues.toml"
    path.write_text(QUEUES)
    return path


@pytest.fixture
def server(start_server, queues_file):
    """In place of the shared one, so that nobody is left waiting from another test."""
    return start_server("--queues", queues_file, "--no-custom-games")


@pytest.fixture
def rest(server):
    with closing(Rest(server)) as client:
        yield client


def waiting(rest):
    return {queue.name: queue.waiting for queue in rest.call("ListQueues").queues if queue.waiting}


def test_two_meet_in_a_queue_and_one_declines_the_rematch(play, turned_away, rest):
    assert "This server has queues: --queue duel, --queue four, --queue slow" in turned_away("--quick")
    ada, bob = pair = [play("--queue", " Duel", "--name", name, piped=False) for name in ("Ada", "Bob")]
    (game_id,) = {terminal.expect(rf"(?s){GAME}.*Deal 1 of 1")[1] for terminal in pair}
    assert rest.call("GetGame", game_id=game_id).game.queue == "duel"
    for terminal in pair:
        terminal.type("auto")
    for terminal in pair:
        terminal.expect("Play again")
    ada.type("y")
    ada.expect(r"Waiting for players: .*\(reserved\)")
    bob.expect("Another player offers a rematch")
    bob.type("n")
    ada.expect("(?s)sits down.*Deal 1 of 1")
    assert bob.exit_code() == 0


def test_a_party_gathers_by_its_code_before_strangers_are_let_in(play, rest):
    ada = play("--queue", "four", "--party", "2", "--name", "Ada")
    game_id, code = ada.expect(
        rf"(?s){GAME}.*your party of 2 is whole.*Others join with: president play (\w+)"
    ).groups()
    assert rest.call("QuickJoin", name="Eve", queue="four").game.game_id != game_id
    bob = play(code, "--name", "Bob")
    ada.expect(r"(?s)The party is whole.*Waiting for players: Ada, Bob.*The game starts in 4 min")
    bob.expect("to stop looking")
    bob.process.send_signal(signal.SIGINT)
    bob.expect("You have stopped looking")
    ada.expect("Bob leaves")


def test_quitting_stops_a_live_search_but_keeps_a_seat_in_a_slow_one(play, turned_away, rest):
    live = play("--queue", "four", piped=False)
    live.expect("to stop looking")
    assert waiting(rest) == {"four": 1}
    live.type("quit")
    live.expect("You have stopped looking for a game")
    assert (live.exit_code(), waiting(rest)) == (0, {})
    assert "there is no unfinished game" in turned_away("--resume")

    slow = play("--queue", "slow", piped=False)
    slow.expect("Waiting for players")
    slow.type("quit")
    slow.expect("Your seat is kept")
    assert (slow.exit_code(), waiting(rest)) == (0, {"slow": 1})


def test_leaving_a_lobby_too_late_deserts_no_game(play, turned_away, rest, tmp_path):
    ada = play("--queue", "duel", "--name", "Ada", piped=False)
    game_id = ada.expect(rf"(?s){GAME}.*Waiting for players")[1]
    ada.type("leave")
    ada.expect("Give up your seat")
    rest.call("QuickJoin", name="Bob", queue="duel")
    ada.type("y")
    ada.expect(r"(?s)Too late: the game has just started, and you are in it.*Ada \(you\)")
    ada.type("quit")
    assert ada.exit_code() == 0
    assert rest.call("GetGame", saved(tmp_path, "guests")[0]["token"], game_id=game_id).game.you.hand

    assert f"you are in another match. To finish it or leave it: president play {game_id}" in turned_away(
        "--queue", "four"
    )
    assert play("--queue", "duel").expect(GAME)[1] == game_id
