"""A record as text to read."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Final

from president.v1 import game_pb2 as games
from president.v1.record_pb2 import GameRecord, RecordedMove
from president_cli.house_rules import differences
from president_cli.records.holders import Seats
from president_cli.records.incidents import Incidents, clock_time
from president_cli.records.replaying import deals_of, replay, setup_of
from president_engine import PRESETS, DealEnded, DealStarted, Setup, narrate
from president_engine.wording import counted, listed, spelled

_ENDINGS: Final = {
    games.END_REASON_COMPLETED: "The game was played to its end.",
    games.END_REASON_HOST: "The host ended the game.",
    games.END_REASON_EXPIRED: "The game expired, since nobody touched it.",
    games.END_REASON_DELETED: "The game was deleted.",
    games.END_REASON_ABANDONED: "The game was abandoned: nobody was playing.",
    games.END_REASON_FORFEIT: "The game ended by forfeit.",
}


def transcript(record: GameRecord) -> Iterator[str]:
    """Yields lines up to the first fault, and then raises `BadRecord`. Moves are numbered as in its message."""
    setup, seats = setup_of(record), Seats(record)
    incidents = Incidents(record, seats)
    usual = next((each.rules for each in PRESETS if each.name == record.preset), None)
    yield f"Game {record.game_id}: {', '.join([record.preset, *differences(setup.rules, usual)])}"
    yield f"Players: {listed(seats.names)}"
    if record.place_points:
        yield f"Points by place: {', '.join(map(str, record.place_points))}"
    if record.target_points:
        yield f"Target: {counted(record.target_points, 'point')}"
    if record.scripted:
        yield "The game was scripted: its creator laid out cards."
    yield from incidents.in_lobby()
    points: Counter[int] = Counter()
    for event, move, move_number in replay(record, setup):
        if move:
            yield from map(_numbered, chain(incidents.in_play(before=move), seats.changes(before=move)))
        told = narrate(event, seats.names)
        if isinstance(event, DealStarted):
            yield from ("", told, *map(_numbered, _layout(event, setup, seats.names)))
        elif told:
            yield _numbered(told + _remarks(move) if move else told, move_number)
        if isinstance(event, DealEnded):
            points.update(dict(zip(event.finish_order, event.points, strict=True)))
    yield from map(_numbered, chain(incidents.in_play(), seats.changes()))
    yield ""
    if ending := _ENDINGS.get(record.end_reason):
        yield ending
    if points:
        yield f"Points: {', '.join(f'{seats.title(player)} {total}' for player, total in points.most_common())}"
    if forfeited := [holder.name for holder in record.holders if holder.forfeited]:
        yield f"Forfeited: {listed(forfeited)}"
    deals = f"{len(record.deals)} of {counted(record.deal_count, 'deal')}"
    unfinished = " and an unfinished one" if record.HasField("unfinished_deal") else ""
    moves = counted(sum(len(deal.moves) for deal in deals_of(record)), "move")
    yield f"The record follows the rules: {deals}{unfinished}, {moves}."


def _remarks(move: RecordedMove) -> str:
    automatic = " (automatic)" * move.automatic
    if not move.HasField("connected"):
        return automatic
    return f"{automatic} (timed out at {clock_time(move.time)}, {'connected' if move.connected else 'not connected'})"


def _numbered(line: str, move_number: int = 0) -> str:
    return f"{move_number or '':>4}  {line}"


def _layout(event: DealStarted, setup: Setup, names: list[str]) -> Iterator[str]:
    for name, hand in zip(names, event.hands, strict=True):
        yield f"{name} holds {spelled(hand)}."
    if stock := setup.scripted_deals[event.deal_number - 1].stock:
        yield f"The stock is {spelled(stock)}."
