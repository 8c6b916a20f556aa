from dataclasses import replace
from random import Random

import pytest

from benchmarks import naive
from benchmarks.bot_strength import NAIVE, RANDOM, heuristic_against
from president_engine import FollowCount, Move, RankOrder, Revolution, card_names, preset
from president_engine.bots import heuristic_move
from tests.engine.bots.games import after, scripted

RIVALS = ("4C 5C 6C 7C", "4D 5D 6D 7D")


def written(move: Move):
    return " ".join(sorted(card_names(move.cards))) or "pass"


def lead_from(hand, **options):
    return written(heuristic_move(after(scripted(hand, *RIVALS, **options))[0]))


def answer_to(lead, hand, **options):
    return written(heuristic_move(after(scripted(f"{lead} 4C 5C 6C", hand, RIVALS[1], **options), lead)[0]))


def test_it_leads_its_weakest_set_whole():
    assert lead_from("3H 3S 8H 9S JH") == "3H 3S"


def test_it_follows_without_breaking_a_set():
    assert answer_to("3C", "5H 5S 9H JS") == "9H"


def test_it_keeps_its_only_two_while_it_has_many_low_cards():
    assert answer_to("AC", "3H 4H 6H 8S 9S 2H") == "pass"


def test_it_takes_the_lead_and_then_goes_out():
    assert answer_to("3C", "5H 2H") == "2H"


def test_it_leads_a_run():
    assert lead_from("8H 9H 10H KS 3S", runs=True) == "10H 8H 9H"


def test_it_starts_a_revolution_with_a_weak_hand():
    assert lead_from("3H 4H 5S 9C 9D 9H 9S", revolution=Revolution.DEAL) == "9C 9D 9H 9S"


def test_it_does_not_leave_a_foul_for_last():
    assert lead_from("5H JK", jokers=1, lone_jokers=True, foul_finish=True) == "JK"


def test_it_does_not_strand_a_joker():
    assert answer_to("3C", "9H JK", jokers=1) == "pass"
    assert answer_to("3C", "9H JK", jokers=1, follow_count=FollowCount.AT_LEAST) == "9H JK"


@pytest.mark.parametrize(("pile", "card"), [(("QC", "QD"), "KH"), (("3C", "5D"), "2H")])
def test_it_collects_a_good_pile_and_ducks_a_bad_one(pile, card):
    hands = ("3C QC 7C", "5D QD 7D", "2H KH AH")
    setup = scripted(*hands, stock="8C 8D 8H", collect_phase=True, rank_order=RankOrder.ACE_HIGH)
    assert written(heuristic_move(after(setup, *pile)[0])) == card


def test_as_president_it_gives_back_low_single_cards():
    first, second = scripted("3C", "4C", "5C"), scripted("4H 4S 5H 6S KH", "7C 8C", "9C AC 2C")
    setup = replace(first, deal_count=2, scripted_deals=first.scripted_deals + second.scripted_deals)
    assert written(heuristic_move(after(setup, "3C", "4C", "AC 2C")[0])) == "5H 6S"


def test_the_naive_yardstick_plays_all_of_its_lowest_rank():
    seen, _ = after(scripted("3H 3S 8H 8S 8C", *RIVALS))
    assert written(naive.choose(seen, (), Random(0))) == "3H 3S"


@pytest.mark.parametrize("name", ["president", "presidentin_koira"])
def test_it_comes_first_in_four_deals_of_five_against_random_players(name):
    assert heuristic_against(RANDOM, preset(name).rules, deals=300, seed=1).first.estimate().value >= 0.8


@pytest.mark.parametrize("name", ["president", "presidentin_koira"])
def test_it_beats_par_against_naive_players(name):
    assert heuristic_against(NAIVE, preset(name).rules, deals=100, seed=1).place.estimate().interval[1] < 2.5
