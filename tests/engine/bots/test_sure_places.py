"""Positions where one move is sure of the best free place."""

from dataclasses import replace
from random import Random

import pytest

from president_engine import CardsDiscarded, Setup, cards, preset, view
from president_engine.bots import search_move
from president_engine.playing_cards import without
from tests.engine.bots.games import after, at_most
from tests.engine.positions import Game, script, text


class Table(Game):
    """Player 1 plays out the cards that are gone, one to a trick, and then leads `table`. Player 2 is the bot."""

    def __init__(self, hand, table, leaders_rest, *rivals, gone):
        super().__init__(script(f"{gone} {table} {leaders_rest}", hand, *rivals), base="daifugo", lead_card=None)
        self.log = list(self.events)
        for each in gone.split():
            self.play(each).all_pass()
        self.play(table)

    def play(self, move):
        self.log += self.do(f"{self.turn} {move}").events
        return self

    def all_pass(self):
        while self.state.table:
            self.play("pass")
        return self

    def bots_move(self, seed):
        return text(search_move(view(self.state, 2), self.log, Random(seed), at_most(100)).cards)


def ending(hand, table, *rivals):
    """Every card that is not named is gone. The first of `rivals` made the play on the table."""
    gone = without(preset("daifugo").rules.deck(4), cards(" ".join([hand, table, *rivals])))
    return Table(hand, table, *rivals, gone=text(gone))


@pytest.mark.parametrize("seed", range(3))
def test_it_runs_out_on_two_eights(seed):
    game = ending("5D 8C 8S", "4C", "7D 8H 9D 9H 10H", "4D 4H 7H 10C QS AC AH JK")
    for expected in ({"8C", "8S"}, {"8C", "8S"}, {"5D"}):
        move = game.bots_move(seed)
        assert move in expected
        game.play(move)
    assert game.places[1] == 1


@pytest.mark.parametrize("seed", range(3))
def test_it_runs_out_on_a_pair_that_nobody_can_beat(seed):
    rivals = "4D 5C 6S 7D 10C KC KS AH", "5H 8C 9C 9D 9S 10S KD AD", "3S 4H 6D 7S 10H JD QD AS"
    game = ending("QH 2C 2S", "3C 3D", *rivals, "2D 4S 5D 6C 8D 8H 9H 10D JC JH QC")
    assert game.bots_move(seed) == "2C 2S"


@pytest.mark.parametrize("seed", range(3))
def test_it_solves_an_ending_of_two_players(seed):
    assert ending("9S QC QD", "7C", "", "4C 4H 10D JS QH AS").bots_move(seed) == "9S"


@pytest.mark.parametrize("seed", range(3))
def test_it_solves_an_ending_that_gifts_and_discards_make_large(seed):
    hands = "3C 3H 8D 9H 10C JD", "7C 7H 8H 9D JC JH"
    rules = replace(preset("daifugo_party").rules, lead_card=None, hand_size=6)
    seen, events = after(Setup(rules, 2, 1, (script(*hands),)))
    events.append(CardsDiscarded(2, without(rules.deck(2), cards(" ".join(hands)))))
    assert text(search_move(seen, events, Random(seed), at_most(400)).cards) == "9H"
