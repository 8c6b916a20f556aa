"""`president play` as a guest, who is known again, and the seats that no guest holds."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Barrier

from president_cli.connection import Server, connect
from president_cli.terminal.guests import GuestLocks
from tests.cli.terminal import saved
from tests.support.identity import KEY
from tests.support.tables import OPEN, SHORT_HANDS, Table, people, request_id

GAME = r"Game (\w+)\."
INVITATION = r"(?s)Game (\w+)\..*Others join with: president play (\w+)"


def sat_at(terminal, until="Waiting for players"):
    """Quits once the terminal has shown its game, and gives the game's id."""
    game_id = terminal.expect(f"(?s){GAME}.*{until}")[1]
    terminal.type("quit")
    assert terminal.exit_code() == 0
    return game_id


def test_one_guest_has_every_game_and_the_server_finds_them_again(play, rest, tmp_path):
    first, second = (sat_at(play("--open-seats", "1", "--name", name)) for name in ("Ada", "Bob"))
    (guest,) = saved(tmp_path, "guests")
    assert [game.game_id for game in rest.call("ListMyGames", guest["token"]).games] == [second, first]
    assert saved(tmp_path, "seats") == []

    assert sat_at(play(first.lower(), at=None), r"Waiting for players: Ada.*Others join with") == first
    last = play("--resume", at=None)
    assert last.expect(GAME)[1] == first
    last.type("leave", "y")
    assert last.exit_code() == 0
    assert play("--resume", at=None).expect(GAME)[1] == second


def test_each_server_has_its_own_guest(play, turned_away, server, platform_server, tmp_path):
    here = sat_at(play("--open-seats", "1"))
    assert "there is no unfinished game" in turned_away("--resume", at=platform_server.grpc_address)
    there = sat_at(play("--open-seats", "1", at=platform_server.grpc_address))
    assert len({guest["token"] for guest in saved(tmp_path, "guests")}) == 2
    assert sat_at(play("--resume", at=None)) == there
    assert sat_at(play("--resume", at=server.grpc_address.replace("127.0.0.1", "localhost"))) == here


def test_two_terminals_with_one_name_play_each_other_and_each_finds_its_seat_again(play, tmp_path):
    options = ("--quick", "--pool", request_id(), "--open-seats", "1", "--bots", "1", "--turn-timeout", "1h")
    seats = []
    for arguments in options, ["--resume"]:
        pair = [play(*arguments, piped=False) for _ in range(2)]
        seats.append({each.expect(r"(?s)Game (\w+)\..*?Hand +([^\n]*\S)").group(1, 2) for each in pair})
        for terminal in pair:
            terminal.close()
    assert len({game_id for game_id, _ in seats[0]}) == 1
    assert len(seats[0]) == 2
    assert seats[1] == seats[0]
    assert len(saved(tmp_path, "guests")) == 2


def test_an_invite_code_gives_a_second_terminal_or_another_name_a_seat_of_its_own(play):
    first = play("--name", "Ada", "--open-seats", "3")
    code = first.expect(INVITATION)[2]
    second = play(code, "--name", "Ada")
    second.expect(r"Waiting for players: Ada, Ada, \(open\)")
    first.close()
    second.close()
    play(code, "--name", "ada").expect(r"(?s)Going back to your seat as Ada.*Ada, Ada, \(open\)")
    play(code, "--name", "Bob").expect("Waiting for players: Ada, Ada, Bob")


def test_terminals_that_start_at_once_never_share_or_lose_a_guest(server, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    at, together = Server(server.grpc_address), Barrier(8)

    def take(locks):
        together.wait()
        return locks.take_first_free(client, at, lambda _: False).token

    rounds = []
    with connect(at) as client, ThreadPoolExecutor(8) as threads:
        for _ in range(2):
            with ExitStack() as terminals:
                rounds.append(set(threads.map(take, [terminals.enter_context(GuestLocks()) for _ in range(8)])))
    assert len(rounds[0]) == 8
    assert rounds[0] == rounds[1] == {guest["token"] for guest in saved(tmp_path, "guests")}


def test_a_damaged_file_is_replaced_and_a_damaged_token_is_named(play, turned_away, tmp_path):
    sat_at(play("--open-seats", "1"))
    (file,), (guest,) = tmp_path.rglob("*.json"), saved(tmp_path, "guests")
    file.write_text(json.dumps(guest | {"token": guest["token"][:-1]}))
    assert f"the guest token is damaged: send it exactly as CreateGuest gave it. Delete {file}" in turned_away()
    file.write_text('{"server": ')
    game_id = sat_at(play("--open-seats", "1"))
    assert sat_at(play("--resume")) == game_id


def test_with_nowhere_to_write_the_way_back_is_a_token(play, tmp_path):
    for folder in "data", "state":
        (tmp_path / folder).write_text("not a folder")
    ada = play("--name", "Ada", "--open-seats", "1")
    ada.type("quit")
    way_back = ada.expect("To go back to it: president play (.*)\n")[1].split()
    play(*way_back, at=None).expect("Waiting for players: Ada")


def test_a_server_that_is_gone_hides_no_game_on_another(play, turned_away, tmp_path):
    game_id = sat_at(play("--open-seats", "1"))
    (file,), (guest,) = tmp_path.rglob("*.json"), saved(tmp_path, "guests")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        gone = {"server": {"address": f"127.0.0.1:{deaf.getsockname()[1]}"}, "game_id": "0123456789AB"}
        file.with_name("gone.json").write_text(json.dumps(guest | gone))
        assert f"no game server answers at {gone['server']['address']}" in turned_away("--resume", at=None)
        assert sat_at(play(game_id, at=None)) == game_id


def test_a_guest_plays_from_another_device_with_their_token(play, rest, tmp_path):
    token = rest.call("CreateGuest").token
    table = Table(rest, *SHORT_HANDS, key=token, players=[*people(1), OPEN, OPEN])
    play(table.id, "--token", token).expect("(?s)Waiting for players: P1.*Others join with")
    assert saved(tmp_path, "guests") == []


def test_a_seat_that_a_key_made_is_saved_with_its_right_to_start(play, app_server):
    game_id = sat_at(play("--api-key", KEY, "--open-seats", "1", at=app_server.grpc_address))
    again = play("--resume", at=None)
    again.type("start")
    again.expect(rf"(?s)Game {game_id}\..*Deal 1 of 3")


def test_a_seat_that_the_release_saved_opens_with_its_right_to_start(play, rest, server, tmp_path):
    table = Table(rest, players=[*people(1), OPEN, OPEN])
    at = {"address": server.grpc_address, "tls": False, "tls_ca": ""}
    seat = {"server": at, "game_id": table.id, "name": "P1", "token": table.tokens[1], "host_token": table.host}
    (tmp_path / "state/president/seats").mkdir(parents=True)
    (tmp_path / "state/president/seats/0123456789abcdef.json").write_text(json.dumps(seat))
    ada = play(table.id, at=None)
    ada.type("start")
    ada.expect(r"(?s)Going back to your seat as P1.*P1 \(you\)")


def test_the_next_player_becomes_the_host_and_can_start(play):
    ada = play("--name", "Ada", "--open-seats", "2", piped=False)
    bob = play(ada.expect(INVITATION)[2], "--name", "Bob", piped=False)
    bob.expect("Waiting for players: Ada, Bob")
    bob.type("start")
    bob.expect("Only the host can start")
    ada.type("leave", "y")
    bob.expect(r"(?s)Ada leaves\. Bob is the host now\..*Others join with.*type start")
    bob.type("start")
    bob.expect("Deal 1 of 3")


def test_a_guest_who_is_removed_is_told_why_and_cannot_return(play, turned_away, rest):
    table = Table(rest, players=[*people(1), OPEN, OPEN])
    bob = play(table.created.invite_code, "--name", "Bob")
    bob.expect("Waiting for players: P1, Bob")
    new_code = table.call("SeatBot", table.host, player=2).game.invite_code
    bob.expect("that seat is no longer yours: you were removed")
    assert bob.exit_code() == 1
    assert "you were removed from this game" in turned_away(new_code, "--name", "Robert")
