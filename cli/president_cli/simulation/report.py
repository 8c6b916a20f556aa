"""The standings, as a table for people or as data for programs."""

from typing import Final

from rich import box
from rich.table import Table

from president_cli.simulation.estimates import LEAST_MATCHES, Estimate
from president_cli.simulation.standings import Breakdown, Row

_HEADINGS: Final = {
    Breakdown.BOT: "Bot",
    Breakdown.TITLE: "Title held",
    Breakdown.SEAT: "Seat after dealer",
    Breakdown.TURN: "Order of play",
}


def as_table(standings: dict[Breakdown, dict[str, Row]], player_count: int) -> Table:
    notes = [f"Par is {(player_count + 1) / 2:g}. Ranges are 95% confidence intervals."]
    if any(row.place.matches < LEAST_MATCHES for rows in standings.values() for row in rows.values()):
        notes.append("Play more games for those that are missing.")
    notes.append("Seat and order of play count only deals without titles.")
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, caption="\n" + "\n".join(notes), caption_justify="left")
    table.add_column("")
    for heading in ("Hands", "Mean place", "Came first"):
        table.add_column(heading, justify="right", no_wrap=True)
    for breakdown, rows in standings.items():
        if rows:
            table.add_row(_HEADINGS[breakdown], style="bold")
        for label, row in rows.items():
            table.add_row(
                f"  {label.replace('_', '-')}",
                f"{row.place.count:,}",
                as_text(row.place.estimate(), "4.2f"),
                as_text(row.first.estimate(), "5.1%"),
            )
    return table


def as_text(estimate: Estimate, style: str) -> str:
    if estimate.interval is None:
        return f"{estimate.value:{style}}"
    low, high = estimate.interval
    return f"{estimate.value:{style}} ({low:{style}} to {high:{style}})"


def as_data(standings: dict[Breakdown, dict[str, Row]]) -> dict[str, object]:
    return {
        breakdown: {
            label: {
                "hands": row.place.count,
                "places": row.places,
                "mean_place": _rounded(row.place.estimate()),
                "first": _rounded(row.first.estimate()),
            }
            for label, row in rows.items()
        }
        for breakdown, rows in standings.items()
    }


def _rounded(estimate: Estimate) -> dict[str, object]:
    interval = estimate.interval and [round(bound, 4) for bound in estimate.interval]
    return {"value": round(estimate.value, 4), "interval": interval}
