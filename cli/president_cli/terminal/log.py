"""The game's events, as lines to read."""

from typing import Final

from rich.text import Text

from president.v1 import events_pb2 as events
from president.v1 import game_pb2 as games
from president_bridge.reading import event_from_proto
from president_cli.plain_text import plain
from president_cli.terminal.screen import Tone, faces, line
from president_engine import NOBODY
from president_engine.narration import describe
from president_engine.rules import MAX_PLAYERS
from president_engine.wording import spelled

_SEAT_CHANGES: Final = {
    events.SEAT_CHANGE_JOINED: "{new} joins.",
    events.SEAT_CHANGE_LEFT: "{old} leaves.",
    events.SEAT_CHANGE_BOT_SEATED: "{new} sits down.",
    events.SEAT_CHANGE_REMOVED: "{old} is removed.",
    events.SEAT_CHANGE_WENT_AWAY: "{new} is away, and a bot plays for them.",
    events.SEAT_CHANGE_CAME_BACK: "{new} is back.",
    events.SEAT_CHANGE_CREDENTIAL_ISSUED_BY_HOST: "The host has taken over the seat of {new}, and can see its cards.",
    events.SEAT_CHANGE_CREDENTIAL_SHOWN: "The platform has fetched the credential of {new}, and can see their cards.",
    events.SEAT_CHANGE_PROMISED: "{newcomer} will take over from {new} at the next deal.",
    events.SEAT_CHANGE_PROMISE_ENDED: "The seat of {new} is no longer promised to anyone.",
    events.SEAT_CHANGE_FORFEITED: "The player who had the seat of {new} forfeits.",
}
_DEPARTURES: Final = (events.SEAT_CHANGE_LEFT, events.SEAT_CHANGE_REMOVED)
_TONES: Final = {
    "passed": Tone.QUIET,
    **dict.fromkeys(("deal_started", "phase_started", "player_finished", "deal_ended"), Tone.LOUD),
    **dict.fromkeys(("rank_order_reversed", "suits_locked"), Tone.NOTICE),
}
_CARDS_MARK: Final = "\0"
"""Surrounds the cards in a sentence, to have them coloured. No name contains it, because `plain` escapes it."""


class Log:
    """Tracks the players' names from the events, since earlier events can arrive before any view."""

    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        self._host = 0
        self.has_autoplay = True

    def learn(self, game: games.Game) -> None:
        self._names, self._host = {player.number: player.name for player in game.players}, game.host

    def tell(self, event: events.Event) -> Text | None:
        """Returns None for an event that needs no line."""
        kind = event.WhichOneof("payload") or ""
        match payload := getattr(event, kind, None):
            case events.GameCreated():
                self.learn(payload.game)
            case events.GameStarted():
                numbers = {old: new for new, old in enumerate(payload.lobby_numbers, 1)}
                self._names = {new: self._name(old) for old, new in numbers.items()}
                self._host = numbers.get(self._host, 0)
            case events.SeatChanged():
                return self._change_seat(payload)
            case events.PauseChanged():
                return line("The host pauses the game." if payload.paused else "The pause is over.", tone=Tone.NOTICE)
            case events.PartyGathered():
                return line("The party is whole.")
            case _ if kind != "game_ended" and (parts := self._narrate(event)):
                if getattr(payload, "automatic", False):
                    parts.append(line(" (made by the server)", tone=Tone.QUIET))
                return Text("\n" if kind == "deal_started" else "") + line(*parts, tone=_TONES.get(kind, Tone.ORDINARY))
        return None

    def _name(self, player: int) -> str:
        return self._names.get(player) or f"Player {player}"

    def _change_seat(self, event: events.SeatChanged) -> Text | None:
        words = _SEAT_CHANGES.get(event.change, "")
        if event.change == events.SEAT_CHANGE_JOINED and self._names.get(event.player):
            words = "{new} takes over from {old}."
        elif event.change == events.SEAT_CHANGE_WENT_AWAY and not self.has_autoplay:
            words = "{new} is away."
        elif event.change in _DEPARTURES and event.forfeited:
            words = "{old} forfeits, and a bot takes the seat."
        if event.host not in (0, self._host) and event.change != events.SEAT_CHANGE_JOINED:
            words += " {host} is the host now."
        old, self._names[event.player], self._host = self._name(event.player), event.name, event.host
        names = {"new": self._name(event.player), "newcomer": event.newcomer.name, "host": self._name(event.host)}
        return line(words.strip().format(old=old, **names)) if words else None

    def _narrate(self, message: events.Event) -> list[str | Text]:
        try:
            event = event_from_proto(message, NOBODY)
        except KeyError:  # A newer server sent an enum value that this client does not have.
            return []
        names = [plain(self._name(player)) for player in range(1, MAX_PLAYERS + 1)]
        sentence = event and describe(event, names, lambda cards: f"{_CARDS_MARK}{spelled(cards)}{_CARDS_MARK}")
        parts = sentence.split(_CARDS_MARK) if sentence else []
        return [faces(part.split()) if index % 2 else part for index, part in enumerate(parts)]
