"""The engine against the referee, a separate implementation of the rules."""

from itertools import combinations, pairwise
from random import Random

from president_engine import (
    JOKER,
    Action,
    DealEnded,
    Move,
    PlayerFinished,
    Refusal,
    TrickEnded,
    apply,
    choices,
    interrupts,
    view,
)
from tests.engine.properties.corpus import each_family, games, position, wild_moves
from tests.engine.properties.legality import readings
from tests.engine.properties.referee import Referee


def refereed(family):
    for game in games(family):
        for step in game:
            if step.before is None:
                referee = Referee(step.after.setup)
            referee.follow(step)
            yield referee, step


def refereed_turns(family):
    return ((referee, step.after) for referee, step in refereed(family) if step.after.turn)


def moves_of(choice):
    if choice.action is Action.DRAW:
        return [Move(Action.DRAW, positions=each) for each in combinations(range(choice.position_count), choice.pick)]
    picks = combinations(choice.pool, choice.pick)
    return [Move(choice.action, tuple(sorted(choice.required + each)), choice.joker_as) for each in picks]


def in_referees_terms(referee, move):
    if move.action is Action.PASS:
        return None
    if not referee.is_playing_to_a_trick:
        return move.cards or move.positions
    meanings = referee.trick.meanings(move.cards, move.joker_as)
    return meanings[0] if len(meanings) == 1 else f"{move} has {len(meanings)} legal meanings"


def accepts(state, move, player):
    try:
        apply(state, player, move, Random(0))
    except Refusal:
        return False
    return True


def events_of(step, kind):
    return [event for event in step.events if isinstance(event, kind)]


@each_family
def test_turns_tricks_and_places_go_as_the_referee_says(family):
    for referee, step in refereed(family):
        where = step.before or step.after
        finishes = [(event.player, event.place, event.reason) for event in events_of(step, PlayerFinished)]
        assert finishes == referee.finishes, position(where)
        assert [event.finish_order for event in events_of(step, DealEnded)] == referee.finish_orders, position(where)
        for event, (winner, reasons) in zip(events_of(step, TrickEnded), referee.trick_ends, strict=True):
            assert (event.winner, event.reason in reasons) == (winner, True), position(where)
        assert step.after.turn == referee.turn, position(where)


@each_family
def test_the_table_stands_as_the_referee_says(family):
    for referee, step in refereed(family):
        state, seen = step.after, view(step.after, 0)
        titles = referee.titles()
        for player in seen.players:
            number = player.number
            assert sorted(state.hand(number)) == sorted(referee.hands[number]), position(state)
            assert sorted(state.won[number - 1]) == sorted(referee.won[number])
            assert player.place == referee.places.get(number, 0)
            assert (player.title, player.points) == (titles.get(number), referee.points[number])
        assert (seen.deal_number, seen.dealer) == (referee.deal_number, referee.dealer)
        assert (list(seen.seating), list(state.stock)) == (referee.seating, referee.stock)
        assert sorted((play.player, each) for play in seen.table for each in play.cards) == sorted(referee.table)
        if state.turn:
            passed = {player.number for player in seen.players if player.passed}
            assert passed == (referee.passed | referee.skipped) - {None}, position(state)
            assert (seen.phase, list(seen.contenders)) == (referee.phase, referee.contenders)
            assert seen.reversed == referee.trick.reversed, position(state)
            assert {suit.name[0] for suit in seen.locked_suits} == referee.trick.locked_suits, position(state)


@each_family
def test_choices_cover_exactly_the_legal_moves(family):
    for referee, state in refereed_turns(family):
        offered = {in_referees_terms(referee, move) for choice in choices(state) for move in moves_of(choice)}
        assert offered == referee.legal_moves(), position(state)


@each_family
def test_choices_run_from_the_weakest_to_the_pass(family):
    for referee, state in refereed_turns(family):
        if referee.is_playing_to_a_trick:
            plays = [in_referees_terms(referee, choice.first_move()) for choice in choices(state)]
            assert None not in plays[:-1], position(state)
            by_shape = {}
            for play in filter(None, plays):
                by_shape.setdefault((play.is_run, len(play.cards)), []).append(play)
            trick = referee.trick
            for alike in by_shape.values():
                # A single two under `two_clears` beats anything, so it has no fixed position in the order.
                ranked = [each for each in alike if not trick.is_clearing_two(each)]
                for weaker, stronger in pairwise(ranked):
                    assert trick.strengths(weaker) <= trick.strengths(stronger), position(state)


@each_family
def test_apply_accepts_exactly_the_legal_moves(family):
    rng = Random(family)
    for referee, state in refereed_turns(family):
        if rng.random() < 0.2:
            offered = [move for choice in choices(state) for move in moves_of(choice)]
            tried = [*rng.sample(offered, min(4, len(offered))), *wild_moves(state, state.turn.player, rng, 6)]
            for move in tried:
                player = state.turn.player
                assert accepts(state, move, player) == referee.allows(move, player), f"{move}{position(state)}"


@each_family
def test_exactly_the_completions_are_offered_and_accepted_out_of_turn(family):
    rng = Random(family)
    for referee, state in refereed_turns(family):
        for player in set(state.seating) - {state.turn.player}:
            offered = [move for choice in interrupts(state, player) for move in moves_of(choice)]
            assert {in_referees_terms(referee, move) for move in offered} == referee.interrupts(player), position(state)
            if offered or rng.random() < 0.02:
                for move in (*offered, *wild_moves(state, player, rng, 4)):
                    assert accepts(state, move, player) == referee.allows(move, player), f"{move}{position(state)}"


@each_family
def test_a_joker_stands_for_what_the_move_says_or_else_for_a_set_or_the_strongest_run(family):
    rng = Random(family)
    for referee, state in refereed_turns(family):
        rules = state.setup.rules
        if not referee.is_playing_to_a_trick or not (rules.runs or rules.suit_lock):
            continue
        offered = [move for choice in choices(state) for move in moves_of(choice)]
        with_jokers = [move for move in offered if JOKER in move.cards and set(move.cards) != {JOKER}]
        for move in rng.sample(with_jokers, min(3, len(with_jokers))):
            nearby = tuple((rng.choice(move.cards) + rng.choice((-8, -4, -1, 1, 4, 8))) % JOKER for _ in move.joker_as)
            for joker_as in (), move.joker_as, nearby:
                tried = Move(Action.PLAY, move.cards, joker_as)
                meanings = referee.trick.meanings(move.cards, joker_as)
                assert accepts(state, tried, state.turn.player) == bool(meanings), f"{tried}{position(state)}"
                if meanings:
                    play = apply(state, state.turn.player, tried, rng)[1][0].play
                    assert set(readings(rules, play.cards, play.joker_as)) & set(meanings), f"{tried}{position(state)}"
