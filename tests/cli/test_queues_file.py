"""An operator's queues, as people write and save them."""

from functools import partial
from types import SimpleNamespace

import pytest

from president.v1.game_pb2 import BOT_LEVEL_RANDOM, REMATCH_OFF
from president.v1.rules_pb2 import REVOLUTION_DEAL
from president_cli.queues_file import read_queues
from president_engine import PRESETS
from president_service.handlers.matches import problem_with_queue
from tests.service.process.test_startup import one_line_from

QUEUES = """\
[ranked]
title = "Ranked ♠"
players = 4
max_party = 1
game = { preset = "president", turn_timeout = "20s", allow_hints = false, forfeit_after = 3 }

["Club night"]
max_avoid = 0

["Club night".game]
players = [{}, {}, { bot = "random" }]
fill_with = "BOT_LEVEL_RANDOM"
rematch = "off"
start_after = "90s"
labels = { Season = "Spring" }
rules.revolution = "deal"
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "queues.toml").write_bytes(text.encode(encoding))
        return read_queues(path, partial(problem_with_queue, SimpleNamespace(presets=PRESETS, feed_turns=False)))

    return read


def test_each_table_is_a_queue(read):
    ranked, club = read(QUEUES)
    assert (ranked.name, ranked.title, ranked.players, ranked.max_party) == ("ranked", "Ranked ♠", 4, 1)
    assert (ranked.game.turn_timeout.seconds, ranked.game.HasField("allow_hints")) == (20, True)
    assert (club.name, club.title, club.HasField("max_avoid")) == ("club_night", "Club night", True)
    game = club.game
    assert (game.players[2].bot, game.fill_with, game.rematch) == (BOT_LEVEL_RANDOM, BOT_LEVEL_RANDOM, REMATCH_OFF)
    assert (game.start_after.seconds, game.labels, game.rules.revolution) == (90, {"Season": "Spring"}, REVOLUTION_DEAL)


def test_a_byte_order_mark_and_crlf_change_nothing(read):
    assert read(QUEUES.replace("\n", "\r\n"), "utf-8-sig") == read(QUEUES)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(('"off"', typed) for typed in ('"OFF"', '"Off"', '"rematch_off"', '"REMATCH_OFF"')),
        ('"random"', '"Bot_Level_Random"'),
        ('"deal"', '"Deal"'),
        *(('"90s"', typed) for typed in ('"1.5m"', '"90 s"', '"90"', "90")),
        ("start_after", "startAfter"),
        ("start_after", "start-after"),
        ("max_party", "maxParty"),
        ("max_party", "max-party"),
    ],
)
def test_another_spelling_means_the_same(read, old, new):
    assert read(QUEUES.replace(old, new)) == read(QUEUES)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("[ranked]", "ranked = 1\n[more]", 1, "square brackets"),
        ("[ranked]", '["a/b"]', 1, "a name is 1 to 40 letters"),
        ("[ranked]", "[club_night]", 7, "a queue of this name already"),
        ('"Ranked ♠"', "3", 2, "title"),
        ("players = 4", "players = 1", 3, "not 1"),
        ("players = 4", "players = 0", 3, "players"),
        ("players = 4", "players = 4000000000", 3, "players"),
        ("players = 4", 'turn_timeout = "5s"', 3, "settings go under game"),
        ("players = 4", "players = four", 3, "is not TOML"),
        ("max_party = 1", "max_party = 5", 4, "max_party must be from 1 to 4"),
        ("max_party = 1", "max_party = 0", 4, "max_party"),
        ('"president"', '"poker"', 5, "poker"),
        ('"20s"', '"soon"', 5, "not a duration"),
        ("max_avoid = 0", "max_avoid = 201", 8, "max_avoid must be from 0 to 200"),
        ("max_avoid = 0", "players = 5", 8, "players must be the number of seats"),
        ('{ bot = "random" }', '{ name = "Ada" }', 11, "must be open seats and bots"),
        ('"random"', '"clever"', 11, "BOT_LEVEL_SEARCH"),
        ("fill_with", "fil_with", 12, "fil_with"),
        ('"off"', '"never"', 13, "REMATCH_BY_CONSENT"),
        ('rematch = "off"', "listed = true", 13, "cannot be set in a quick match"),
        ('"90s"', '"2d"', 14, "start_after"),
        ('"90s"', "00:01:30", 14, "start_after"),
        ('rematch = "off"', "start-after = 5", 13, "start_after is set twice"),
        ('"Spring"', "1", 15, "labels"),
        ('revolution = "deal"', "jokers = 9", 16, "jokers must be 0 to 2"),
    ],
)
def test_a_fault_is_named_with_its_line(read, old, new, line, cause):
    with pytest.raises(ValueError, match=rf"line {line}\b") as raised:
        read(QUEUES.replace(old, new).replace("\n", "\r\n"), "utf-8-sig")
    assert cause in str(raised.value)


def test_a_bad_file_stops_start_up(tmp_path):
    (path := tmp_path / "queues.toml").write_text("[ranked]\n\nmax_party = 9\n")
    assert "line 3, in 'ranked': max_party" in one_line_from(tmp_path, "--queues", path)
    assert "cannot read" in one_line_from(tmp_path, "--queues", tmp_path / "missing.toml")
