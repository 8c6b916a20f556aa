"""Who leads the first trick."""

from president_engine.kernel.packing import Seat, first_after, holds
from president_engine.kernel.position import Position
from president_engine.moves import Player
from president_engine.rules import LaterLead


def first_lead(position: Position, dealer: Player, ranking: tuple[Player, ...]) -> tuple[Seat, bool]:
    """Returns the leader's seat, and whether holding the lead card decided it. Only the ends of `ranking` are read."""
    rules, dealers_seat = position.rules, position.seat_of(dealer)
    if ranking and rules.later_lead is not LaterLead.LEAD_CARD:
        return position.seat_of(ranking[0] if rules.later_lead is LaterLead.PRESIDENT else ranking[-1]), False
    holders = sum([holds(rules.ladder, hand, rules.lead_card) << seat for seat, hand in enumerate(position.hands)])
    if holders:
        return first_after(dealers_seat, holders), True
    return (dealers_seat + 1) % len(position.players), False
