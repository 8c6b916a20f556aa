"""The game as it stands: the lobby, the deal, a player's choices, and the final standings."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Final

from rich.columns import Columns
from rich.console import RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from president.v1 import game_pb2 as games
from president.v1.game_pb2 import Game, Player
from president.v1.moves_pb2 import MOVE_ACTION_DISCARD, MOVE_ACTION_GIVE, MOVE_ACTION_PASS
from president_cli.durations import rounded
from president_cli.terminal.menu import entries, needs_typing
from president_cli.terminal.screen import Tone, cards_of, faces, line, suit_signs
from president_engine.wording import counted

_TITLES: Final = {
    games.TITLE_PRESIDENT: "president",
    games.TITLE_VICE_PRESIDENT: "vice-president",
    games.TITLE_VICE_LAST: "vice-last",
    games.TITLE_LAST: "last",
}
_ENDINGS: Final = {
    games.END_REASON_COMPLETED: "Game over",
    games.END_REASON_ABANDONED: "The game has ended, since nobody was playing",
    games.END_REASON_FORFEIT: "Game over, by forfeit",
}


def lobby(game: Game, now: datetime) -> Iterator[Text]:
    """`now` is the server's time."""
    seats = ", ".join(player.name or ("(reserved)" if game.seats_reserved else "(open)") for player in game.players)
    is_full = all(player.kind != games.PLAYER_KIND_OPEN for player in game.players)
    yield line(f"Waiting for {'the start' if game.hold and is_full else 'players'}: {seats}")
    if game.hold:
        yield line("The table is held: even when it is full, it waits for its host to start it.", tone=Tone.NOTICE)
    if game.party_size:
        yield line(f"Others are let in once your party of {game.party_size} is whole.", tone=Tone.NOTICE)
    if game.HasField("start_time"):
        wait = rounded(game.start_time.ToDatetime(UTC) - now)
        yield line(f"The game starts in {wait} at the latest, with bots in any open seats.", tone=Tone.NOTICE)


def forfeit_rule(game: Game) -> Text:
    missing = "a turn" if game.forfeit_after == 1 else f"{game.forfeit_after} turns in a row"
    return line(f"You forfeit this game if you leave it, or miss {missing}.", tone=Tone.NOTICE)


def way_back_from_away(game: Game) -> Text:
    if game.allow_autoplay:
        return line("Type auto to play for yourself again.", tone=Tone.NOTICE)
    short = game.away_turn_timeout.ToTimedelta()
    clock = f" Until then, you have {rounded(short)} for each turn." if short else ""
    return line(f"Make a move to be back.{clock}", tone=Tone.NOTICE)


def deal(game: Game) -> Iterator[RenderableType]:
    yield _banner(" · ".join(_heading(game)))
    yield _grid([_player_row(game, game.players[number - 1]) for number in game.seating])
    plays = Text(" · ").join(cards_of(play.cards, play.joker_as) for play in game.table)
    piles = [(line("Table"), plays or line("empty", tone=Tone.QUIET))]
    if game.you.won_cards:
        piles.append((line("Won"), faces(game.you.won_cards)))
    if game.you.hand:
        piles.append((line("Hand"), faces(game.you.hand)))
    yield Padding(_grid(piles), (1, 0), expand=False)


def choices(game: Game) -> Iterator[RenderableType]:
    offered, turn = game.you.choices, game.turn
    other = game.players[turn.other_player - 1].name
    if positions := offered[0].position_count:
        yield line(f"Draw {counted(turn.count, 'card')} blind from {other}. Type positions 1 to {positions}, or any.")
    elif offered[0].action == MOVE_ACTION_GIVE:
        yield line(f"Give {counted(turn.count, 'card')} to {other}.")
    elif offered[0].action == MOVE_ACTION_DISCARD:
        yield line(f"Discard {counted(turn.count, 'card')}.")
    labelled = numbered([faces(move.cards) for move in entries(offered)])
    if offered[-1].action == MOVE_ACTION_PASS:
        labelled.append(line(line(" p) ", tone=Tone.QUIET), "pass"))
    if labelled:
        yield Columns(labelled, padding=(0, 2))
    for choice in filter(needs_typing, offered):
        required = line(faces(choice.required), " and ") if choice.required else ""
        yield line("Type ", required, f"any {choice.pick} of ", faces(choice.pool))
    if turn.HasField("deadline"):
        yield line(f"Move by {turn.deadline.ToDatetime(UTC).astimezone():%H:%M:%S}.", tone=Tone.NOTICE)


def invitation_to_jump_in(game: Game) -> Text:
    return line("Type j to jump in with ", faces(entries(game.you.interrupts)[0].cards), tone=Tone.NOTICE)


def numbered(texts: Sequence[Text]) -> list[Text]:
    return [line(line(f"{number:2}) ", tone=Tone.QUIET), text) for number, text in enumerate(texts, 1)]


def standings(game: Game) -> Iterator[RenderableType]:
    yield _banner(_ENDINGS.get(game.end_reason, "The game was ended early"))
    seated = [player for player in game.players if player.kind != games.PLAYER_KIND_OPEN]
    ranked = sorted(seated, key=lambda player: (player.forfeited, -player.points))
    yield _grid(
        [
            (_name(game, each), line(counted(each.points, "point")), line("forfeited" * each.forfeited))
            for each in ranked
        ]
    )


def _banner(title: str) -> Padding:
    return Padding(Rule(line(title, tone=Tone.LOUD), align="left", style="dim"), (1, 0, 0, 0))


def _heading(game: Game) -> Iterator[str]:
    if game.target_points:
        yield from (f"Deal {game.deal_number}", f"playing to {counted(game.target_points, 'point')}")
    else:
        yield f"Deal {game.deal_number} of {game.deal_count}"
    if game.paused:
        yield "paused"
    if game.stock_count:
        yield f"{game.stock_count} in the stock"
    if game.contenders:
        yield "contest"
    if game.reversed:
        yield "lower ranks win"
    if game.locked_suits:
        yield f"locked to {suit_signs(game.locked_suits)}"


def _player_row(game: Game, player: Player) -> tuple[Text, ...]:
    won = f" + {player.won_count} won" if player.won_count else ""
    holding = f"place {player.place}" if player.place else counted(player.card_count, "card") + won
    notes = {
        _TITLES.get(player.title, ""): player.title in _TITLES,
        "passed": player.passed,
        "contending": player.number in game.contenders,
        "away": player.away,
        "forfeited": player.forfeited,
        "host": player.number == game.host and sum(not each.bot for each in game.players) > 1,
        f"{player.newcomer.name} from the next deal": player.HasField("newcomer"),
    }
    return (
        line("▶ " if player.number == game.turn.player else "  ", _name(game, player)),
        line(holding),
        line(counted(player.points, "point"), tone=Tone.QUIET),
        line(", ".join(note for note, applies in notes.items() if applies)),
    )


def _name(game: Game, player: Player) -> Text:
    return line(player.name, " (you)", tone=Tone.LOUD) if player.number == game.you.player else line(player.name)


def _grid(rows: Sequence[Sequence[Text]]) -> Table:
    grid = Table.grid(padding=(0, 2))
    for row in rows:
        grid.add_row(*row)
    return grid
