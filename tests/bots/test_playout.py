"""The search's model of shedding, compared with the engine."""

from collections import Counter
from random import Random

from president_engine.bots.hand import cards_of, shape_of, sort_hand
from president_engine.bots.playout import Playout, read_position
from president_engine.bots.trick import read_trick
from president_engine.playing_cards import without
from president_engine.state import Phase
from president_engine.views import view
from tests.bots.games import heuristic, moments, odd_setups
from tests.support.random_games import preset_setups


def playout_of(moment, played=()):
    position = read_position(moment.view, moment.deal_events)
    players = position.players
    hands = [without(moment.view.hand, played), *(moment.state.hand(player) for player in players[1:])]
    return Playout(position, [sort_hand(hand, position.trick.order) for hand in hands]), players


def shedding(count, seed, **how):
    rng = Random(seed)
    for setup in (*preset_setups(1)[::4], *odd_setups(count, seed)):
        yield from (moment for moment in moments(setup, rng, **how) if moment.view.phase is Phase.SHED)


def facts(trick):
    top = (trick.strength, trick.is_run, trick.beaten_by) if trick.size else ()
    return trick.order.reversed, trick.size, trick.lock, trick.flipped, top


def test_any_move_has_the_same_effect_as_in_the_engine():
    for moment in shedding(200, seed=1):
        move, after = moment.move, moment.after
        playout, players = playout_of(moment, move.cards)
        playout.move(shape_of(move.cards, move.joker_as, playout.trick.order) if move.cards else None)

        if after.turn is None or after.deal_number > moment.state.deal_number:
            points = [after.points[player - 1] - moment.state.points[player - 1] for player in players]
            if after.deal_number - moment.state.deal_number == (after.turn is not None):
                assert playout.places == [len(players) - earned for earned in points]
        else:
            assert playout.places == [after.places[player - 1] for player in players]
            assert players[playout.seat] == after.turn.player
            assert facts(playout.trick) == facts(read_trick(view(after, after.turn.player)))


def test_its_players_move_as_the_heuristic_does():
    same = Counter()
    for moment in shedding(120, seed=2, strategy=heuristic):
        playout, _ = playout_of(moment)
        hand, order = playout.hands[0].copy(), playout.trick.order
        shape = playout.step()
        cards = cards_of(shape, hand, order) if shape else ()
        # The heuristic also obeys the lead card, and finds plays that empty the hand in the engine's choices.
        if not moment.state.lead_card_due and len(moment.move.cards) < hand.count:
            assert sorted(cards) == sorted(moment.move.cards)
            same[bool(cards)] += 1
    assert min(same[True], same[False]) > 1000
