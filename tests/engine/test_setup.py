from dataclasses import fields, replace

import pytest

from president_engine import (
    PRESETS,
    Completion,
    FollowCount,
    FollowRank,
    LaterLead,
    RankOrder,
    Refusal,
    Revolution,
    Rules,
    ScriptedDeal,
    Setup,
    card,
    preset,
)
from tests.engine.positions import KOIRA, script


def refusal_of(build, *arguments, **options):
    with pytest.raises(Refusal) as refused:
        build(*arguments, **options)
    return refused.value


@pytest.mark.parametrize(
    ("option", "accepted", "refused"),
    [
        ("decks", (0, 1, 2), (-1, 3)),
        ("jokers", (0, 2), (-1, 3)),
        ("set_limit", (0, 2, 12), (-1, 1, 13)),
        ("exchange_count", (0, 3), (-1, 4)),
        ("vice_exchange_count", (0, 2), (-1, 3)),
        ("title_reset_streak", (0, 2, 100), (-1, 1, 101)),
        ("hand_size", (0, 1, 54), (-1, 55)),
        ("skip_rank", ("", "2", "10", "A"), ("1", "JK", "5C")),
        ("lead_card", (None, 0, 52), (-1, 53)),
    ],
)
def test_an_option_keeps_to_its_range(option, accepted, refused):
    for value in accepted:
        assert getattr(Rules(**{option: value}), option) == value
    for value in refused:
        refusal = refusal_of(Rules, **{option: value})
        assert refusal.reason == "INVALID_RULES"
        assert option in refusal.message


@pytest.mark.parametrize("options", [{"revolution": "DEAL"}, {"runs": "no"}, {"lead_card": "3C"}, {"decks": 1.5}])
def test_an_option_of_the_wrong_type_is_refused(options):
    # When compiled, the engine checks types before the rules get to see them.
    with pytest.raises((Refusal, TypeError)):
        Rules(**options)


@pytest.mark.parametrize("option", ["runs", "suit_lock"])
@pytest.mark.parametrize(
    ("other", "value"), [("follow_count", FollowCount.AT_LEAST), ("follow_count", FollowCount.MORE_WINS), ("decks", 2)]
)
def test_a_ruled_out_combination_names_both_parts(option, other, value):
    refusal = refusal_of(Rules, **{option: True, other: value})
    assert refusal.reason == "INVALID_RULES"
    assert option in refusal.message
    assert other in refusal.message


@pytest.mark.parametrize("option", ["runs", "suit_lock"])
def test_eight_players_must_ask_for_the_one_deck_that_suits_need(option):
    Setup(Rules(**{option: True}), 7, 1)
    Setup(Rules(**{option: True, "decks": 1}), 8, 1)
    refusal = refusal_of(Setup, Rules(**{option: True}), 8, 1)
    assert refusal.reason == "INVALID_RULES"
    assert refusal.message == f"{option} does not go with the two decks that 8 players get: set decks to 1"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hand_size": 5, "collect_phase": True}, "hand_size does not go with collect_phase"),
        ({"completion": Completion.IN_TURN}, "completion IN_TURN needs four_on_table_clears"),
    ],
)
def test_an_option_that_needs_or_excludes_another_names_it(options, message):
    assert refusal_of(Rules, **options).message.startswith(message)


def test_the_deck_must_be_large_enough_for_the_hand_size():
    Setup(Rules(hand_size=13), 4, 1)
    Setup(Rules(hand_size=27, jokers=2), 2, 1)
    assert (
        refusal_of(Setup, Rules(hand_size=14), 4, 1).message == "hand_size 14 is too large for 4 players and 52 cards"
    )


@pytest.mark.parametrize("game", PRESETS, ids=lambda each: each.name)
def test_with_a_hand_size_every_preset_takes_two_players(game):
    rules = replace(game.rules, hand_size=17, collect_phase=False)
    game.check_player_count(2, rules)
    assert refusal_of(game.check_player_count, 1, rules).reason == "INVALID_PLAYER_COUNT"
    assert refusal_of(game.check_player_count, 2).message.endswith("for two, set hand_size")


@pytest.mark.parametrize("scoring", [{"place_points": (1,) * 15}, {"place_points": (10**7,)}, {"target_points": -1}])
def test_scoring_keeps_to_its_range(scoring):
    assert refusal_of(Setup, Rules(), 3, 1, **scoring).message.startswith(*scoring)


def test_collecting_takes_six_players_at_most():
    Setup(Rules(collect_phase=True), 6, 1)
    refusal = refusal_of(Setup, Rules(collect_phase=True), 7, 1)
    assert refusal.reason == "INVALID_RULES"
    assert "collect_phase does not go with 7 players" in refusal.message


def test_an_option_that_merely_has_no_effect_is_accepted():
    rules = Rules(spade_three_beats_joker=True, lone_jokers=True, lead_card=None, must_play_lead_card=True)
    assert Setup(rules, 3, 1).rules == rules


@pytest.mark.parametrize("count", [-1, 0, 2, 15])
def test_a_game_takes_three_to_fourteen_players(count):
    assert refusal_of(Setup, Rules(), count, 1).reason == "INVALID_PLAYER_COUNT"


def test_a_game_has_at_least_one_deal():
    assert "deal_count" in refusal_of(Setup, Rules(), 3, 0).message


@pytest.mark.parametrize(
    ("name", "most"), [("president", 14), (KOIRA, 6), ("daifugo", 7), ("tycoon", 6), ("dutch", 6), ("french", 6)]
)
def test_a_preset_has_its_own_table_sizes(name, most):
    preset(name).check_player_count(3)
    preset(name).check_player_count(most)
    for count in (2, most + 1):
        assert refusal_of(preset(name).check_player_count, count).reason == "INVALID_PLAYER_COUNT"


@pytest.mark.parametrize("typed", ["Presidentin koira", "PRESIDENTIN-KOIRA", " presidentin_koira "])
def test_a_preset_is_found_as_people_type_it(typed):
    assert preset(typed).name == KOIRA


def test_an_unknown_preset_lists_the_known_ones():
    refusal = refusal_of(preset, "poker")
    assert refusal.reason == "UNKNOWN_PRESET"
    assert all(each.name in refusal.message for each in PRESETS)


JAPANESE = {
    "lone_jokers": True,
    "lead_card": card("3D"),
    "pass_locks": True,
    "eight_clears": True,
    "spade_three_beats_joker": True,
    "revolution": Revolution.DEAL,
    "vice_exchange_count": 1,
}
EUROPEAN = {"later_lead": LaterLead.LAST, "top_rank_clears": True, "vice_exchange_count": 1}
DIFFERENCES = {
    "president": {},
    KOIRA: {
        "decks": 1,
        "jokers": 2,
        "rank_order": RankOrder.ACE_HIGH,
        "collect_phase": True,
        "lead_card": card("2S"),
        "must_play_lead_card": True,
        "later_lead": LaterLead.LEAD_CARD,
        "follow_count": FollowCount.AT_LEAST,
        "top_rank_clears": True,
        "set_limit": 5,
        "vice_titles": False,
        "title_reset_streak": 3,
    },
    "daifugo": JAPANESE
    | {"jokers": 1, "later_lead": LaterLead.LEAD_CARD, "may_top_own": True, "runs": True, "suit_lock": True},
    "tycoon": JAPANESE | {"jokers": 2, "later_lead": LaterLead.LAST, "president_falls": True},
    "dutch": EUROPEAN | {"pass_locks": True},
    "french": EUROPEAN | {"lead_card": card("QH"), "follow_rank": FollowRank.EQUAL_OR_HIGHER, "foul_finish": True},
    "american": {
        "follow_rank": FollowRank.EQUAL_SKIPS,
        "two_clears": True,
        "four_on_table_clears": True,
        "completion": Completion.ANY_TIME,
        "vice_exchange_count": 1,
    },
    "daifugo_party": JAPANESE
    | {"jokers": 1, "later_lead": LaterLead.LAST, "runs": True, "suit_lock": True, "skip_rank": "5"}
    | dict.fromkeys(["jack_reverses", "seven_gives", "ten_discards", "foul_finish", "president_falls"], True),
}


@pytest.mark.parametrize("name", [each.name for each in PRESETS])
def test_a_preset_differs_from_president_by_just_its_options(name):
    values = {option: getattr(preset(name).rules, option.name) for option in fields(Rules)}
    assert {option.name: value for option, value in values.items() if value != option.default} == DIFFERENCES[name]


@pytest.mark.parametrize(
    ("base", "bad_deal", "fault"),
    [
        ("president", script("3C", "4C"), "3 players need 3 hands, not 2"),
        ("president", script("3C", "", "5C"), "the hand of player 2 is empty"),
        ("president", script("3C", "3C", "5C"), "it has 2 of 3C, but these rules play with 1"),
        ("president", script("JK", "4C", "5C"), "it has 1 of JK, but these rules play with none"),
        ("president", script("3C", "4C", "5C", dealer=4), "the dealer must be a player from 1 to 3, not 4"),
        ("president", script("3C", "4C", "5C", dealer=-1), "the dealer must be a player from 1 to 3, not -1"),
        ("president", script("3C", "4C", "5C", stock="6C"), "a stock needs collect_phase"),
        (KOIRA, script("3C 3D 3H", "4C", "5C 5D 5H", stock="6C"), "each hand holds 3 cards, but player 2 has 1"),
        (KOIRA, script("3C 3D 3H", "4C 4D 4H", "5C 5D 5H", stock="3C"), "it has 2 of 3C"),
        (KOIRA, script("JK", "JK", "JK"), "it has 3 of JK, but these rules play with 2"),
    ],
)
def test_a_bad_scripted_deal_is_refused_with_its_number_and_fault(base, bad_deal, fault):
    refusal = refusal_of(Setup, preset(base).rules, 3, 2, (script("3C", "4C", "5C"), bad_deal))
    assert refusal.reason == "INVALID_SCRIPTED_DEAL"
    assert refusal.message.startswith("scripted deal 2: ")
    assert fault in refusal.message


def test_a_scripted_deal_holds_only_real_cards():
    assert refusal_of(Setup, Rules(), 3, 1, (ScriptedDeal(((1,), (2,), (99,))),)).reason == "UNKNOWN_CARD"


def test_there_cannot_be_more_scripts_than_deals():
    assert refusal_of(Setup, Rules(), 3, 1, (script("3C", "4C", "5C"),) * 2).reason == "INVALID_SCRIPTED_DEAL"
