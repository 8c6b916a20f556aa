"""`president play`, against a real server."""

import os
import signal
import stat
from pathlib import Path

import httpx
import pytest

from president_service.schema.store_pb2 import Snapshot
from president_service.store.keys import Keys
from tests.support import tables
from tests.support.api import Rest
from tests.support.certificates import self_signed
from tests.support.ports import free_port
from tests.support.tables import PASS, Table

QUICK = ("--bot-delay", "0", "--deals", "1")


def scripted(server, *hands, names=("Ada", "Bob", "Cy"), **fields):
    """Ada leads, unless someone else holds the lead card."""
    return Table(Rest(server), *hands, players=[{"name": name} for name in names], **fields)


def as_ada(game):
    return game.id, "--token", game.tokens[1]


@pytest.mark.parametrize("preset", ["Presidentin koira", "daifugo"])
def test_a_whole_game_is_played_by_following_the_hints(play, turned_away, preset):
    ada = play("--name", "Ada", "--preset", preset, "--bot-delay", "0", "--deals", "2")
    while ada.expect("Your move> |Game over")[0] != "Game over":
        ada.type("hint", "ok")
        ada.expect(r"Hint: .*\nYour move> ")
    ada.keyboard.close()
    assert ada.exit_code() == 0
    assert "Deal 2 is over" in ada.output
    assert "Refused" not in ada.output
    assert "there is no unfinished game" in turned_away("--resume")


def test_the_options_make_the_game(play, server):
    rules = ("--rule", "revolution=trick", "--rule", "lead-card=q♥", "--rule", "runs")
    ada = play("--preset", "dutch", *rules, "--open-seats", "1", "--bots", "3", "--bot-level", "Random", "--deals", "5")
    game_id = ada.expect(r"Game (\w+)\.")[1]
    game = httpx.get(f"{server.http_url}/v1/games/{game_id}").json()["game"]
    assert [player["kind"].split("_")[-1] for player in game["players"]] == ["PERSON", "OPEN", "BOT", "BOT", "BOT"]
    assert (game["preset"], game["dealCount"], game["players"][4]["bot"]) == ("dutch", 5, "BOT_LEVEL_RANDOM")
    wanted = {"revolution": "REVOLUTION_TRICK", "leadCard": "QH", "runs": True, "passLocks": True}
    assert wanted.items() <= game["rules"].items()

    ada.type("start")
    ada.expect("Deal 1 of 5")


def test_a_friend_joins_by_the_invitation_and_latecomers_are_told_why_not(play, turned_away, server):
    ada = play("--name", "Ada", "--open-seats", "1", *QUICK)
    game_id, invite_code = ada.expect(r"(?s)Game (\w+)\..*Others join with: president play (\w+) --grpc").groups()

    dead_invite = turned_away(game_id, "0" * len(invite_code), "--name", "Eve")
    assert "cannot join: the invite code is wrong, or has been renewed: ask the host for it" in dead_invite

    bob = play(f"{server.http_url}/#game={game_id.lower()}&invite={invite_code}.", "--name", "Bob")
    ada.expect("Bob joins")
    bob.expect(r"Bob \(you\)")

    too_late = turned_away(game_id, invite_code, "--name", "Cy")
    assert f"the game is full. To watch it: president play {game_id}" in too_late

    for terminal in ada, bob:
        terminal.type("auto")
    assert (ada.exit_code(), bob.exit_code()) == (0, 0)


def test_a_refused_move_names_the_rule_and_asks_again(play, server):
    game = scripted(server, "7H 7S KH KS", "3C 9D 9H", "4C 5C")
    game.move(2, tables.play("9D 9H"))
    game.move(3, PASS)
    ada = play(*as_ada(game))
    ada.type("7 7", "pas", "kk")
    ada.expect("Refused: a pair of 7s does not beat a pair of 9s")
    ada.expect(r"Did you mean pass\?")
    ada.expect("Ada plays K♥ K♠")


def test_a_joker_that_could_be_two_things_is_asked_about(play, server):
    game = scripted(server, "5H 6H JK KC", "9D", "10C", preset="daifugo")
    ada = play(*as_ada(game))
    ada.type("5h 6h joker")
    ada.expect(r"What does the joker stand for\?\n +1\) 4♥ +2\) 7♥")
    ada.type("3", "1")
    ada.expect("Type a number from 1 to 2")
    ada.expect("Ada plays 5♥ 6♥ JK, with the joker as 4♥")
    assert game.view().table[0].joker_as == ["4H"]


def test_names_stay_plain_text_beside_coloured_cards(play, start_server, redis_server):
    server, store = start_server("--redis-url", redis_server.url), redis_server.client()
    game = scripted(server, "7H 8S", "9D", "10C", names=("Ada", "[red]Bob[/red] :smile:", "Cy"))
    # The server drops controls from a new name, but an earlier release stored them.
    key = Keys("president").game(game.id)
    snapshot = Snapshot.FromString(store.hget(key, "snapshot"))
    snapshot.occupants[2].name = "\x1b]0;Cy\x07\x9b2J\u202e"
    store.hset(key, "snapshot", snapshot.SerializeToString())
    ada = play(*as_ada(game), at=server.grpc_address, env={"TTY_COMPATIBLE": "1", "TERM": "xterm", "NO_COLOR": ""})
    ada.type("quit")
    assert ada.exit_code() == 0
    assert "[red]Bob[/red] :smile:" in ada.output
    assert r"\x1b]0;Cy\x07\x9b2J\u202e" in ada.output
    assert not {"\x07", "\x9b", "\u202e"} & set(ada.output)
    assert "\x1b[31;107m7♥" in ada.output


def test_a_seat_is_kept_for_its_owner_alone_until_it_is_given_up(play, turned_away, tmp_path):
    first = play("--name", "Ada", *QUICK)
    hand = first.expect(r"Hand +(.*\S)")[1]
    first.expect("Your move> ")
    first.process.send_signal(signal.SIGINT)
    first.expect("To go back to it: president play --resume")
    assert first.exit_code() == 0
    assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*.json")] == [0o600]
    assert stat.S_IMODE(next(tmp_path.rglob("guests")).stat().st_mode) == 0o700

    second = play("--resume", at=None)
    second.expect("Going back to your seat as Ada")
    assert second.expect(r"Hand +(.*\S)")[1] == hand
    second.type("leave")
    second.keyboard.close()
    second.expect("You have left the game")
    assert second.exit_code() == 0
    assert "there is no unfinished game" in turned_away("--resume")


@pytest.mark.parametrize("piped", [False, True], ids=["terminal", "pipe"])
def test_leaving_asks_first(play, server, piped):
    game = scripted(server, "7H 8S", "9D", "10C")
    ada = play(*as_ada(game), piped=piped)
    ada.expect("Your move> ")
    ada.type("leave", "n")
    ada.expect(r"(?s)Give up your seat\? \(y/n\)> .*Your move> ")
    assert game.view().players[0].name == "Ada"
    ada.type("leave", "Yes")
    ada.expect("You have left the game")
    assert ada.exit_code() == 0
    assert game.view().players[0].bot


def test_a_person_who_does_not_say_yes_to_leaving_keeps_the_seat(play, server):
    game = scripted(server, "7H 8S", "9D", "10C")
    ada = play(*as_ada(game), piped=False)
    ada.expect("Your move> ")
    ada.type("leave", "7h")
    ada.expect("Type y or n")
    ada.keyboard.write(b"\x04")
    ada.expect("Your seat is kept")
    assert ada.exit_code() == 0
    assert game.view(1).you.hand == ["7H", "8S"]


def test_a_game_that_cannot_be_entered_gets_one_answer(play, server):
    private = scripted(server, "7H 8S", "9D", "10C", allow_spectators=False)
    for arguments in ["NOPE"], ["NOSUCHGAME12"], [private.id], [private.id, "--token", "player_x"]:
        terminal = play(*arguments)
        assert terminal.exit_code() == 1
        (answer,) = terminal.output.splitlines()
        assert answer.startswith("Error: ")


@pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="only Linux can aim a signal at another's thread")
def test_an_interrupt_is_obeyed_whichever_thread_receives_it(play):
    terminal = play(*QUICK)
    terminal.expect("Your move> ")
    pid = terminal.process.pid
    threads = {int(task.name) for task in Path(f"/proc/{pid}/task").iterdir()}
    os.kill(min(threads - {pid}), signal.SIGINT)
    terminal.expect("To go back to it")
    assert terminal.exit_code() == 0


def test_a_player_whom_the_host_removes_is_told_so(play, server):
    game = scripted(server, "7H 8S", "9D", "10C")
    ada = play(*as_ada(game))
    ada.expect("Your move> ")
    game.call("SeatBot", game.host, player=1)
    ada.expect("that seat is no longer yours")
    assert ada.exit_code() == 1


def test_a_spectator_sees_the_play_and_no_hand(play, server):
    game = scripted(server, "7H", "9D", "10C JC")
    spectator = play(game.id)
    spectator.expect("Table")
    game.move(1, tables.play("7H"))
    game.move(2, tables.play("9D"))
    spectator.expect(r"(?s)Ada plays 7♥.*Game over.*Ada +2 points")
    assert spectator.exit_code() == 0
    assert "♣" not in spectator.output


def test_a_killed_server_loses_no_move_and_repeats_none(play, start_server, redis_server):
    doomed = start_server("--redis-url", redis_server.url)
    game = scripted(doomed, "7H KS", "9D 4D", "10C 4C")
    ada = play(*as_ada(game), at=doomed.grpc_address)
    ada.expect("Your move> ")
    doomed.kill()
    ada.expect("The connection is lost")
    ada.type("7h")
    ada.expect("The server does not answer")
    doomed.start()
    ada.expect("(?s)Connected again.*Ada plays 7♥")
    game.move(2, tables.play("9D"))
    ada.expect("Bob plays 9♦")
    assert ada.output.count("Ada plays") == 1


def test_play_goes_on_from_an_earlier_turn_when_the_store_loses_moves(play, start_server, redis_server):
    forgetful = start_server("--redis-url", redis_server.url, "--heartbeat", "200ms")
    game = scripted(forgetful, "7H KS", "9D 4D", "10C 4C")
    ada = play(*as_ada(game), at=forgetful.grpc_address)
    with redis_server.client() as store, store.pipeline() as failover:
        for key in store.scan_iter():
            failover.restore(key, 0, store.dump(key), replace=True)
        ada.type("7h")
        ada.expect("Ada plays 7♥")
        failover.execute()
    ada.expect(r"(?s)The server has lost the latest moves.*Hand +7♥ K♠")
    ada.type("ks")
    ada.expect("Ada plays K♠")


def test_a_server_with_tls_and_a_key_wants_both(play, turned_away, start_server, tmp_path):
    key, (cert, cert_key) = "a-key-that-is-long-enough", self_signed(tmp_path)
    guarded = start_server("--api-key", key, "--tls-cert", cert, "--tls-key", cert_key)
    assert "grpcs://… for TLS" in turned_away(at=guarded.grpc_address)
    assert "give the key with --api-key" in turned_away("--tls-ca", str(cert), at=guarded.grpc_address)
    ada = play("--tls-ca", cert, at=f"grpcs://{guarded.grpc_address}", env={"PRESIDENT_API_KEY": key})
    ada.expect("Deal 1 of 3")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--preset", "poker"], "'poker' is not a preset"),
        (["--rule", "revolutoin=deal"], "did you mean revolution"),
        (["--rule", "jokers=99999999999"], "jokers must be 0 to 2"),
        (["--rule", "runs", "--rule", "decks=2"], "runs does not go with decks 2"),
        (["--bots", "1"], "takes 3 to 14 players, not 2"),
        (["NOSUCHGAME12"], "there is no such game"),
        (["ABCDE-FGH"], "an invite code has 10 characters, and a game's id has 12"),
        (["NOSUCHCODE"], "cannot join: no game has this invite code"),
        (["NOSUCHCODE", "--resume"], "--resume takes a game's id, not an invite code"),
        (["--quick", "SOMEGAME"], "--quick is only for a new game"),
        (["--quick", "--resume"], "--quick is only for a new game"),
        (["--quick", "--open-seats", "0"], "--quick needs a seat for someone else"),
        (["--quick", "--pool", "x" * 129], "cannot find a game: pool"),
        (["--pool", "eu"], "--pool needs --quick"),
        (["--queue", "ranked"], "there is no queue named 'ranked': this server has none"),
        (["--queue", " "], "--queue needs the name of a queue"),
        (["--queue", "ranked", "--deals", "2"], "--deals does not go with --queue"),
        (["--queue", "ranked", "--pool", "eu"], "--pool does not go with --queue"),
        (["--queue", "ranked", "--resume"], "--queue is only for a new game"),
        (["--party", "2"], "--party needs --quick or --queue"),
        (["--quick", "--party", "3"], "may be at most 2"),
        (["--token", "player_x"], "--token needs the GAME that it is for"),
        (["SOMEGAME", "--deals", "2"], "--deals is only for a new game"),
        (["--resume"], "there is no unfinished game"),
    ],
)
def test_a_bad_start_names_its_cause(turned_away, arguments, message):
    assert message in turned_away(*arguments)


def test_an_address_with_no_server_is_reported_without_retrying(turned_away):
    address = f"127.0.0.1:{free_port()}"
    assert f"no game server answers at {address}: start one with" in turned_away(at=address)


def test_a_player_jumps_in_and_then_discards(play, server):
    rules = {"ten_discards": True}
    hands = ("7H 7S 10C 4D 5D", "3C 7C 7D", "4C 9C")
    game = scripted(server, *hands, preset="american", rules=rules, deal_count=2, target_points=2)
    ada = play(*as_ada(game), piped=False)
    ada.expect("playing to 2 points")
    game.move(2, tables.play("7C 7D"))
    ada.expect("Type j to jump in with")
    ada.type("j")
    ada.expect("Your move> ")
    ada.type("10c")
    ada.expect("Discard 1 card")
    ada.type("discard 4d")
    ada.expect("Ada discards")
    assert game.view(1).you.hand == ["5D"]
