"""An operator's own presets."""

from contextlib import closing

import pytest

from president_cli.presets_file import read_presets
from president_engine import PRESETS, Revolution, card
from tests.cli.test_simulate import data
from tests.service.process.test_startup import one_line_from
from tests.support.api import Rest, refusal
from tests.support.tables import Table, people

CLUB = """\
[club]
base = "dutch"
title = "Club rules"
description = "As on Fridays."

[club.rules]
revolution = "DEAL"
lead-card = "q♥"
runs = true

["Club duel"]
base = "club"
rules = { hand_size = 17 }
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "presets.toml"
    path.write_text(CLUB)
    return path


@pytest.mark.parametrize("saved", [CLUB.encode(), CLUB.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_preset_builds_on_an_earlier_one(file, saved):
    file.write_bytes(saved)
    *built_in, club, duel = read_presets(file)
    assert tuple(built_in) == PRESETS
    assert (club.title, club.min_players, club.max_players) == ("Club rules", 3, 6)
    assert (duel.name, duel.min_players, duel.max_players) == ("club_duel", 2, 3)
    assert (duel.rules.revolution, duel.rules.lead_card, duel.rules.pass_locks) == (Revolution.DEAL, card("QH"), True)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"dutch"', '"poker"', 2, "'poker' is not a preset"),
        ('"Club rules"', "3", 3, "title takes text"),
        ("description", "runs", 4, "options go under rules"),
        ('"DEAL"', '"ALWAYS"', 7, "revolution takes off or trick or deal"),
        ("lead-card", "leed-card", 8, "did you mean lead_card?"),
        ("runs = true", "jokers = 9", 9, "jokers must be 0 to 2"),
        ("runs = true", "runs = true\ndecks = 2", 10, "runs does not go with decks 2"),
        ("runs = true", 'completion = "in_turn"', 9, "needs four_on_table_clears"),
        ("= 17", "= 40", 13, "hand_size 40 is too large"),
        ('"Club duel"', "Daifugo", 11, "there is a preset of this name already"),
        ('"Club duel"', '"a/b"', 11, "a name is 1 to 40 letters"),
        ("runs = true", "runs = yes", 9, "is not TOML"),
    ],
)
def test_a_fault_is_named_with_its_line(file, old, new, line, cause):
    file.write_text(CLUB.replace(old, new))
    with pytest.raises(ValueError, match=rf"line {line}\b") as raised:
        read_presets(file)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"#" * 40_000, "larger than 32 KiB"), (b"\xff", "not UTF-8"), (b"a=" + b"[" * 9000, "nested")],
)
def test_a_file_that_cannot_be_presets_is_refused(file, content, cause):
    file.write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        read_presets(file)


def test_a_bad_file_stops_start_up(file, tmp_path):
    file.write_text(CLUB.replace("runs", "ruins"))
    assert "line 9" in one_line_from(tmp_path, "--presets", file)
    assert "cannot read" in one_line_from(tmp_path, "--presets", tmp_path / "missing.toml")


def test_simulate_plays_them(file):
    assert data(f"heuristic random --presets {file} --preset club-duel")["rules"]["hand_size"] == 17


def test_a_server_offers_them_and_a_game_outlives_its_preset(file, start_server, shared_redis):
    redis = shared_redis()
    with_file, without = (start_server(*redis, *more) for more in (["--presets", file], []))
    with closing(Rest(with_file)) as rest, closing(Rest(without)) as later:
        assert [each.name for each in rest.call("ListPresets").presets[-2:]] == ["club", "club_duel"]
        assert refusal(Table, later, preset="club", players=people(3)).reason == "UNKNOWN_PRESET"
        table = Table(rest, preset="Club duel", players=[*people(1), {}], deal_count=1).via(later)
        table.join()
        ended = table.finish()
        assert (ended.preset, ended.rules.hand_size, len(ended.results)) == ("club_duel", 17, 1)
        assert table.call("Rematch", 1).game.rules == ended.rules
        assert {entry.preset for entry in later.call("ReadFeed").entries} == {"club_duel"}


def test_a_preset_may_drop_the_hand_size_of_a_base_for_two(tmp_path):
    file = tmp_path / "presets.toml"
    file.write_text('[duel]\nrules.hand_size = 17\n[full]\nbase = "duel"\nrules.hand_size = 0\n')
    assert [each.min_players for each in read_presets(str(file))[-2:]] == [2, 3]
