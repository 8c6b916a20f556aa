"""`PlayGame` on a generated stub, with none of the SDK's retries or mended status codes."""

import queue
from contextlib import contextmanager, suppress

import grpc

from president.v1 import game_service_pb2 as pb
from tests.support.api import TIMEOUT, bearer


@contextmanager
def play_game(service, token, timeout=TIMEOUT, **watch):
    """Yields the stream and a function that sends a move. As in a real client, the sending side stays open."""
    outbox = queue.SimpleQueue()
    outbox.put(pb.PlayGameRequest(watch=watch))
    stream = service.PlayGame(iter(outbox.get, None), metadata=bearer(token), timeout=timeout)
    try:
        yield stream, lambda **move: outbox.put(pb.PlayGameRequest(move=move))
    finally:
        stream.cancel()
        outbox.put(None)


@contextmanager
def playing(service, created):
    """Yields the open stream of the player on turn, and a function that moves on it and returns the answer."""
    game = created.game
    token = created.credentials[game.turn.player - 1].token

    def move():
        hint = service.SuggestMove(pb.SuggestMoveRequest(game_id=game.game_id), metadata=bearer(token))
        send(turn_number=hint.turn_number, move=hint.move)
        return next(update for update in stream if not update.heartbeat)

    with play_game(service, token, game_id=game.game_id) as (stream, send):
        assert next(stream).game.you.hand
        yield stream, move


def ending(stream):
    """Reads the stream to its end, and returns its status code."""
    with suppress(grpc.RpcError):
        list(stream)
    return stream.code()
