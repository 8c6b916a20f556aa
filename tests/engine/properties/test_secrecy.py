"""Redealing the cards that a viewer cannot see changes nothing that the viewer is told."""

from collections import Counter
from dataclasses import replace
from random import Random

from president_engine import (
    NOBODY,
    Action,
    CardsPlayed,
    Phase,
    PhaseStarted,
    Refusal,
    ScriptedDeal,
    StockCardDrawn,
    apply,
    choices,
    interrupts,
    new_game,
    seen_by,
    view,
)
from president_engine.playing_cards import JOKER, without
from tests.engine.properties.corpus import FAMILIES, each_family, games, position, turns, wild_moves


def redealt(state, viewer, rng, pinned=None, pinned_stock=0):
    """A twin of `state`: a copy with the cards that `viewer` can't see reshuffled.

    The cards in `pinned`, by player, and the top `pinned_stock` cards of the stock stay in place.
    """
    kept = dict.fromkeys(state.seating, ()) | (pinned or {})
    if viewer:
        kept[viewer] = state.hand(viewer)
    loose = {player: without(state.hand(player), kept[player]) for player in sorted(kept)}
    hidden = [each for cards in loose.values() for each in cards] + list(state.stock[pinned_stock:])
    rng.shuffle(hidden)
    hands = [kept[player] + tuple(hidden.pop() for _ in cards) for player, cards in loose.items()]
    hands = tuple(map(state.setup.rules.ladder.weakest_first, hands))
    return replace(state, hands=hands, stock=state.stock[:pinned_stock] + tuple(hidden))


def told(viewer, events):
    """The events up to the start of shedding, when the rules give away who has the lead card or only jokers."""
    seen = [seen_by(event, viewer) for event in events]
    return seen[: seen.index(PhaseStarted(Phase.SHED))] if PhaseStarted(Phase.SHED) in seen else seen


def refusal_of(state, player, move):
    try:
        apply(state, player, move, Random(0))
    except Refusal as refusal:
        return refusal.reason, refusal.message
    return None


def twin_for_move(state, mover, move, events, viewer, rng):
    """A twin in which the cards that the move shows to `viewer` are the same, and the move to make there."""
    other = state.turn.other_player
    if move.action is Action.GIVE and viewer not in (mover, other):
        twin = redealt(state, viewer, rng)
        return twin, choices(twin)[0].first_move()
    if move.action is Action.DRAW:
        return redealt(state, viewer, rng, {other: state.hand(other)} if viewer == mover else {}), move
    off_the_stock = [
        isinstance(event, CardsPlayed) or event.player == viewer
        for event in events
        if isinstance(event, StockCardDrawn) or (isinstance(event, CardsPlayed) and event.play.from_stock)
    ]
    return redealt(state, viewer, rng, {mover: move.cards}, len(off_the_stock) if any(off_the_stock) else 0), move


def gives_itself_away(state, player, move, twin, twin_move):
    """Whether the rules make the move reveal hidden cards: it is a gift of the best or worst, or leaves only jokers."""
    if state.phase is Phase.EXCHANGE:
        return refusal_of(twin, player, twin_move) is not None
    rests = without(state.hand(player), move.cards), without(twin.hand(player), twin_move.cards)
    only_jokers = {set(rest) == {JOKER} for rest in rests}
    return state.phase is Phase.SHED and len(only_jokers) == 2


def any_viewer(state, rng):
    return rng.choice((NOBODY, state.turn.player, state.turn.other_player, *rng.sample(state.seating, 2)))


def sampled_turns(rng):
    """A sample of turns. Most turns are in shedding, so it takes a smaller share of the plain ones there."""
    every_turn = (step for family in FAMILIES for step in turns(family))
    return (step for step in every_turn if rng.random() < (0.1 if is_plain(step) else 0.5))


def is_plain(step):
    state = step.before
    may_jump_in = any(interrupts(state, player) for player in state.seating)
    return state.phase is Phase.SHED and not state.turn.count and not may_jump_in


def assert_every_phase_was_tried(real_redeals):
    assert {phase for phase, count in real_redeals.items() if count >= 50} == set(Phase)


def test_views_show_no_hidden_card():
    rng, real_redeals = Random(1), Counter()
    for state, *_ in sampled_turns(rng):
        viewer = any_viewer(state, rng)
        twin = redealt(state, viewer, rng)
        assert view(twin, viewer) == view(state, viewer), position(state)
        real_redeals[state.phase] += twin != state
    assert_every_phase_was_tried(real_redeals)


def test_refusals_show_no_hidden_card():
    rng, real_redeals = Random(2), Counter()
    for state, *_ in sampled_turns(rng):
        viewer = any_viewer(state, rng) or state.turn.player
        twin = redealt(state, viewer, rng)
        # Also try moves with another player's cards, whose refusals are the likeliest to leak who holds them.
        for holder in viewer, rng.choice(state.seating):
            for move in wild_moves(state, holder, rng, 1):
                assert refusal_of(twin, viewer, move) == refusal_of(state, viewer, move), f"{move}{position(state)}"
        real_redeals[state.phase] += twin != state
    assert_every_phase_was_tried(real_redeals)


def test_events_show_no_hidden_card():
    rng, real_redeals = Random(3), Counter()
    for state, move, _, _, mover in sampled_turns(rng):
        viewer = any_viewer(state, rng)
        _, events = apply(state, mover, move, Random(0))
        twin, twin_move = twin_for_move(state, mover, move, events, viewer, rng)
        if not gives_itself_away(state, mover, move, twin, twin_move):
            _, twin_events = apply(twin, mover, twin_move, Random(0))
            assert told(viewer, twin_events) == told(viewer, events), f"{move}{position(state)}"
            real_redeals[state.phase] += twin != state
    assert_every_phase_was_tried(real_redeals)


@each_family
def test_a_deal_shows_each_viewer_only_their_own_hand(family):
    rng = Random(family)
    for game in games(family):
        state = next(game).after
        if not all(state.hands):
            continue
        for viewer in NOBODY, rng.choice(state.seating):
            scripts = [ScriptedDeal(each.hands, each.stock) for each in (state, redealt(state, viewer, rng))]
            first, second = (new_game(replace(state.setup, scripted_deals=(each,)), Random(0)) for each in scripts)
            assert told(viewer, first[1]) == told(viewer, second[1]), position(state)
