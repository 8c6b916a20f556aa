"""The game's events, as lines to read."""

from collections.abc import Iterable
from typing import Final

from rich.text import Text

from president.v1 import events_pb2 as events
from president.v1 import game_pb2 as games
from president.v1.moves_pb2 import MOVE_ACTION_DRAW
from president_cli.terminal.screen import Tone, faces, line, suit_signs
from president_engine.wording import counted, listed

_SEAT_CHANGES: Final = {
    events.SEAT_CHANGE_JOINED: "{new} joins.",
    events.SEAT_CHANGE_LEFT: "{old} leaves.",
    events.SEAT_CHANGE_BOT_SEATED: "{new} sits down.",
    events.SEAT_CHANGE_REMOVED: "The host puts a bot in place of {old}.",
    events.SEAT_CHANGE_WENT_AWAY: "{new} is away, and a bot plays for them.",
    events.SEAT_CHANGE_CAME_BACK: "{new} is back.",
    events.SEAT_CHANGE_CREDENTIAL_ISSUED_BY_HOST: "The host has taken over the seat of {new}, and can see its cards.",
}
_PHASES: Final = {
    games.PHASE_COLLECT: "Collecting: win cards in tricks.",
    games.PHASE_DRAW: "The blind draw.",
    games.PHASE_EXCHANGE: "The exchange.",
    games.PHASE_SHED: "Shedding: be first to get rid of your cards.",
}
_TRICK_ENDS: Final = {
    events.TRICK_END_SET_LIMIT: " with the largest set allowed",
    events.TRICK_END_TOP_RANK: " with the highest rank",
    events.TRICK_END_SINGLE_TWO: " with a single two",
    events.TRICK_END_EIGHT: " with an eight",
    events.TRICK_END_SPADE_THREE: " with the three of spades",
    events.TRICK_END_FOUR_ON_TABLE: " with four of a rank on the table",
}
_FINISHES: Final = {
    events.FINISH_WENT_OUT: "goes out",
    events.FINISH_ONLY_JOKERS: "has only jokers left",
    events.FINISH_FOUL: "goes out on a foul",
    events.FINISH_PRESIDENT_FELL: "falls as president",
    events.FINISH_LAST_LEFT: "is the only one left",
}


class Log:
    """It follows the seats itself, since old events can come before any view."""

    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        self.has_autoplay = True

    def learn_names(self, players: Iterable[games.Player]) -> None:
        self._names = {player.number: player.name for player in players}

    def tell(self, event: events.Event) -> Text | None:
        """None for an event that needs no words, or that is newer than this client."""
        kind = event.WhichOneof("payload")
        payload = getattr(event, kind) if kind else None
        told = self._follow_seats(payload) or self._tell_move(payload) or self._tell_outcome(payload)
        if told and getattr(payload, "automatic", False):
            told.append(line(" (made by the server)", tone=Tone.QUIET))
        return told

    def _name(self, player: int) -> str:
        return self._names.get(player) or f"Player {player}"

    def _follow_seats(self, event: object) -> Text | None:
        match event:
            case events.GameCreated():
                self.learn_names(event.game.players)
            case events.GameStarted():
                self._names = {new: self._name(old) for new, old in enumerate(event.lobby_numbers, 1)}
            case events.SeatChanged():
                words = _SEAT_CHANGES.get(event.change, "")
                if event.change == events.SEAT_CHANGE_JOINED and self._names.get(event.player):
                    words = "{new} takes over from {old}."
                elif event.change == events.SEAT_CHANGE_WENT_AWAY and not self.has_autoplay:
                    words = "{new} is away."
                old, self._names[event.player] = self._name(event.player), event.name
                return line(words.format(old=old, new=self._name(event.player)))
        return None

    def _tell_move(self, event: object) -> Text | None:
        match event:
            case events.CardsPlayed(play=play):
                verb = " turns up " if play.from_stock else " plays "
                return line(self._name(play.player), verb, cards_of(play.cards, play.joker_as))
            case events.Passed():
                return line(self._name(event.player), " passes.", tone=Tone.QUIET)
            case events.CardsDiscarded():
                return line(self._name(event.player), " discards ", faces(event.cards))
            case events.StockCardDrawn() if event.card:
                return line(self._name(event.player), " draws ", faces([event.card]))
            case events.CardsMoved():
                moved = faces(event.cards) if event.cards else counted(event.count, "card")
                giver, receiver = self._name(event.giver), self._name(event.receiver)
                if event.action == MOVE_ACTION_DRAW:
                    return line(receiver, " draws ", moved, " from ", giver, ".")
                return line(giver, " gives ", moved, " to ", receiver, ".")
        return None

    def _tell_outcome(self, event: object) -> Text | None:
        match event:
            case events.DealStarted():
                return Text("\n") + line(f"Deal {event.deal_number}: {self._name(event.dealer)} deals.", tone=Tone.LOUD)
            case events.PhaseStarted():
                return line(_PHASES.get(event.phase, ""), tone=Tone.LOUD)
            case events.ContestStarted():
                return line(listed([self._name(player) for player in event.contenders]), " contest the pile.")
            case events.PileWon():
                takes = [f"{self._name(each.player)} takes {counted(len(each.cards), 'card')}" for each in event.shares]
                return line(listed(takes), ".")
            case events.HandsMerged():
                return line("Won cards join the hands.")
            case events.RankOrderReversed():
                return line("Lower ranks win now." if event.reversed else "Higher ranks win again.", tone=Tone.NOTICE)
            case events.SuitsLocked():
                return line(f"The trick is locked to {suit_signs(event.suits)}.", tone=Tone.NOTICE)
            case events.PauseChanged():
                return line(f"The host {'pauses' if event.paused else 'resumes'} the game.", tone=Tone.NOTICE)
            case events.TurnSkipped():
                return line(self._name(event.player), " is skipped.")
            case events.TrickEnded():
                return line(f"{self._name(event.winner)} wins the trick{_TRICK_ENDS.get(event.reason, '')}.")
            case events.PlayerFinished():
                how = _FINISHES.get(event.reason, "finishes")
                return line(f"{self._name(event.player)} {how} and takes place {event.place}.", tone=Tone.LOUD)
            case events.DealEnded(result=result):
                scores = [f"{self._name(p)} {won:+}" for p, won in zip(result.finish_order, result.points, strict=True)]
                return line(f"Deal {result.deal_number} is over: {', '.join(scores)}.", tone=Tone.LOUD)
        return None


def cards_of(cards: Iterable[str], joker_as: Iterable[str]) -> Text:
    stand_ins = faces(joker_as)
    return line(faces(cards), " (as ", stand_ins, ")") if stand_ins else faces(cards)
