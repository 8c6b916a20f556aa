"""The few parts of the API's JSON that a player writes and reads."""

import json
from typing import Any

from google.protobuf import json_format
from google.rpc.code_pb2 import Code
from google.rpc.status_pb2 import Status

from president.v1.moves_pb2 import Choice, Move, MoveAction
from president_cli.loadtest.client import Update
from president_client import PresidentError, ServerError, Unavailable

FAULTS = (ValueError, LookupError, TypeError, AttributeError, json_format.ParseError)
"""What reading a malformed message raises."""


def turn_move(turn: int, move: Move) -> dict[str, Any]:
    fields = {
        "action": MoveAction.Name(move.action),
        "cards": list(move.cards),
        "jokerAs": list(move.joker_as),
        "positions": list(move.positions),
    }
    return {"turnNumber": turn, "move": fields}


def update_from(message: dict[str, Any]) -> Update:
    # Picking out the few fields needed costs a fraction of `json_format.Parse`.
    update = Update(reset=message.get("reset", False))
    for event in message.get("events", ()):
        update.sequences.append(event["sequence"])
        if started := event.get("turnStarted"):
            update.turn, update.choices = started["turn"]["number"], _choices(started)
        elif "dealStarted" in event:
            update.deal = event["dealStarted"]["dealNumber"]
        elif "gameEnded" in event:
            update.ended = True
    if game := message.get("game"):
        update.view_sequence, update.deal = game["sequence"], game["dealNumber"]
        update.ended = game["status"] != "GAME_STATUS_PLAYING"
        if not update.ended:
            update.turn, update.choices = game["turn"]["number"], _choices(game["you"])
    return update


def _choices(holder: dict[str, Any]) -> list[Choice]:
    return [
        Choice(
            action=each["action"],
            required=each["required"],
            pool=each["pool"],
            pick=each["pick"],
            joker_as=each["jokerAs"],
        )
        for each in holder["choices"]
    ]


def refusal(http_status: int, body: bytes) -> PresidentError:
    try:
        error = json.loads(body)["error"]
        return error_from(error | {"code": Code.Value(error["status"])})
    except FAULTS:
        # A proxy answered, or some other service.
        kind, code = (Unavailable, "UNAVAILABLE") if http_status in (502, 503, 504) else (ServerError, "UNKNOWN")
        return kind(code, f"HTTP status {http_status}, with no error of this API", f"HTTP_{http_status}")


def error_from(status: dict[str, Any]) -> PresidentError:
    return PresidentError.from_status(json_format.ParseDict(status, Status(), ignore_unknown_fields=True))


def malformed(fault: Exception) -> PresidentError:
    return ServerError("UNKNOWN", f"a stream's message is malformed: {fault!r}", "MALFORMED_RESPONSE")
