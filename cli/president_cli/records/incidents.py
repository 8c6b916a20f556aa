"""What a record shows besides moves: pauses, new credentials, and the seats that a key changed."""

from collections import deque
from collections.abc import Iterator
from typing import Final

from google.protobuf.timestamp_pb2 import Timestamp

from president.v1 import events_pb2 as events
from president.v1.record_pb2 import GameRecord, Incident, RecordedMove
from president_cli.records.holders import Seats
from president_cli.records.reading import BadRecord

_SEAT_CHANGES: Final = {
    events.SEAT_CHANGE_CREDENTIAL_RENEWED: "{holder} gets a new credential.",
    events.SEAT_CHANGE_CREDENTIAL_ISSUED_BY_HOST: "{who} takes over the seat of {holder}, and can see its cards.",
    events.SEAT_CHANGE_CREDENTIAL_SHOWN: "{who} is given the credential of {holder}, and can see their cards.",
    events.SEAT_CHANGE_REMOVED: "{who} removes {holder}.",
    events.SEAT_CHANGE_JOINED: "{who} seats a person in place of {holder}.",
    events.SEAT_CHANGE_BOT_SEATED: "{who} seats a bot in place of {holder}.",
    events.SEAT_CHANGE_PROMISED: "{who} promises the seat of {holder} to a newcomer.",
    events.SEAT_CHANGE_PROMISE_ENDED: "{who} ends the promise of the seat of {holder}.",
}


class Incidents:
    """Tells a record's incidents in order, each after the changes of holder that came before it."""

    def __init__(self, record: GameRecord, seats: Seats) -> None:
        for index, incident in enumerate(record.incidents):
            if not 0 <= incident.player <= (count := len(record.names)):
                raise BadRecord(f"incidents[{index}].player is {incident.player}, but must be from 0 to {count}")
        self._left, self._seats = deque(record.incidents), seats

    def in_lobby(self) -> Iterator[str]:
        while self._left and not self._left[0].deal_number:
            yield self._told(self._left.popleft())

    def in_play(self, before: RecordedMove | None = None) -> Iterator[str]:
        """Those before a move, or with no move, all the rest."""
        while self._left and (not before or self._left[0].time.ToNanoseconds() <= before.time.ToNanoseconds()):
            incident = self._left.popleft()
            yield from self._seats.changes(before=RecordedMove(time=incident.time))
            yield self._told(incident)

    def _told(self, incident: Incident) -> str:
        who = f'The key "{incident.key}"' if incident.key else "A key" if incident.by_key else "The host"
        if not incident.HasField("paused"):
            words = _SEAT_CHANGES.get(incident.seat_change, "{who} changes the seat of {holder}.")
        elif incident.paused:
            words = "{who} pauses the game."
        else:
            # A pause also lifts by itself, when its host has gone.
            words = "{who} resumes the game." if incident.by_key else "The pause ends."
        holder = self._seats.names[incident.player - 1] if incident.player else "a player who left the lobby"
        return f"{words.format(who=who, holder=holder)} ({clock_time(incident.time)})"


def clock_time(time: Timestamp) -> str:
    return Timestamp(seconds=time.seconds).ToJsonString()
