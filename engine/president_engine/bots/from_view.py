"""The position as one player sees it."""

from collections.abc import Sequence

from president_engine.events import CardsPlayed, Event, Title, TurnSkipped
from president_engine.kernel.packing import hidden_hand, pack
from president_engine.kernel.position import Position
from president_engine.kernel.rebuilding import rebuild_position, rebuild_trick
from president_engine.moves import NOBODY, Player
from president_engine.views import View


def read_position(view: View, events: Sequence[Event] = ()) -> Position:
    """The other hands have only their size. Without `events`, a skipped player counts as passed."""
    rules, skipped = view.rules, _skipped(events) if events and view.table else []
    hands, places, passed, president = [], [], [], NOBODY
    for number in view.seating:
        player = view.players[number - 1]
        hands.append(pack(rules.ladder, view.hand) if number == view.viewer else hidden_hand(player.card_count))
        places.append(player.place)
        if player.passed and number not in skipped:
            passed.append(number)
        if player.title is Title.PRESIDENT:
            president = number
    is_card_due = rules.must_play_lead_card and not view.table and _all_need_lead_card(view)
    trick = rebuild_trick(rules, view.table, is_card_due, view.reversed, by_jacks=True)
    return rebuild_position(view.seating, hands, places, trick, view.table, view.turn, passed, skipped, president)


def _skipped(events: Sequence[Event]) -> list[Player]:
    """Whom the top play skipped. A view shows them as passed, but the next play ends a skip even under `pass_locks`."""
    skipped = []
    for event in reversed(events):
        if isinstance(event, CardsPlayed):
            break
        if isinstance(event, TurnSkipped):
            skipped.append(event.player)
    return skipped


def _all_need_lead_card(view: View) -> bool:
    return bool(view.choices) and all(view.rules.lead_card in choice.required for choice in view.choices)
