"""Plays a whole game against two bots over gRPC. It knows no rules, and outlives a restart of the server."""

import argparse
import os
import random
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

import grpc

from president.v1.game_pb2 import BOT_LEVEL_HEURISTIC, Game
from president.v1.game_service_pb2 import CreateGameRequest, MakeMoveRequest, NewPlayer, WatchGameRequest
from president.v1.game_service_pb2_grpc import GameServiceStub
from president.v1.moves_pb2 import MOVE_ACTION_DRAW, Choice, Move

T = TypeVar("T")
Metadata = list[tuple[str, str]]

CHANNEL_OPTIONS = [
    ("grpc.service_config", (Path(__file__).parent.parent / "grpc-service-config.json").read_text()),
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),  # A client that only watches sends no data.
    ("grpc.max_reconnect_backoff_ms", 2_000),
]
PASSING_FAILURES = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)
MAX_FAILURES = 30


def play(service: GameServiceStub, preset: str, deal_count: int, bot_delay_ms: int) -> Game:
    bot = NewPlayer(bot=BOT_LEVEL_HEURISTIC)
    request = CreateGameRequest(
        preset=preset,
        players=[NewPlayer(name="Ada"), bot, bot],
        deal_count=deal_count,
        request_id=secrets.token_urlsafe(),  # Every attempt has the same id, so they make one game between them.
    )
    request.bot_delay.FromMilliseconds(bot_delay_ms)
    created = retry(partial(service.CreateGame, request, metadata=bearer(os.environ.get("PRESIDENT_API_KEY"))))
    print("game", created.game.game_id)

    player = bearer(created.credentials[0].token)
    game: Game = created.game
    for game in views(service, created.game.game_id, player):
        if game.you.choices:
            take_turn(service, game, player)
    return game


def views(service: GameServiceStub, game_id: str, player: Metadata) -> Iterator[Game]:
    """Follows the game to its end. gRPC never resumes a stream, so this opens another where the last one broke."""
    request = WatchGameRequest(game_id=game_id, after_sequence=0, include_game=True)
    failures = 0
    while True:
        try:
            for update in service.WatchGame(request, metadata=player):
                failures = 0
                for event in update.events:
                    print(event.sequence, event.WhichOneof("payload"))
                    request.after_sequence = event.sequence
                if update.HasField("game"):
                    request.after_sequence = update.game.sequence  # After a reset, this goes back.
                    yield update.game
            return
        except grpc.RpcError as error:
            failures += 1
            back_off(error, failures)


def take_turn(service: GameServiceStub, game: Game, player: Metadata) -> None:
    # The turn's number makes a retry safe: the server never takes two moves for one turn.
    request = MakeMoveRequest(game_id=game.game_id, turn_number=game.turn.number, move=move_from(game.you.choices[0]))
    try:
        retry(partial(service.MakeMove, request, metadata=player))
    except grpc.RpcError as error:
        # ABORTED means that the turn has gone by. The stream tells what became of it.
        if error.code() != grpc.StatusCode.ABORTED:
            raise


def move_from(choice: Choice) -> Move:
    if choice.action == MOVE_ACTION_DRAW:
        return Move(action=choice.action, positions=range(choice.pick))
    return Move(action=choice.action, cards=[*choice.required, *choice.pool[: choice.pick]], joker_as=choice.joker_as)


def retry(call: Callable[[], T]) -> T:
    failures = 0
    while True:
        try:
            return call()
        except grpc.RpcError as error:
            failures += 1
            back_off(error, failures)


def back_off(error: grpc.RpcError, failures: int) -> None:
    """Waits before another attempt, or raises the error if none would help."""
    if error.code() not in PASSING_FAILURES or failures > MAX_FAILURES:
        raise error
    print("trying again after", error.code().name, file=sys.stderr)
    time.sleep(min(0.1 * 2**failures, 2) * random.uniform(0.5, 1))


def bearer(token: str | None) -> Metadata:
    return [("authorization", f"Bearer {token}")] if token else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--address", default="localhost:50051")
    parser.add_argument("--preset", default="president")
    parser.add_argument("--deals", type=int, default=1)
    parser.add_argument("--bot-delay-ms", type=int, default=100)
    flags = parser.parse_args()
    with grpc.insecure_channel(flags.address, CHANNEL_OPTIONS) as channel:
        try:
            game = play(GameServiceStub(channel), flags.preset, flags.deals, flags.bot_delay_ms)
        except grpc.RpcError as error:
            sys.exit(f"{error.code().name}: {error.details()}")
    for player in game.players:
        print(f"{player.name}: {player.points} points")


if __name__ == "__main__":
    main()
