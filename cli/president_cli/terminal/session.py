"""One person's game: the server's updates and their typing, handled in the order of arrival."""

import math
import threading
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from enum import Enum, auto
from functools import partial

from president.v1.game_pb2 import (
    GAME_STATUS_PLAYING,
    GAME_STATUS_WAITING,
    REMATCH_BY_CONSENT,
    Game,
)
from president_cli.terminal import board
from president_cli.terminal.aids import forbidden_commands, help_lines
from president_cli.terminal.answers import NotUnderstood
from president_cli.terminal.arrival import Arrival
from president_cli.terminal.hosting import Hosting
from president_cli.terminal.inbox import QUIT, Inbox
from president_cli.terminal.log import Log
from president_cli.terminal.questions import confirm
from president_cli.terminal.screen import Screen, Tone, line
from president_cli.terminal.seats import command
from president_cli.terminal.turn import LONGEST_ANSWER, Turn, is_away
from president_client import Client, Conflict, PresidentError, Unavailable, Update

_NO_VIEW_YET = Game(allow_hints=True, allow_autoplay=True)


class Ending(Enum):
    GAME_OVER = auto()
    QUIT = auto()
    LEFT = auto()


class TerminalGame:
    def __init__(self, client: Client, screen: Screen, inbox: Inbox, arrival: Arrival) -> None:
        seat = arrival.seat
        self._screen, self._inbox, self._seat, self._arrival = screen, inbox, seat, arrival
        self._player = client.with_options(token=seat.token)
        tireless = self._player.with_options(patience=math.inf, on_retry=lambda *_: inbox.put(self._note_outage))
        after_sequence = 0 if arrival.from_the_start else None
        self._session = tireless.session(seat.game_id, after_sequence=after_sequence, stay_after_end=True)
        self._is_following = True
        self._rematch_id = ""
        self._ending: Ending | None = None
        self._log = Log()
        self.game = _NO_VIEW_YET
        self._stream_lost = False
        self._hosting = Hosting(self._player, seat.host_token)
        self._turn = Turn(self._player, screen)
        self._commands: dict[str, Callable[[], object]] = {
            **dict.fromkeys(("help", "?"), self._help),
            **dict.fromkeys(("hint", "h"), lambda: self._turn.suggest(self.game)),
            **dict.fromkeys(("look", ""), self._look),
            **dict.fromkeys((QUIT, "exit"), self._quit),
            "ok": lambda: self._turn.take_hint(self.game),
            "jump": lambda: self._turn.jump_in(self.game),
            "auto": self._switch_autoplay,
            "start": lambda: self._hosting.start(self.game),
            "leave": self._leave,
        }

    def run(self) -> Ending:
        """Raises `PresidentError` if the game can no longer be followed. After the end, it tells of a rematch."""
        threading.Thread(target=self._follow, daemon=True).start()
        try:
            while not self._ending:
                self._prompt()
                match self._inbox.take():
                    case str(typed):
                        self._obey(typed)
                    case Exception() as error:
                        raise error
                    case work:
                        work()
        except KeyboardInterrupt:
            return self._quit()
        return self._ending

    def stop_following(self) -> None:
        self._is_following = False

    def _follow(self) -> None:
        has_ended = False
        try:
            for count, update in enumerate(self._session):
                if not self._is_following:
                    return
                if not count:
                    self._inbox.put(self._greet)
                self._inbox.put(partial(self._catch_up, update))
                has_ended = bool(update.game.end_reason) and _is_up_to_date(update)
        except Exception as error:
            # The inbox may be the rematch's by now.
            if not has_ended:
                self._inbox.put(error)

    def _greet(self) -> None:
        """Runs on the first update, which proves that the game exists and that the token is valid."""
        if self._arrival.note:
            self._screen.say(self._arrival.note)
        role = "Type help for help." if self._seat.token else "You have no seat in it, and are watching."
        self._screen.say(f"Game {self._seat.game_id}. {role}", tone=Tone.QUIET)

    def _note_outage(self) -> None:
        if not (self._stream_lost or self._ending):
            self._stream_lost = True
            self._screen.say("The connection is lost. Trying again; your seat is kept.", tone=Tone.NOTICE)

    def _hear_of_rematch(self, game: Game) -> None:
        if self._is_following and game.you.player and game.next_game_id != self._rematch_id:
            self._rematch_id = game.next_game_id
            offer = (
                "Another player offers a rematch."
                if game.rematch == REMATCH_BY_CONSENT
                else "Another player has started a rematch."
            )
            self._screen.say(offer if game.next_game_id else "The offer of a rematch is withdrawn.", tone=Tone.NOTICE)

    @property
    def _is_searching(self) -> bool:
        return self._arrival.is_search and not (self.game.deal_number or self.game.end_reason)

    @property
    def _on_turn(self) -> bool:
        return self._turn.awaits_answer(self.game)

    def _prompt(self) -> None:
        if self._on_turn:
            self._screen.prompt("Which" if self._turn.joker_readings else "Your move")
        elif self.game.status == GAME_STATUS_WAITING and self._hosting.may_start(self.game):
            self._screen.prompt(
                "Wait, or type start to fill the open seats with bots" if not self.game.hold else "Type start to begin"
            )
        else:
            return
        self._inbox.listen()

    def _catch_up(self, update: Update) -> None:
        if self._ending:
            self._hear_of_rematch(update.game)
            return
        if self._stream_lost:
            self._stream_lost = False
            self._screen.say("Connected again.", tone=Tone.NOTICE)
        if update.reset:
            self.game = _NO_VIEW_YET
            self._screen.say("The server has lost the latest moves. Play goes on from here.", tone=Tone.NOTICE)
        self._log.has_autoplay = update.game.allow_autoplay
        for event in update.events:
            if told := self._log.tell(event):
                self._screen.show(told)
        if _is_up_to_date(update):
            self._see(update.game)
            if update.game.end_reason:
                self._screen.show(*board.standings(self.game))
                self._ending = Ending.GAME_OVER
                self._hear_of_rematch(update.game)

    def _see(self, game: Game) -> None:
        # The reply to a call can overtake the stream.
        if game.sequence < self.game.sequence:
            return
        before, was_on_turn, self.game = self.game, self._on_turn, game
        self._log.learn(game)
        turn_changed = game.turn.number != before.turn.number
        if turn_changed:
            self._turn = Turn(self._player, self._screen)
        if is_away(game) and not is_away(before) and not game.end_reason:
            self._screen.show(board.way_back_from_away(game))
        if before is _NO_VIEW_YET and self._seat.token and not game.end_reason:
            self._explain_seat()
        is_new_to_me = (game.status, game.you.player) != (before.status, before.you.player) or (
            self._on_turn and (turn_changed or not was_on_turn)
        )
        if is_new_to_me or game.status == GAME_STATUS_WAITING:
            self._look()
        elif self._turn.may_jump_in(game) and game.you.interrupts != before.you.interrupts:
            self._screen.show(board.invitation_to_jump_in(game))

    def _explain_seat(self) -> None:
        if not self.game.you.player:
            self._screen.say("You take a bot's seat at the next deal. Until then, stay and watch.", tone=Tone.NOTICE)
        if self.game.forfeit_after:
            self._screen.show(board.forfeit_rule(self.game))
        if self._is_searching:
            self._screen.say("Type quit, or press Ctrl-C, to stop looking.", tone=Tone.QUIET)

    def _obey(self, typed: str) -> None:
        self._screen.answered(echoed=self._inbox.is_terminal)
        forbidden = forbidden_commands(self.game)
        if typed.lower() == "j" and self._turn.may_jump_in(self.game):
            typed = "jump"  # Otherwise "j" means a jack.
        try:
            if refusal := forbidden.get(typed.lower()):
                self._screen.say(refusal, tone=Tone.NOTICE)
            elif obey := self._commands.get(typed.lower()):
                obey()
            else:
                self._turn.answer(self.game, typed)
        except NotUnderstood as error:
            offered = [*self._commands.keys() - forbidden, "pass"]
            meant = get_close_matches(typed[:LONGEST_ANSWER].lower(), offered, n=1, cutoff=0.7)
            advice = f"Did you mean {meant[0]}?" if meant and meant[0] != typed.lower() else str(error)
            self._screen.say(advice, tone=Tone.NOTICE)
        except Unavailable:
            raise
        except PresidentError as error:
            message = "that turn is over" if error.reason == "STALE_TURN" else error.message.rstrip(".")
            self._screen.say(f"Refused: {message}.", tone=Tone.NOTICE)

    def _help(self) -> None:
        self._screen.show(*map(line, help_lines(self.game)))

    def _look(self) -> None:
        self._turn.joker_readings = []
        if self.game.status == GAME_STATUS_WAITING:
            self._screen.show(*board.lobby(self.game, self._session.server_time()))
            party_code = self._arrival.party_code if self.game.party_size else ""
            if invite_code := party_code or self._hosting.invite_code(self.game):
                self._screen.say("Others join with: ", command(self._seat.server, invite_code))
        elif self.game.status == GAME_STATUS_PLAYING:
            self._screen.show(*board.deal(self.game), *(board.choices(self.game) if self._on_turn else ()))

    def _switch_autoplay(self) -> None:
        self._see(self._player.set_autoplay(game_id=self._seat.game_id, enabled=not is_away(self.game)).game)

    def _quit(self) -> Ending:
        self._ending = Ending.QUIT
        if self._is_searching:
            # With the server out of reach, closing the stream gives up the seat.
            with suppress(Unavailable):
                self._give_up_seat(self._player.with_options(patience=0), "You have stopped looking for a game.")
        return self._ending

    def _leave(self) -> None:
        if not self._seat.token:
            self._ending = Ending.LEFT
            return
        may_forfeit = self.game.forfeit_after and self.game.deal_number and self.game.you.player
        question = "Give up your seat, and forfeit the game?" if may_forfeit else "Give up your seat?"
        if confirm(self._screen, self._inbox, question, for_a_script=True):
            self._give_up_seat(self._player, "You have left the game.")

    def _give_up_seat(self, player: Client, farewell: str) -> None:
        """Someone who means to leave a lobby must not desert a game that has just started."""
        try:
            player.leave_game(game_id=self._seat.game_id, only_if_waiting=not self.game.deal_number)
        except Conflict as error:
            if error.reason == "GAME_ALREADY_STARTED":
                self._screen.say("Too late: the game has just started, and you are in it.", tone=Tone.NOTICE)
                return
            # Otherwise the game has just ended, and there is no seat to give up.
        self._screen.say(farewell)
        self._ending = Ending.LEFT


def _is_up_to_date(update: Update) -> bool:
    return not update.events or update.events[-1].sequence >= update.game.sequence
