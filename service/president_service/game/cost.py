"""What a game is expected to cost the server in time and storage, for the limit on new games."""

from math import ceil
from typing import Final

from president_service.schema.store_pb2 import Snapshot

DEFAULT_DEALS: Final = 3
_USUAL_SEATS: Final = 8
_USUAL_HAND: Final = 18


def cost_of(plan: Snapshot) -> int:
    """How many games this one counts as: 1 for a game of the default size."""
    deals = _expected_deals(plan) * max(1, len(plan.seats) / _USUAL_SEATS)
    if plan.shared.rules.runs:
        # Each turn lists every run that its hand can make, and a script can deal one hand nearly the whole deck.
        hands = (max(map(len, script.hands), default=0) for script in plan.scripts)
        deals += sum(max(0, (hand / _USUAL_HAND) ** 3 - 1) for hand in hands)
    return ceil(deals / DEFAULT_DEALS)


def _expected_deals(plan: Snapshot) -> int:
    """The leader scores at least the mean per deal, which bounds a game to `target_points` unless it stays tied."""
    shared, seats = plan.shared, len(plan.seats)
    points = shared.place_points[:seats] or list(range(seats))
    if shared.target_points and sum(points) > 0 and points.count(max(points)) == 1:
        return min(shared.deal_count, ceil(shared.target_points * seats / sum(points)) + 1)
    return shared.deal_count
