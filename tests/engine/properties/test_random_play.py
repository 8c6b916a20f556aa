"""What holds in every game, whatever its rules."""

import pickle
from collections import Counter
from dataclasses import fields
from random import Random
from typing import get_args

import pytest

from president_engine import (
    Action,
    CardsDiscarded,
    CardsMoved,
    CardsPlayed,
    ContestStarted,
    DealEnded,
    DealStarted,
    Event,
    Finish,
    GameEnded,
    Phase,
    PhaseStarted,
    PileWon,
    PlayerFinished,
    Reason,
    Refusal,
    Rules,
    TrickEnd,
    TrickEnded,
    TurnSkipped,
    apply,
    choices,
    interrupts,
)
from tests.engine.properties.corpus import FAMILIES, each_family, games, new_games, position, turns, wild_moves


def all_cards(state):
    piles = (*state.hands, *state.won, state.stock, *(play.cards for play in state.table))
    return Counter(each for pile in piles for each in pile)


def text_of(state):
    return repr([getattr(state, each.name) for each in fields(state) if each.init and each.name != "setup"])


@each_family
def test_cards_leave_a_deal_only_with_a_trick_or_by_being_discarded(family):
    for before, move, after, events, _ in turns(family):
        gone, played = Counter(), move.cards if move.action is Action.PLAY else ()
        for event in events:
            if isinstance(event, TrickEnded):
                gone.update(played + tuple(each for play in before.table for each in play.cards))
            elif isinstance(event, CardsDiscarded):
                gone.update(event.cards)
            elif isinstance(event, PlayerFinished) and event.discarded:
                gone["discarded"] += event.discarded
        if after.deal_number == before.deal_number:
            discarded = gone.pop("discarded", 0)
            assert all_cards(after) + gone <= all_cards(before), position(before)
            assert all_cards(after).total() + gone.total() + discarded == all_cards(before).total(), position(before)


@each_family
def test_every_deal_ends_with_each_player_in_a_place_of_their_own(family):
    for game in games(family):
        steps = list(game)
        setup = steps[0].after.setup
        events = [event for step in steps for event in step.events]
        assert isinstance(events[-1], GameEnded), position(steps[-1].after)

        everyone, finishes, deals = list(range(1, setup.player_count + 1)), [], 0
        for event in events:
            if isinstance(event, PlayerFinished):
                finishes.append((event.place, event.player))
            elif isinstance(event, DealEnded):
                assert sorted(event.finish_order) == everyone
                assert sorted(finishes) == list(enumerate(event.finish_order, 1))
                finishes, deals = [], deals + 1
        assert deals == setup.deal_count or 0 < setup.target_points <= max(steps[-1].after.points)


@each_family
def test_a_state_never_changes_once_it_is_handed_out(family):
    for game in new_games(family):
        for state, text in [(step.after, text_of(step.after)) for step in game]:
            assert text_of(state) == text


@each_family
def test_a_refused_move_changes_nothing(family):
    rng = Random(family)
    for state, move, *_ in turns(family, share=0.1):
        text, offered = text_of(state), choices(state)
        for bystander in state.seating:
            if bystander != state.turn.player and not interrupts(state, bystander):
                with pytest.raises(Refusal) as refusal:
                    apply(state, bystander, move, rng)
                assert refusal.value.reason is Reason.NOT_YOUR_TURN
        for wild in wild_moves(state, state.turn.player, rng, 4):
            try:
                apply(state, state.turn.player, wild, rng)
            except Refusal:
                assert (text_of(state), choices(state)) == (text, offered)


@each_family
def test_a_pickled_state_plays_on_alike(family):
    for state, move, _, _, player in turns(family, share=0.05):
        copy = pickle.loads(pickle.dumps(state))
        assert copy == state
        assert apply(copy, player, move, Random(0)) == apply(state, player, move, Random(0))


def what_it_shows(event):
    yield type(event)
    match event:
        case PhaseStarted(phase=shown) | TrickEnded(reason=shown) | PlayerFinished(reason=shown):
            yield shown
        case CardsMoved(action=action):
            yield action
        case PileWon(shares=[_, _, *_]):
            yield "split pile"
        case ContestStarted(contest_round=3):
            yield "long contest"
        case CardsPlayed(play=play) if play.from_stock:
            yield "card turned up"
        case CardsPlayed(play=play) if play.joker_as:
            yield "joker standing in"
        case CardsPlayed(play=play) if len({each // 4 for each in play.cards}) >= 5:
            yield "long run"
        case DealStarted(deal_number=number, titles=titles) if number > 1 and not any(titles):
            yield "titles reset"


def test_the_games_reach_every_phase_event_and_effect():
    events = (event for family in FAMILIES for game in games(family) for step in game for event in step.events)
    reached = {shown for event in events for shown in what_it_shows(event)}
    rarities = ("split pile", "long contest", "card turned up", "joker standing in", "long run", "titles reset")
    assert reached == {*get_args(Event), *Phase, *TrickEnd, *Finish, Action.GIVE, Action.DRAW, *rarities}


def test_the_games_reach_the_rare_turns_of_the_house_rules():
    reached = set()
    for before, move, after, events, player in (step for family in FAMILIES for step in turns(family)):
        is_out_of_turn, is_handover = player != before.turn.player, before.phase is Phase.SHED and before.turn.count
        rarities = {
            "jumping in after passing": is_out_of_turn and player in before.passed,
            "jumping in on one's own play": is_out_of_turn and player == before.table[-1].player,
            "going out by jumping in": is_out_of_turn and len(before.hand(player)) == len(move.cards),
            "going out by a gift or a discard": is_handover and len(before.hand(player)) == len(move.cards),
            "several skips": sum(isinstance(event, TurnSkipped) for event in events) > 1,
            "two players": before.setup.player_count == 2,
            "a target reached": not after.turn and after.deal_number < after.setup.deal_count,
        }
        reached.update(name for name, is_met in rarities.items() if is_met)
    assert reached == set(rarities)


def test_the_games_vary_every_option():
    rules = [next(game).after.setup.rules for game in games("short_random_rules")]
    assert [option.name for option in fields(Rules) if len({getattr(each, option.name) for each in rules}) < 2] == []
