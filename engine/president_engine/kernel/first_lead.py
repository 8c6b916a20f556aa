"""Who leads the first trick."""

from collections.abc import Callable

from president_engine.moves import NOBODY, Player
from president_engine.playing_cards import Cards
from president_engine.rules import LaterLead, Rules


def leader_by_title(rules: Rules, ranking: tuple[Player, ...]) -> Player:
    if not ranking or rules.later_lead is LaterLead.LEAD_CARD:
        return NOBODY
    return ranking[0] if rules.later_lead is LaterLead.PRESIDENT else ranking[-1]


def holder_of_lead_card(rules: Rules, players: tuple[Player, ...], hand_of: Callable[[Player], Cards]) -> Player:
    return next((player for player in players if rules.lead_card in hand_of(player)), NOBODY)
