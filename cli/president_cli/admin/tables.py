"""Games and feed entries as lines for people. Every line that this module returns is safe to print."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp
from rich.cells import cell_len

from president.v1.game_pb2 import PLAYER_KIND_OPEN, Game, Player
from president.v1.game_service_pb2 import Presence
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_ENDED, FeedEntry, FeedPlayer
from president_cli.durations import rounded
from president_cli.plain_text import plain


def game_list(games: Sequence[Game], now: datetime) -> Iterator[str]:
    rows = [
        (
            game.game_id,
            status(game),
            f"{game.deal_number}/{game.deal_count}",
            rounded(now - game.update_time.ToDatetime(UTC)),
            game.queue or game.preset,
            ", ".join(map(_name, game.players)),
        )
        for game in games
    ]
    return _columns([("GAME", "STATUS", "DEAL", "IDLE", "TYPE", "PLAYERS"), *rows] if rows else [("No games match.",)])


def game_details(game: Game, presence: Presence | None, now: datetime) -> Iterator[str]:
    facts = {
        "Game": game.game_id,
        "Status": status(game),
        "Preset": game.preset,
        "Queue": game.queue,
        "Labels": _labels(game.labels),
        "Deal": f"{game.deal_number} of {game.deal_count}",
        "Created": _time(game.create_time),
        "Last event": f"{_time(game.update_time)}, {rounded(now - game.update_time.ToDatetime(UTC))} ago",
        "Waits for": _waits_for(game),
        "Rematch": game.next_game_id,
    }
    yield from _columns([(label, fact) for label, fact in facts.items() if fact])
    yield ""
    seats = [
        (str(each.number), _name(each), each.external_id, str(each.card_count), str(each.points), notes)
        for each in game.players
        for notes in [", ".join(_notes(game, each, presence))]
    ]
    yield from _columns([("SEAT", "NAME", "ID", "CARDS", "POINTS", "NOTES"), *seats])


def status(game: Game) -> str:
    if game.end_reason:
        return f"{_word(game, 'status')} ({_word(game, 'end_reason')})"
    return "paused" if game.paused else _word(game, "status")


def feed_line(entry: FeedEntry) -> str:
    details = "; ".join(filter(None, _feed_details(entry)))
    return plain(f"{_time(entry.time)}  {entry.game_id:12}  {_word(entry, 'kind'):16}  {details}").rstrip()


def _feed_details(entry: FeedEntry) -> Iterator[str]:
    yield f"seat {entry.player} {entry.external_id}".rstrip() if entry.player else entry.external_id
    yield _word(entry, "seat_change")
    if entry.HasField("report"):
        yield f"{_word(entry.report, 'reason')}, by {entry.report.external_id or f'seat {entry.report.player}'}"
    if entry.HasField("result"):
        yield f"deal {entry.result.deal_number}"
    yield _word(entry, "end_reason")
    if entry.kind == FEED_ENTRY_KIND_GAME_ENDED:
        yield ", ".join(_standing(each) for each in sorted(entry.players, key=lambda each: each.place) if each.place)
    yield entry.note and f"note: {entry.note}"
    yield entry.queue and f"queue {entry.queue}"
    yield _labels(entry.labels)


def _standing(player: FeedPlayer) -> str:
    return f"{player.place}. {player.external_id or f'seat {player.number}'}{' (forfeited)' * player.forfeited}"


def _waits_for(game: Game) -> str:
    if game.end_reason:
        return ""
    if game.paused:
        return "the pause to be lifted"
    if game.turn.player:
        deadline = f"until {_time(game.turn.deadline)}" if game.turn.HasField("deadline") else "with no clock"
        return f"seat {game.turn.player} to move, {deadline}"
    awaited = "StartGame" if game.hold else "players"
    return f"{awaited}, until {_time(game.start_time)}" if game.HasField("start_time") else awaited


def _notes(game: Game, player: Player, presence: Presence | None) -> Iterator[str]:
    if presence is not None and player.kind != PLAYER_KIND_OPEN and not player.bot:
        yield "connected" if player.number in presence.connected else "not connected"
    notes = {
        "bot": player.bot,
        "host": player.number == game.host,
        "away": player.away,
        "forfeited": player.forfeited,
        f"promised to {player.newcomer.name}": player.HasField("newcomer"),
    }
    yield from (note for note, applies in notes.items() if applies)


def _name(player: Player) -> str:
    return player.name or "(open)"


def _labels(labels: Mapping[str, str]) -> str:
    return " ".join(f"{key}={value}" for key, value in sorted(labels.items()))


def _time(time: Timestamp) -> str:
    return f"{time.ToDatetime(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _word(message: Message, field: str) -> str:
    """An enum field's value in lower case, without its prefix. It is the number if only a newer server knows it."""
    enum: Any = message.DESCRIPTOR.fields_by_name[field].enum_type
    number, values = getattr(message, field), enum.values_by_number
    if number not in values:
        return str(number)
    name: str = values[number].name.removeprefix(values[0].name.removesuffix("UNSPECIFIED"))
    return name.lower().replace("_", " ") if number else ""


def _columns(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Nothing is wrapped or cut short, so that an id can be copied whole."""
    safe = [list(map(plain, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*safe, strict=True)]
    for row in safe:
        yield "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
