import doctest
import re
from dataclasses import fields
from enum import Enum
from pathlib import Path

import pytest

from president_engine import PRESETS, Rules, card_name

DOCS = Path(__file__).parents[2] / "docs"


def row_of(name):
    (row,) = re.findall(rf"^\| `{name}` \|.*", (DOCS / "rules.md").read_text(encoding="utf-8"), re.MULTILINE)
    return row


def test_the_library_examples_run():
    page = (DOCS / "engine.md").read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, "engine.md", None, 0))
    assert (result.failed, result.attempted) == (0, page.count(">>> "))


@pytest.mark.parametrize("option", fields(Rules), ids=lambda option: option.name)
def test_the_rules_page_explains_each_option_with_all_its_values(option):
    row = row_of(option.name)
    values = type(option.default) if isinstance(option.default, Enum) else ()
    assert [value for value in values if f"`{value.name}`" not in row] == []


def difference(name, value):
    if isinstance(value, bool):
        return f"`{name}`" if value else f"no `{name}`"
    if name == "lead_card":
        return f"`{name}` `{card_name(value)}`"
    return f"`{name}` {value}" if type(value) is int else f"`{name}` `{getattr(value, 'name', value)}`"


@pytest.mark.parametrize("game", PRESETS, ids=lambda each: each.name)
def test_the_rules_page_lists_each_preset_as_it_is(game):
    _, _, players, _, differences, _ = (cell.strip() for cell in row_of(game.name).split("|"))
    values = {option: getattr(game.rules, option.name) for option in fields(Rules)}
    changed = [difference(option.name, value) for option, value in values.items() if value != option.default]
    assert (players, differences) == (f"{game.min_players}–{game.max_players}", ", ".join(changed))
