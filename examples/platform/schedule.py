"""Who plays which cards. A board is one shuffle, dealt alike at every table, so that luck can be taken out."""

import secrets
import shlex
from collections.abc import Iterator, Sequence
from datetime import timedelta
from random import SystemRandom

from president.v1.game_pb2 import BOT_LEVEL_HEURISTIC, REMATCH_OFF
from president.v1.game_service_pb2 import CreateGameRequest, NewPlayer
from president.v1.moves_pb2 import Hand, ScriptedDeal

TABLE_SIZE = 4
DECK = [rank + suit for rank in ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A") for suit in "CDHS"]

_rng = SystemRandom()


def draw_up(
    tournament: str, entrants: Sequence[str], board_count: int, in_a_hurry: bool
) -> Iterator[CreateGameRequest]:
    """A game of one deal for each board and table. Every entrant plays every board once, in a random seat."""
    for board in range(1, board_count + 1):
        deck = _rng.sample(DECK, len(DECK))
        deal = ScriptedDeal(hands=[Hand(cards=deck[seat::TABLE_SIZE]) for seat in range(TABLE_SIZE)])
        for players in _tables(entrants):
            request = CreateGameRequest(
                players=players,
                deal_count=1,
                scripted_deals=[deal],
                labels={"tournament": tournament, "board": str(board)},
                hold=True,
                turn_timeout=timedelta(seconds=30),
                forfeit_after=3,
                allow_hints=False,
                allow_autoplay=False,
                rematch=REMATCH_OFF,
                request_id=secrets.token_urlsafe(),
            )
            if in_a_hurry:
                request.bot_delay.FromSeconds(0)
            yield request


def arguments_of(plan: Sequence[CreateGameRequest]) -> str:
    """The arguments of `start` that would produce this plan. The order of the entrants makes no difference."""
    entrants = sorted({player.external_id for request in plan for player in request.players if player.external_id})
    boards = len({request.labels["board"] for request in plan})
    return f"{shlex.join(entrants)} --boards {boards}" + (" --simulate" if plan[0].HasField("bot_delay") else "")


def _tables(entrants: Sequence[str]) -> list[list[NewPlayer]]:
    # A real platform would send a display name, and its own user id as the external id.
    seats = [NewPlayer(name=entrant, external_id=entrant) for entrant in entrants]
    seats += [NewPlayer(bot=BOT_LEVEL_HEURISTIC)] * (-len(seats) % TABLE_SIZE)
    _rng.shuffle(seats)
    return [seats[first : first + TABLE_SIZE] for first in range(0, len(seats), TABLE_SIZE)]
