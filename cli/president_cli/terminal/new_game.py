"""The request for the game that the command line describes."""

from datetime import timedelta
from typing import Final

from president.v1.game_service_pb2 import CreateGameRequest, NewPlayer
from president_cli.house_rules import overrides

_USUAL_SEATS: Final = 4


def new_game(
    name: str,
    quick: bool,
    preset: str = "president",
    rule: tuple[str, ...] = (),
    open_seats: int | None = None,
    bots: int | None = None,
    bot_level: str = "heuristic",
    deals: int = 0,
    target_points: int = 0,
    **times: timedelta,
) -> CreateGameRequest:
    if open_seats is None:
        open_seats = max(1, _USUAL_SEATS - 1 - (bots or 0)) if quick else 0
    bot = NewPlayer(bot=f"BOT_LEVEL_{bot_level.upper()}")
    bots = _USUAL_SEATS - 1 - open_seats if bots is None else bots
    return CreateGameRequest(
        preset=preset,
        rules=overrides(rule),
        players=[NewPlayer(name="" if quick else name), *[NewPlayer()] * open_seats, *[bot] * bots],
        deal_count=deals,
        target_points=target_points,
        bot_delay=times.get("bot_delay"),
        turn_timeout=times.get("turn_timeout"),
        fill_with=bot.bot if quick else None,
    )
