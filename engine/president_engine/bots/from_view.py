"""The position as one player sees it."""

from collections.abc import Sequence

from president_engine.events import CardsPlayed, Event, Phase, Title, TurnSkipped
from president_engine.kernel.first_lead import holder_of_lead_card, leader_by_title
from president_engine.kernel.packing import Seat, hidden_hand, pack, unpack
from president_engine.kernel.position import Position
from president_engine.kernel.trick import Trick, new_trick, replay
from president_engine.views import View


def read_position(view: View, events: Sequence[Event] = ()) -> Position:
    """The other hands have only their size. Without `events`, a skip is taken for a pass."""
    players = [view.players[number - 1] for number in view.seating]
    hands = [
        pack(view.rules.ladder, view.hand) if player.number == view.viewer else hidden_hand(player.card_count)
        for player in players
    ]
    position = Position(view.seating, hands, tuple([player.place for player in players]), _read_trick(view))
    for seat, player in enumerate(players):
        position.still_in |= (not player.place) << seat
        position.passed |= player.passed << seat
        position.president |= (player.title is Title.PRESIDENT) << seat
    if view.turn:
        position.on_turn = position.seat_of(view.turn.player)
        position.is_handing_over = view.phase is Phase.SHED and view.turn.count > 0
    if view.table:
        position.on_top = position.seat_of(view.table[-1].player)
        # A view shows a skip as a pass. They differ: the next play ends a skip even under `pass_locks`.
        for event in reversed(events):
            if isinstance(event, CardsPlayed):
                break
            if isinstance(event, TurnSkipped):
                position.skipped |= 1 << position.seat_of(event.player)
        position.passed &= ~position.skipped
    return position


def first_leader(view: View, position: Position) -> Seat:
    """Who would lead after the exchange, with these hands."""
    titles = {player.title: player.number for player in view.players}
    hands = {player: unpack(view.rules.ladder, position.hands[position.seat_of(player)]) for player in view.seating}
    after_dealer = view.seating.index(view.dealer) + 1
    clockwise = view.seating[after_dealer:] + view.seating[:after_dealer]
    titled = leader_by_title(view.rules, (titles[Title.PRESIDENT], titles[Title.LAST]))
    return position.seat_of(titled or holder_of_lead_card(view.rules, clockwise, hands.__getitem__) or clockwise[0])


def _read_trick(view: View) -> Trick:
    """A view has the order as it is now, which the plays on the table may have reversed."""
    rules = view.rules
    is_card_due = (
        rules.must_play_lead_card and not view.table and all(rules.lead_card in each.required for each in view.choices)
    )
    trick = replay(new_trick(rules, False, is_card_due and bool(view.choices)), view.table)
    return trick if trick.reversed == view.reversed else replay(new_trick(rules, True), view.table)
