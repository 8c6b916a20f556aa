"""A record as text to read."""

from collections import Counter
from collections.abc import Iterator

from president.v1.record_pb2 import GameRecord
from president_cli.house_rules import written_out
from president_cli.records.replaying import replay, setup_of
from president_engine import PRESETS, DealEnded, DealStarted, Rules, Setup, narrate
from president_engine.wording import counted, listed, spelled


def transcript(record: GameRecord) -> Iterator[str]:
    """Line by line, as far as the record holds up. Moves carry the numbers that an error would give them."""
    setup, names = setup_of(record), list(record.names)
    yield f"Game {record.game_id}: {', '.join(_rule_words(record.preset, setup.rules))}"
    yield f"Players: {listed(names)}"
    points: Counter[int] = Counter()
    for event, move_number in replay(record, setup):
        told = narrate(event, names)
        if isinstance(event, DealStarted):
            yield from ("", told, *_layout(event, setup, names))
        elif told:
            yield f"{move_number or '':>4}  {told}"
        if isinstance(event, DealEnded):
            points.update(dict(zip(event.finish_order, event.points, strict=True)))
    yield ""
    if points:
        yield f"Points: {', '.join(f'{names[player - 1]} {total}' for player, total in points.most_common())}"
    deals, moves = counted(record.deal_count, "deal"), counted(sum(len(deal.moves) for deal in record.deals), "move")
    yield f"The record follows the rules: {len(record.deals)} of {deals}, {moves}."


def _rule_words(preset_name: str, rules: Rules) -> list[str]:
    """The preset, and each option that differs from it."""
    usual = next((written_out(each.rules) for each in PRESETS if each.name == preset_name), {})
    changes = [f"{name}={value}".lower() for name, value in written_out(rules).items() if value != usual.get(name)]
    return [preset_name, *changes]


def _layout(event: DealStarted, setup: Setup, names: list[str]) -> Iterator[str]:
    for name, hand in zip(names, event.hands, strict=True):
        yield f"      {name} holds {spelled(hand)}."
    if stock := setup.scripted_deals[event.deal_number - 1].stock:
        yield f"      The stock is {spelled(stock)}."
