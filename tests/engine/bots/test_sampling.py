"""The hidden hands that a search samples."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, islice
from math import prod
from random import Random

import pytest

from president_engine import Action, CardsPlayed, Move, Phase, RankOrder, card, cards
from president_engine.bots.budget import Budget
from president_engine.bots.likelihoods import infer_likelihoods
from president_engine.bots.memory import track_cards
from president_engine.bots.sampling import sample_deals
from president_engine.playing_cards import rank_of, without
from tests.engine.bots.games import after, moments, odd_setups, scripted
from tests.support.random_games import preset_setups


def deals_for(seen, events, rng):
    return sample_deals(seen, events, track_cards(seen, events), rng, Budget(lambda: True))


def guesses(setup, *moves, count=200):
    deals = list(islice(deals_for(*after(setup, *moves), Random(5)), count))
    assert len(deals) == count
    return deals


def some_shedding():
    rng = Random(6)
    for setup in (*preset_setups()[::3], *odd_setups(100, seed=6)):
        for moment in moments(setup, rng):
            if moment.view.phase is Phase.SHED and rng.random() < (0.15 if setup.scripted_deals else 0.03):
                yield moment


def second_deal(*hands):
    """A game in which player 1 is president and player 3 last after the moves 3C and 4C."""
    first = scripted("3C", "4C", "5C")
    return replace(first, deal_count=2, scripted_deals=first.scripted_deals + scripted(*hands).scripted_deals)


def test_guesses_fit_the_view_and_the_real_deal_is_never_ruled_out():
    for moment in some_shedding():
        seen, events = moment.view, moment.seen
        rivals = [player for player in seen.players if player.number != seen.viewer and not player.place]
        tracked_cards = track_cards(seen, events).tracked_cards
        for rival in rivals:
            possible = Counter(tracked.card for tracked in tracked_cards if tracked.odds[rival.number])
            assert Counter(moment.state.hand(rival.number)) <= possible

        shedding = events[[getattr(event, "phase", None) for event in events].index(Phase.SHED) :]
        shed = Counter(each for event in shedding if isinstance(event, CardsPlayed) for each in event.play.cards)
        hands = next(deals_for(seen, events, Random(0)))
        assert hands[seen.viewer] == list(seen.hand)
        assert [len(hands[rival.number]) for rival in rivals] == [rival.card_count for rival in rivals]
        assert Counter(each for hand in hands for each in hand) + shed <= Counter(seen.rules.deck(len(seen.players)))


def test_cards_won_while_collecting_stay_with_their_winner():
    hands = ("KC 3C 4C", "5D KD 3D", "6H 4H KH")
    stock = "7C 7D 7H 8C 8D 8H 9C"
    setup = scripted(*hands, stock=stock, collect_phase=True, rank_order=RankOrder.ACE_HIGH)
    for deal in guesses(setup, "KC", "5D", "6H", "3C", "KD", "4H", "3D", "KH", "4C"):
        assert set(cards("3C KD 4H")) < set(deal[2])
        assert set(cards("3D KH 4C")) < set(deal[3])


def test_a_blind_draw_between_others_moves_no_more_of_the_shown_cards_than_it_took():
    setup = scripted("3C 4C 5C", "KD KH 3D", "6H 7H 8H", stock="9C 9D 9H 10C", collect_phase=True)
    draw = Move(Action.DRAW, positions=(0, 1))
    shown = set(cards("3C KD 6H KH 7H 4C"))
    # Player 2 wins both piles and loses two cards to each of the others.
    deals = guesses(setup, "3C", "KD", "6H", "KH", "7H", "4C", draw, draw, count=500)
    assert {len(shown & set(deal[3])) for deal in deals} == {0, 1, 2}


def test_a_president_remembers_the_gift_and_that_the_last_player_had_nothing_better():
    setup = second_deal("3H 2H 9H", "AC 2C 7C", "4D 5D 9D 10D")
    for deal in guesses(setup, "3C", "4C", "9D 10D", "3H 2H"):
        others = set(deal[3]) - set(cards("3H 2H"))
        assert len(others) == 2
        assert all(card("3C") <= other <= card("9S") for other in others)


def test_a_deal_from_part_of_the_deck_may_hold_any_unseen_card():
    deals = guesses(scripted("3C 4C", "5C 6C", "7C 8C"))
    assert {each for deal in deals for each in deal[2]} == set(range(52)) - set(cards("3C 4C"))


def test_a_pass_makes_a_single_card_that_could_have_followed_less_likely():
    setup = scripted("9C 3C 4C", "5C 6C 7C 8C", "5D 6D 7D 8D")
    hands = [list(map(rank_of, deal[2])) for deal in guesses(setup, "9C", "pass", "pass", count=1000)]
    lone_jacks, lone_sevens = (sum(hand.count(rank_of(each)) == 1 for hand in hands) for each in cards("JC 7C"))
    assert 0 < lone_jacks < lone_sevens / 2


def test_hands_are_sampled_as_often_as_their_likelihood_says():
    second, third = "JC JD 5C", "QC QD 6C"
    seen, events = after(scripted("9C 3C 4C", second, third), "9C", "pass", "pass")
    likelihoods, knowledge = infer_likelihoods(seen, events), track_cards(seen, events)
    hidden = cards(f"{second} {third}")
    knowledge.tracked_cards[:] = [each for each in knowledge.tracked_cards if each.card in hidden]

    def likelihood(player, hand):
        counts = Counter(map(rank_of, hand))
        return prod(likelihoods[player][rank][counts[rank]] for rank in set(map(rank_of, hidden)))

    odds = {
        frozenset(hand): likelihood(2, hand) * likelihood(3, without(hidden, hand)) for hand in combinations(hidden, 3)
    }
    assert max(odds.values()) > 5 * min(odds.values())
    deals = sample_deals(seen, events, knowledge, Random(1), Budget(lambda: True))
    counts = Counter(frozenset(deal[2]) for deal in deals)
    shares = {hand: counts[hand] / counts.total() for hand in odds}
    assert shares == pytest.approx({hand: each / sum(odds.values()) for hand, each in odds.items()}, abs=0.025)
