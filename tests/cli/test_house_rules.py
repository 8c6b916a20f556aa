"""What `--rule` sends to a server."""

import pytest
from google.protobuf.json_format import MessageToDict

from president_bridge.rules import rules_to_proto
from president_cli.house_rules import overrides, written_out
from president_engine import PRESETS


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        (["runs"], {"runs": True}),
        (["pass-locks=off", "lead_card=none"], {"passLocks": False, "leadCard": ""}),
        (["revolution=trick", "Revolution=Ｔrick", "jokers=0"], {"revolution": "REVOLUTION_TRICK", "jokers": 0}),
    ],
)
def test_only_the_options_that_are_named_are_sent(typed, sent):
    assert MessageToDict(overrides(typed)) == sent


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.name)
def test_every_option_can_be_sent(preset):
    typed = [f"{name}={value}" for name, value in written_out(preset.rules).items()]
    assert overrides(typed) == rules_to_proto(preset.rules)


def test_with_no_rule_the_preset_is_left_to_the_server():
    assert overrides([]) is None
