"""Who leads, and who follows."""

from president_engine.moves import NOBODY, Player
from president_engine.rules import LaterLead
from president_engine.state import State


def leader_by_title(state: State) -> Player:
    later_lead = state.setup.rules.later_lead
    if not state.ranking or later_lead is LaterLead.LEAD_CARD:
        return NOBODY
    return state.ranking[0] if later_lead is LaterLead.PRESIDENT else state.ranking[-1]


def holder_of_lead_card(state: State) -> Player:
    for player in state.clockwise_after(state.dealer):
        if state.setup.rules.lead_card in state.hand(player):
            return player
    return NOBODY


def first_with_cards(state: State, player: Player) -> Player:
    """Returns `player` if they have cards, and otherwise the next player clockwise who does."""
    while not state.hand(player):
        player = state.next_to(player)
    return player


def follower(state: State, after: Player) -> Player:
    """The next player who has cards, has not passed and did not make the top play, if there is one."""
    barred = NOBODY if state.setup.rules.may_top_own else state.table[-1].player
    for player in state.clockwise_after(after):
        if player not in state.passed and player != state.skipped and player != barred and state.hand(player):
            return player
    return NOBODY
