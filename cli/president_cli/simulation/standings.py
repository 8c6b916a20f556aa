"""Sums outcomes up by bot, title, seat and order of play."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Final

from president_cli.simulation.estimates import Mean
from president_cli.simulation.matches import Outcome, Simulation
from president_engine import Title

_TITLES: Final = {
    Title.PRESIDENT: "president",
    Title.VICE_PRESIDENT: "vice_president",
    None: "none",
    Title.VICE_LAST: "vice_last",
    Title.LAST: "last",
}


class Breakdown(StrEnum):
    BOT = "by_bot"
    TITLE = "by_title"
    SEAT = "by_seat"
    TURN = "by_turn"


class Row:
    """The record of one bot, title or seat."""

    def __init__(self, player_count: int) -> None:
        self.places = [0] * player_count
        self.place = Mean(1, player_count)
        self.first = Mean(0, 1)

    def add_match(self, places: list[int]) -> None:
        for place in places:
            self.places[place - 1] += 1
        self.place.add_match(places)
        self.first.add_match([place == 1 for place in places])


def tally(simulation: Simulation, matches: Iterable[list[Outcome]]) -> dict[Breakdown, dict[str, Row]]:
    """Leaves out rows that never came up, such as titles in games of one deal."""
    count = len(simulation.bots)
    positions = [str(position) for position in range(1, count + 1)]
    labels = {
        Breakdown.BOT: simulation.bots,
        Breakdown.TITLE: list(_TITLES.values()),
        Breakdown.SEAT: positions,
        Breakdown.TURN: positions,
    }
    rows = {breakdown: {label: Row(count) for label in labels[breakdown]} for breakdown in Breakdown}
    for outcomes in matches:
        places = defaultdict(list)
        for outcome in outcomes:
            for key in _rows_of(outcome):
                places[key].append(outcome.place)
        for (breakdown, label), taken in places.items():
            rows[breakdown][label].add_match(taken)
    return {
        breakdown: {label: row for label, row in by_label.items() if row.place.count}
        for breakdown, by_label in rows.items()
    }


def _rows_of(outcome: Outcome) -> Iterator[tuple[Breakdown, str]]:
    yield Breakdown.BOT, outcome.bot
    if outcome.titled_deal:
        yield Breakdown.TITLE, _TITLES[outcome.title]
    else:
        # Only deals without titles count here: titles decide the lead and the seating, which would bias these rows.
        yield Breakdown.SEAT, str(outcome.seat)
        yield Breakdown.TURN, str(outcome.turn)
