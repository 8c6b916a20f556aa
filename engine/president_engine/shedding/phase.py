"""The shedding phase: the first lead, passes, and a play's effects in the order in which they apply."""

from president_engine.events import (
    CardsPlayed,
    Event,
    Passed,
    RankOrderReversed,
    SuitsLocked,
    TrickEnd,
    TrickEnded,
    TurnSkipped,
    enter_phase,
)
from president_engine.moves import NOBODY, Action, Choice, Move, Player, check_action, check_held
from president_engine.refusals import Reason, Refusal
from president_engine.rules import FollowRank
from president_engine.shedding.clearing import clears_table
from president_engine.shedding.combinations import Combination
from president_engine.shedding.constraints import Constraints, is_equal_rank
from president_engine.shedding.offers import choices_from
from president_engine.shedding.places import is_foul, is_over, place_last_left, settle_place
from president_engine.shedding.reading import legal_combination
from president_engine.shedding.reversal import apply_revolution, end_trick_revolution, is_reversed
from president_engine.shedding.suit_lock import locked_suits
from president_engine.shedding.turns import first_with_cards, follower, holder_of_lead_card, leader_by_title
from president_engine.state import Phase, Play, State, Turn


def start(state: State, events: list[Event]) -> Turn | None:
    enter_phase(state, Phase.SHED, events)
    titled = leader_by_title(state)
    holder = NOBODY if titled else holder_of_lead_card(state)

    for player in state.clockwise_after(state.dealer):
        if not state.places[player - 1]:
            settle_place(state, player, False, events)
        if is_over(state):
            place_last_left(state, events)
            return None

    leader = first_with_cards(state, titled or holder or state.next_to(state.dealer))
    state.lead_card_due = state.setup.rules.must_play_lead_card and leader == holder
    return state.next_turn(leader)


def choices(state: State, turn: Turn) -> tuple[Choice, ...]:
    return choices_from(state.hand(turn.player), Constraints(state))


def make_move(state: State, turn: Turn, move: Move, events: list[Event]) -> Turn | None:
    if move.action is Action.PASS:
        return _pass(state, turn.player, move, events)
    return _play(state, turn.player, move, events)


def _pass(state: State, player: Player, move: Move, events: list[Event]) -> Turn:
    if not state.table:
        raise Refusal(Reason.LEADER_MUST_PLAY, "you lead this trick, so you must play")
    check_action(move, Action.PASS, "play or pass")
    state.passed += (player,)
    events.append(Passed(player))
    return _pass_turn(state, player, events)


def _play(state: State, player: Player, move: Move, events: list[Event]) -> Turn | None:
    check_action(move, Action.PLAY, "play or pass" if state.table else "lead with a play")
    check_held(state.hand(player), move.cards)
    constraints = Constraints(state)
    play = legal_combination(constraints, move.cards, move.joker_as)

    _put_on_table(state, player, play, events)
    _reverse_and_lock(state, constraints, play, events)
    settle_place(state, player, is_foul(constraints, play), events)
    if is_over(state):
        place_last_left(state, events)
        return None
    if reason := clears_table(constraints, play, state.table):
        return _end_trick(state, reason, events)
    _skip_after_equal(state, player, constraints, play, events)
    return _pass_turn(state, player, events)


def _put_on_table(state: State, player: Player, play: Combination, events: list[Event]) -> None:
    state.take_from_hand(player, play.cards)
    state.table += (Play(player, play.cards, play.joker_as),)
    state.lead_card_due = False
    state.skipped = NOBODY
    if not state.setup.rules.pass_locks:
        state.passed = ()
    events.append(CardsPlayed(state.table[-1], tuple(sorted(state.passed))))


def _reverse_and_lock(state: State, before: Constraints, play: Combination, events: list[Event]) -> None:
    apply_revolution(state, play)
    if is_reversed(state) != before.reversed:
        events.append(RankOrderReversed(not before.reversed))
    if not before.locked_suits and (suits := locked_suits(state)):
        events.append(SuitsLocked(suits))


def _skip_after_equal(
    state: State, player: Player, constraints: Constraints, play: Combination, events: list[Event]
) -> None:
    if (
        constraints.top
        and is_equal_rank(constraints.top, play)
        and constraints.rules.follow_rank is FollowRank.EQUAL_SKIPS
    ):
        state.skipped = follower(state, player)
        if state.skipped:
            events.append(TurnSkipped(state.skipped))


def _pass_turn(state: State, after: Player, events: list[Event]) -> Turn:
    if player := follower(state, after):
        return state.next_turn(player)
    return _end_trick(state, TrickEnd.ALL_PASSED, events)


def _end_trick(state: State, reason: TrickEnd, events: list[Event]) -> Turn:
    winner = state.table[-1].player
    state.table = ()
    state.passed = ()
    state.skipped = NOBODY
    end_trick_revolution(state)
    events.append(TrickEnded(winner, reason, is_reversed(state)))
    return state.next_turn(first_with_cards(state, winner))
