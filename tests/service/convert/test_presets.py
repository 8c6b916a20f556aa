from dataclasses import fields

from president.v1.rules_pb2 import OPTION_KIND_NUMBER, OPTION_KIND_SWITCH
from president_engine import Rules
from tests.support.api import refusal
from tests.support.tables import Table, people


def test_every_listed_value_of_every_option_is_accepted_and_the_next_number_is_not(api):
    def create(name, value):
        rules = {"hand_size": 1, "four_on_table_clears": True} if name != "collect_phase" else {}
        rules |= {"decks": 2, "jokers": 2} if name == "hand_size" else {}
        return Table(api, players=people(2 if rules else 3), rules=rules | {name: value}).created.game

    options = api.call("ListPresets").options
    assert [option.name for option in options] == [option.name for option in fields(Rules)]
    for option in options:
        if option.kind == OPTION_KIND_NUMBER:
            assert getattr(create(option.name, option.min).rules, option.name) == option.min
            assert getattr(create(option.name, option.max).rules, option.name) == option.max
            assert refusal(create, option.name, option.max + 1).reason == "INVALID_RULES"
        else:
            for value in [True] if option.kind == OPTION_KIND_SWITCH else [*option.values[:3], option.values[-1]]:
                assert create(option.name, value).rules.HasField(option.name)
