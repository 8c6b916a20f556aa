"""What every benchmark is given, and what it gives back."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Options:
    rounds: int
    seconds: int
    warm_up: int
    rate: int
    redis_server: Path

    def without_peer(self) -> "Options":
        """The long warm-up is for the peer's compiler, and President has none."""
        return replace(self, warm_up=min(self.warm_up, 2))


class Row(NamedTuple):
    measure: str
    figure: str
    target: str = "none"
    met: bool | None = None
    detail: str = ""


def markdown(rows: list[Row]) -> str:
    verdicts = {True: "met", False: "**missed**", None: ""}
    lines = ["| Measure | Figure | Target | | Detail |", "|---|---|---|---|---|"]
    lines += [f"| {row.measure} | {row.figure} | {row.target} | {verdicts[row.met]} | {row.detail} |" for row in rows]
    return "\n".join(lines)
