"""`president admin`, against a real server with scoped keys."""

import json
import signal
import time
from contextlib import closing
from datetime import timedelta

import pytest
from click.testing import CliRunner

from president.v1.game_pb2 import END_REASON_HOST, GAME_STATUS_PLAYING, Game
from president.v1.platform_service_pb2 import FeedEntry
from president_cli.admin import tables
from president_cli.commands.admin import admin as admin_command
from president_cli.commands.replay import replay
from tests.cli.terminal import Terminal
from tests.support.api import Rest, error_of
from tests.support.identity import KEY
from tests.support.ports import free_port
from tests.support.ranked import entries, match, person
from tests.support.tables import BOT, OPEN, Table, request_id

SCOPES = ("feed", "read", "create", "manage", "cards", "erase")
HOSTILE = "\x1b]0;x\x07\x9b2J\u202e\n"


def key_without(scope):
    return f"a-key-that-lacks-{scope}"


@pytest.fixture(scope="module")
def keyed(serving, tmp_path_factory):
    keys = tmp_path_factory.mktemp("keys") / "keys.toml"
    keys.write_text(
        "".join(
            f'[no-{scope}]\nsecret = "{key_without(scope)}"\nscopes = {[each for each in SCOPES if each != scope]}\n'
            for scope in SCOPES
        )
    )
    with serving("--api-key", KEY, "--keys", keys) as started:
        yield started


@pytest.fixture(scope="module")
def platform(keyed):
    with closing(Rest(keyed)) as client:
        yield client


@pytest.fixture
def admin(keyed):
    def run(*arguments, status=0, typed=None, **env):
        env = {"PRESIDENT_API_KEY": KEY, "PRESIDENT_API_KEY_FILE": None} | env
        arguments = ["--grpc", keyed.grpc_address, *arguments]
        result = CliRunner().invoke(admin_command, arguments, env=env, input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


def listed(admin, *arguments):
    return [game["gameId"] for game in json.loads(admin("list", "--json", *arguments).stdout)["games"]]


def test_games_are_listed_by_each_filter(admin, platform):
    labels = {"run": request_id()}
    label = ("--label", f"run={labels['run']}")
    old, waiting = match(platform, labels=labels), match(platform, labels=labels, hold=True)
    assert listed(admin, *label) == [waiting.id, old.id]
    assert listed(admin, *label, "--status", "Playing") == listed(admin, "--player", f" {old.ids[2]}\n") == [old.id]
    assert admin("list", *label, "--idle-for", "10m").stdout == "No games match.\n"
    time.sleep(0.1)
    assert listed(admin, *label, "--idle-for", "50ms") == [waiting.id, old.id]

    short = admin("list", *label, "--limit", "1")
    heading, row = short.stdout.splitlines()
    assert heading.split() == ["GAME", "STATUS", "DEAL", "IDLE", "TYPE", "PLAYERS"]
    assert row.split()[:3] == [waiting.id, "waiting", "0/1"]
    assert row[heading.index("PLAYERS") :] == "Ada, Bo, Cy"
    assert "raise --limit" in short.stderr


def test_a_list_goes_on_past_the_first_page(admin, platform):
    labels = {"run": request_id()}
    made = {Table(platform, key=KEY, players=[OPEN] * 3, labels=labels).id for _ in range(201)}
    assert set(listed(admin, "--label", f"run={labels['run']}", "--limit", "500")) == made


def test_a_game_shows_what_it_waits_for_and_who_is_connected(admin, platform):
    table = match(platform, labels={"cup": "final"})
    with table.watch(2, include_signals=True) as stream:
        next(message for message in stream if 2 in message.presence.connected)
        shown = [" ".join(line.split()) for line in admin("show", table.id.lower()).stdout.splitlines()]
        assert json.loads(admin("show", table.id, "--json").stdout)["presence"] == {"connected": [2]}
    assert {"Status playing", "Labels cup=final", "Waits for seat 1 to move, with no clock"} <= set(shown)
    assert shown[-3:-1] == [f"1 Ada {table.ids[1]} 3 0 not connected", f"2 Bo {table.ids[2]} 3 0 connected"]


def test_a_game_is_paused_resumed_ended_with_a_note_and_exported(admin, platform):
    table = match(platform)
    assert admin("pause", table.id).stdout == f"Game {table.id} is paused.\n"
    assert table.view(KEY).paused
    assert "the pause to be lifted" in admin("show", table.id).stdout
    assert not json.loads(admin("resume", table.id, "--json").stdout)["game"]["paused"]
    assert "Game " in admin("end", table.id, "--note", "ticket 7", typed="y\n").stdout
    assert (entries(table)[-1].end_reason, entries(table)[-1].note) == (END_REASON_HOST, "ticket 7")
    assert "aborted (host)" in admin("show", table.id).stdout
    replayed = CliRunner().invoke(replay, ["-"], input=admin("export", table.id, "--unfinished").stdout)
    assert "Ada holds 3C 7H 9D" in replayed.stdout


@pytest.mark.parametrize("typed", ["n\n", "\n", ""], ids=["no", "enter", "no input"])
def test_nothing_is_ended_or_erased_without_a_yes(admin, platform, typed):
    table = match(platform)
    for command in ["end", table.id], ["remove", table.id, "1"], ["ban", table.ids[1]], ["forget", table.ids[1]]:
        refused = admin(*command, "--json", typed=typed, status=1)
        assert "nothing was changed: answer y, or give --yes" in refused.stderr
    game = table.view(KEY)
    assert (game.status, game.players[0].name) == (GAME_STATUS_PLAYING, "Ada")


def test_only_a_person_is_removed(admin, platform):
    table = Table(platform, key=KEY, players=[person("Ada"), person("Bo"), BOT, OPEN])
    assert "Remove Bo from game" in admin("remove", table.id, "2", typed="yes\n").stderr
    assert table.view(KEY).players[1].bot
    for seat in "2345":
        assert f"no person has seat {seat}" in admin("remove", table.id, seat, "--yes", status=1).stderr


def test_a_seat_that_changes_hands_during_the_question_is_left_alone(admin, platform, monkeypatch):
    table = Table(platform, key=KEY, players=[person("Ada"), person("Bo"), OPEN])
    monkeypatch.setattr("click.confirm", lambda *_, **__: [table.call("LeaveGame", 2), table.join("Eve")])
    assert "SEAT_TAKEN" in admin("remove", table.id, "2", status=1).stderr
    assert table.view(KEY).players[1].name == "Eve"


def test_a_person_is_banned_and_unbanned(admin, platform):
    table = match(platform)
    again = {"key": KEY, "players": [{"name": "Ada", "external_id": table.ids[1]}, BOT, OPEN]}
    assert admin("ban", table.ids[1], "--for", "7d", "--yes").stdout.endswith("is banned for 7 d.\n")
    assert table.view(KEY).players[0].bot
    assert error_of(Table, platform, **again).reason == "BANNED"
    admin("unban", table.ids[1])
    assert Table(platform, **again).created.game.players[0].name == "Ada"
    assert "above 0" in admin("ban", table.ids[1], "--for", "0", "--yes", status=2).stderr


def test_a_person_is_forgotten(admin, platform):
    table = match(platform)
    assert admin("forget", table.ids[1], "--yes", "--json").stdout == "{}\n"
    assert table.ids[1] not in admin("show", table.id).stdout + admin("feed").stdout
    assert table.ids[2] in admin("show", table.id).stdout


def test_the_feed_goes_on_from_its_cursor_and_has_notices(admin, platform):
    cursor = admin("feed").stderr.split()[-1]
    table = match(platform, forfeit_after=3)
    table.call("ReportPlayer", 1, player=2, reason="REPORT_REASON_STALLING")
    table.call("LeaveGame", 2)
    table.call("EndGame", KEY, note="ticket 7")
    lines = [" ".join(line.split()[2:]) for line in admin("feed", cursor).stdout.splitlines()]
    assert lines[:4] == [
        "game created",
        "game started",
        f"player reported seat 2 {table.ids[2]}; stalling, by {table.ids[1]}",
        f"seat changed seat 2 {table.ids[2]}; left",
    ]
    assert lines[4].endswith(f"3. {table.ids[2]} (forfeited); note: ticket 7")
    as_json = [json.loads(line) for line in admin("feed", cursor, "--json").stdout.splitlines()]
    assert [entry["gameId"] for entry in as_json] == [table.id] * 5


def test_the_feed_is_followed_until_an_interrupt(admin, keyed, platform, tmp_path):
    arguments = ["feed", "--follow", admin("feed").stderr.split()[-1], "--grpc", keyed.grpc_address]
    with closing(Terminal(arguments, tmp_path, {"PRESIDENT_API_KEY": KEY}, command="admin")) as terminal:
        for _ in range(2):
            terminal.expect(f"{match(platform).id} +game started")
        terminal.process.send_signal(signal.SIGINT)
        terminal.expect("To go on from here: --cursor=")
        assert terminal.exit_code() == 0


@pytest.mark.parametrize(
    ("scope", "commands"),
    [
        ("read", ["list", "show GAME", "export GAME", "remove GAME 1 -y"]),
        ("manage", ["pause GAME", "resume GAME", "end GAME -y", "remove GAME 1 -y", "ban ada -y", "unban ada"]),
        ("erase", ["forget ada -y"]),
        ("feed", ["feed"]),
    ],
)
def test_a_missing_scope_is_named(admin, platform, scope, commands):
    table = match(platform)
    for command in commands:
        refused = admin(*command.replace("GAME", table.id).split(), status=1, PRESIDENT_API_KEY=key_without(scope))
        assert f"needs the scope `{scope}`" in refused.stderr


def test_the_key_comes_from_a_flag_a_variable_or_a_file(admin, tmp_path):
    (tmp_path / "key").write_text(f"\ufeff{KEY}\r\n")
    admin("list", PRESIDENT_API_KEY=None, PRESIDENT_API_KEY_FILE=str(tmp_path / "key"))
    admin("--api-key", KEY, "list", PRESIDENT_API_KEY="a-key-that-is-wrong")
    assert "give --api-key" in admin("list", status=1, PRESIDENT_API_KEY=None).stderr
    wrong = admin("list", status=1, PRESIDENT_API_KEY="a-key-that-is-wrong").stderr
    assert ("BAD_CREDENTIAL" in wrong, "a-key-that-is-wrong" in wrong) == (True, False)


def test_a_wrong_game_or_address_is_named(admin):
    assert "GAME_NOT_FOUND" in admin("show", "0123456789AB", status=1).stderr
    nowhere = CliRunner().invoke(admin_command, ["list", "--grpc", f"127.0.0.1:{free_port()}"])
    assert (nowhere.exit_code, "no game server answers" in nowhere.stderr) == (1, True)


def test_users_text_cannot_control_the_terminal(admin, platform):
    table = match(platform, labels={"cup": HOSTILE})
    game = Game(players=[{"name": HOSTILE, "external_id": HOSTILE, "newcomer": {"name": HOSTILE}}])
    now = game.update_time.ToDatetime().astimezone() + timedelta(1)
    for lines in (
        admin("show", table.id).stdout.split("\n"),
        admin("show", table.id, "--json").stdout.split("\n"),
        admin("unban", f"a{HOSTILE}b", "--json").output.split("\n")
        + admin("end", HOSTILE, status=1).stderr.split("\n"),
        [*tables.game_list([game], now)],
        [*tables.game_details(game, None, now)],
        [tables.feed_line(FeedEntry(note=HOSTILE, external_id=HOSTILE, kind=99))],
    ):
        assert "]0;x" in "".join(lines)
        assert all(line.isprintable() for line in lines)
