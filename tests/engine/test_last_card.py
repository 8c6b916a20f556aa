"""Every effect, fired by a player's last cards: where implementations of this game most often go wrong."""

from typing import NamedTuple

import pytest

from president_engine import Completion, FollowCount, FollowRank, LaterLead, Revolution, TrickEnd, TrickEnded
from tests.engine.positions import deal, second_deal

EQUAL = FollowRank.EQUAL_OR_HIGHER
JOKERS = {"jokers": 2, "lone_jokers": True}
COMPLETING = {"four_on_table_clears": True, "completion": Completion.ANY_TIME}


class Effect(NamedTuple):
    """`last_play` follows `lead`.

    Events in `before` precede the finish. `after` happens only if the deal goes on.
    """

    options: dict
    lead: str
    last_play: str
    before: tuple[str, ...] = ()
    after: TrickEnd | str | None = None


EFFECTS = {
    "none": Effect({}, "5H", "9H"),
    "set_limit": Effect({"set_limit": 2}, "", "9H 9S", after=TrickEnd.SET_LIMIT),
    "top_rank_clears": Effect({"top_rank_clears": True}, "5H", "2H", after=TrickEnd.TOP_RANK),
    "two_clears": Effect({"two_clears": True}, "5H 5S", "2H", after=TrickEnd.SINGLE_TWO),
    "eight_clears": Effect({"eight_clears": True}, "5H", "8H", after=TrickEnd.EIGHT),
    "eight_in_a_run": Effect({"eight_clears": True, "runs": True}, "4H 5H 6H", "7S 8S 9S", after=TrickEnd.EIGHT),
    "spade_three": Effect({"spade_three_beats_joker": True, **JOKERS}, "JK", "3S", after=TrickEnd.SPADE_THREE),
    "four_on_table": Effect(
        {"four_on_table_clears": True, "follow_rank": EQUAL}, "9C 9D", "9H 9S", after=TrickEnd.FOUR_ON_TABLE
    ),
    "trick_revolution": Effect({"revolution": Revolution.TRICK}, "", "9C 9D 9H 9S", ("RankOrderReversed",)),
    "deal_revolution": Effect({"revolution": Revolution.DEAL}, "", "9C 9D 9H 9S", ("RankOrderReversed",)),
    "run_revolution": Effect(
        {"revolution": Revolution.DEAL, "runs": True}, "", "5H 6H 7H 8H 9H", ("RankOrderReversed",)
    ),
    "jack_reverses": Effect({"jack_reverses": True}, "5H", "JH", ("RankOrderReversed",)),
    "suit_lock": Effect({"suit_lock": True}, "5H", "9H", ("SuitsLocked",)),
    "equal_skips": Effect({"follow_rank": FollowRank.EQUAL_SKIPS}, "9S", "9H", after="TurnSkipped"),
    "skip_rank": Effect({"skip_rank": "9"}, "5H", "9H", after="TurnSkipped"),
    "more_wins": Effect({"follow_count": FollowCount.MORE_WINS}, "AH", "9H 9S"),
    "completion": Effect(COMPLETING, "9C", "9D 9H 9S", after=TrickEnd.FOUR_ON_TABLE),
    "seven_gives": Effect({"seven_gives": True}, "5H", "7H"),
    "ten_discards": Effect({"ten_discards": True}, "5H", "10H"),
    "lone_joker": Effect(JOKERS, "5H", "JK"),
    "may_top_own": Effect({"may_top_own": True}, "5H", "9H"),
    "reversal_then_lock": Effect(
        {"jack_reverses": True, "suit_lock": True}, "5H", "JH", ("RankOrderReversed", "SuitsLocked")
    ),
    "clearing_instead_of_a_skip": Effect(
        {"four_on_table_clears": True, "follow_rank": FollowRank.EQUAL_SKIPS},
        "9C 9D",
        "9H 9S",
        after=TrickEnd.FOUR_ON_TABLE,
    ),
}
every_effect = pytest.mark.parametrize("effect", EFFECTS.values(), ids=EFFECTS)


def play_last_cards(effect, *others, left_with="", **options):
    """Player 1 goes out. Player 2 then plays `effect.lead`, if any, and the player on turn plays `effect.last_play`."""
    finishing, leading = f"{effect.last_play} {left_with}", f"{effect.lead} 4D"
    hands = (leading, finishing) if effect.lead else (finishing, leading)
    game = deal("3C", *hands, *others, **(effect.options | options)).do("1 3C")
    while game.view.table:
        game.do(f"{game.turn} pass")
    if effect.lead:
        game.do(f"2 {effect.lead}")
    finisher = game.turn
    return finisher, game.do(f"{finisher} {effect.last_play}")


def assert_the_deal_ends(game, effect):
    assert game.story == ["CardsPlayed", *effect.before, "PlayerFinished", "PlayerFinished", "DealEnded", "GameEnded"]
    assert sorted(game.places) == [1, 2, 3]


def assert_the_deal_goes_on(game, effect, finisher, finishes=1):
    clears = isinstance(effect.after, TrickEnd)
    after = ["TrickEnded"] if clears else [effect.after] if effect.after else []
    assert game.story == ["CardsPlayed", *effect.before, *["PlayerFinished"] * finishes, *after, "TurnStarted"]
    assert game.told(TrickEnded) == ([TrickEnded(finisher, effect.after, False)] if clears else [])
    assert game.turn == finisher + (2 if effect.after == "TurnSkipped" else 1)
    assert bool(game.view.table) is not clears
    assert game.view.reversed is ("RankOrderReversed" in effect.before)
    assert bool(game.view.locked_suits) is ("SuitsLocked" in effect.before)


@every_effect
def test_with_two_players_left_the_deal_ends_whatever_else_the_play_would_do(effect):
    finisher, game = play_last_cards(effect)
    assert game.places[finisher - 1] == 2
    assert_the_deal_ends(game, effect)


@every_effect
def test_with_more_players_left_the_effect_holds_and_play_moves_on(effect):
    finisher, game = play_last_cards(effect, "KC", "KD")
    assert game.places[finisher - 1] == 2
    assert_the_deal_goes_on(game, effect, finisher)


# These options would let the player get rid of the joker.
FREEING_A_JOKER = {"lone_jokers", "seven_gives", "ten_discards"}
KEEPING_A_JOKER = {name: effect for name, effect in EFFECTS.items() if FREEING_A_JOKER.isdisjoint(effect.options)}
with_a_joker_kept = pytest.mark.parametrize("effect", KEEPING_A_JOKER.values(), ids=KEEPING_A_JOKER)


@with_a_joker_kept
def test_only_a_joker_left_with_two_players_left(effect):
    finisher, game = play_last_cards(effect, left_with="JK", jokers=1)
    assert game.places[finisher - 1] == 3
    assert_the_deal_ends(game, effect)


@with_a_joker_kept
def test_only_a_joker_left_with_more_players_left(effect):
    finisher, game = play_last_cards(effect, "KC", "KD", left_with="JK", jokers=1)
    assert game.places[finisher - 1] == 5
    assert_the_deal_goes_on(game, effect, finisher)


handovers = pytest.mark.parametrize(
    ("name", "verb", "event"), [("seven_gives", "give", "CardsMoved"), ("ten_discards", "discard", "CardsDiscarded")]
)


@handovers
def test_handing_over_the_last_card_with_two_players_left(name, verb, event):
    _, game = play_last_cards(EFFECTS[name], left_with="2S", foul_finish=True)
    assert game.do(f"3 {verb} 2S").story == [event, "PlayerFinished", "PlayerFinished", "DealEnded", "GameEnded"]
    assert game.places == [1, 3, 2]


@handovers
def test_handing_over_the_last_card_with_more_players_left(name, verb, event):
    _, game = play_last_cards(EFFECTS[name], "KC", "KD", left_with="2S", foul_finish=True)
    assert game.do(f"3 {verb} 2S").story == [event, "PlayerFinished", "TurnStarted"]
    assert (game.places, game.turn) == ([1, 0, 2, 0, 0], 4)


@handovers
@pytest.mark.parametrize(("others", "places"), [((), [1, 2, 3]), (("KC", "KD"), [1, 0, 5, 0, 0])])
def test_handing_over_all_but_a_joker(name, verb, event, others, places):
    _, game = play_last_cards(EFFECTS[name], *others, left_with="2S JK", jokers=1)
    assert game.do(f"3 {verb} 2S").story[:2] == [event, "PlayerFinished"]
    assert game.places == places


def test_jumping_in_with_the_last_cards_with_two_players_left():
    game = deal("3C", "9C 9D 9H 9S", "KC KD", **COMPLETING).do("1 3C, 2 9C, 2 9D 9H 9S")
    assert_the_deal_ends(game, EFFECTS["completion"])
    assert game.places == [1, 2, 3]


def test_jumping_in_with_the_last_cards_with_more_players_left():
    game = deal("9C 4C", "KC", "9D 9H 9S", "KD", **COMPLETING).do("1 9C, 3 9D 9H 9S")
    assert_the_deal_goes_on(game, EFFECTS["completion"], 3)


fouls = pytest.mark.parametrize("name", ["top_rank_clears", "two_clears", "lone_joker"])


@fouls
def test_a_foul_with_two_players_left(name):
    _, game = play_last_cards(EFFECTS[name], foul_finish=True)
    assert game.places == [1, 2, 3]
    assert_the_deal_ends(game, EFFECTS[name])


@fouls
def test_a_foul_with_more_players_left(name):
    finisher, game = play_last_cards(EFFECTS[name], "KC", "KD", foul_finish=True)
    assert game.places == [1, 0, 5, 0, 0]
    assert_the_deal_goes_on(game, EFFECTS[name], finisher)


def topple(effect, *others):
    """Player 1, the president, plays `effect.lead` if there is one, and player 2 goes out first."""
    options = effect.options | {"president_falls": True, "exchange_count": 0}
    if effect.lead:
        game = second_deal(f"{effect.lead} 4D", effect.last_play, *others, **options).do(f"1 {effect.lead}")
    else:
        game = second_deal("4D", effect.last_play, *others, later_lead=LaterLead.LEAD_CARD, **options)
    return game.do(f"2 {effect.last_play}")


@every_effect
def test_a_fall_that_leaves_one_player(effect):
    game = topple(effect, "KC")
    assert game.story == ["CardsPlayed", *effect.before, *["PlayerFinished"] * 3, "DealEnded", "GameEnded"]
    assert game.places == [3, 1, 2]


@every_effect
def test_a_fall_with_more_players_left(effect):
    game = topple(effect, "KC", "KD")
    assert game.places == [4, 1, 0, 0]
    assert_the_deal_goes_on(game, effect, 2, finishes=2)
