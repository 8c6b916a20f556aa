"""One person's game: the server's updates and their typing, handled in the order of arrival."""

import math
import threading
from collections.abc import Callable
from difflib import get_close_matches
from enum import Enum, auto
from functools import partial

from president.v1.game_pb2 import BOT_LEVEL_HEURISTIC, GAME_STATUS_PLAYING, GAME_STATUS_WAITING, Game
from president_cli.terminal import board
from president_cli.terminal.aids import forbidden_commands, help_lines
from president_cli.terminal.answers import NotUnderstood
from president_cli.terminal.inbox import QUIT, Inbox
from president_cli.terminal.joining import Arrival
from president_cli.terminal.log import Log
from president_cli.terminal.questions import confirm
from president_cli.terminal.screen import Screen, Tone, line
from president_cli.terminal.turn import LONGEST_ANSWER, Turn, is_away
from president_client import Client, PresidentError, Unavailable, Update

_NO_VIEW_YET = Game(allow_hints=True, allow_autoplay=True)


class Ending(Enum):
    GAME_OVER = auto()
    QUIT = auto()
    LEFT = auto()


class TerminalGame:
    def __init__(self, client: Client, screen: Screen, inbox: Inbox, arrival: Arrival) -> None:
        seat = arrival.seat
        self._screen, self._inbox, self._seat, self._note = screen, inbox, seat, arrival.note
        self._player, self._host = client.with_options(token=seat.token), client.with_options(token=seat.host_token)
        tireless = self._player.with_options(patience=math.inf, on_retry=lambda *_: inbox.put(self._note_outage))
        self._session = tireless.session(seat.game_id, after_sequence=0 if arrival.from_the_start else None)
        self._ending: Ending | None = None
        self._log = Log()
        self.game = _NO_VIEW_YET
        self._stream_lost = False
        self._may_start = bool(seat.host_token)
        self._turn = Turn(self._player, screen)
        self._commands: dict[str, Callable[[], None]] = {
            **dict.fromkeys(("help", "?"), self._help),
            **dict.fromkeys(("hint", "h"), lambda: self._turn.suggest(self.game)),
            **dict.fromkeys(("look", ""), self._look),
            **dict.fromkeys((QUIT, "exit"), self._quit),
            "ok": lambda: self._turn.take_hint(self.game),
            "jump": lambda: self._turn.jump_in(self.game),
            "auto": self._switch_autoplay,
            "start": self._start,
            "leave": self._leave,
        }

    def run(self) -> Ending:
        """Raises `PresidentError` if the game can no longer be followed."""
        threading.Thread(target=self._follow, daemon=True).start()
        while not self._ending:
            self._prompt()
            match self._inbox.take():
                case str(typed):
                    self._obey(typed)
                case Exception() as error:
                    raise error
                case work:
                    work()
        return self._ending

    def _follow(self) -> None:
        try:
            for count, update in enumerate(self._session):
                if not count:
                    self._inbox.put(self._greet)
                self._inbox.put(partial(self._catch_up, update))
            self._inbox.put(self._show_standings)
        except Exception as error:
            self._inbox.put(error)

    def _greet(self) -> None:
        """Runs on the first update, which proves that the game exists and that the token is valid."""
        if self._note:
            self._screen.say(self._note)
        role = "Type help for help." if self._seat.token else "You have no seat in it, and are watching."
        self._screen.say(f"Game {self._seat.game_id}. {role}", tone=Tone.QUIET)

    def _note_outage(self) -> None:
        if not self._stream_lost:
            self._stream_lost = True
            self._screen.say("The connection is lost. Trying again; your seat is kept.", tone=Tone.NOTICE)

    def _show_standings(self) -> None:
        self._screen.show(*board.standings(self.game))
        self._ending = Ending.GAME_OVER

    @property
    def _on_turn(self) -> bool:
        return self._turn.awaits_answer(self.game)

    def _prompt(self) -> None:
        if self._on_turn:
            self._screen.prompt("Which" if self._turn.joker_readings else "Your move")
        elif self.game.status == GAME_STATUS_WAITING and self._may_start:
            self._screen.prompt("Wait, or type start to fill the open seats with bots")
        else:
            return
        self._inbox.listen()

    def _catch_up(self, update: Update) -> None:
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
        if not update.events or update.events[-1].sequence >= update.game.sequence:
            self._see(update.game)

    def _see(self, game: Game) -> None:
        # The reply to a call can overtake the stream.
        if game.sequence < self.game.sequence:
            return
        before, was_on_turn, self.game = self.game, self._on_turn, game
        self._log.learn_names(game.players)
        turn_changed = game.turn.number != before.turn.number
        if turn_changed:
            self._turn = Turn(self._player, self._screen)
        if is_away(game) and not is_away(before) and not game.end_reason:
            advice = "Type auto to play for yourself again." if self._log.has_autoplay else "Make a move to be back."
            self._screen.say(advice, tone=Tone.NOTICE)
        is_new_to_me = game.status != before.status or (self._on_turn and (turn_changed or not was_on_turn))
        if is_new_to_me or game.status == GAME_STATUS_WAITING:
            self._look()
        elif self._turn.may_jump_in(game) and game.you.interrupts != before.you.interrupts:
            self._screen.show(board.invitation_to_jump_in(game))

    def _obey(self, typed: str) -> None:
        self._screen.answered(echoed=self._inbox.is_terminal)
        forbidden = forbidden_commands(self.game)
        if typed.lower() == "j" and self._turn.may_jump_in(self.game):
            typed = "jump"  # Otherwise "j" means a jack.
        try:
            if refusal := forbidden.get(typed.lower()):
                self._screen.say(refusal, tone=Tone.NOTICE)
            elif command := self._commands.get(typed.lower()):
                command()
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
            if self._seat.host_token and not self.game.seats_reserved:
                self._invite()
        elif self.game.status == GAME_STATUS_PLAYING:
            self._screen.show(*board.deal(self.game), *(board.choices(self.game) if self._on_turn else ()))

    def _invite(self) -> None:
        seat = self._seat
        as_host = self._host.get_game(game_id=seat.game_id).game
        self._screen.say("Others join with: ", seat.server.command(as_host.invite_code))

    def _switch_autoplay(self) -> None:
        self._see(self._player.set_autoplay(game_id=self._seat.game_id, enabled=not is_away(self.game)).game)

    def _start(self) -> None:
        if not self._seat.host_token:
            raise NotUnderstood("Only the host can start the game.")
        self._host.start_game(game_id=self._seat.game_id, bot=BOT_LEVEL_HEURISTIC)
        self._may_start = False

    def _quit(self) -> None:
        self._ending = Ending.QUIT

    def _leave(self) -> None:
        if self._seat.token:
            if not confirm(self._screen, self._inbox, "Give up your seat?", for_a_script=True):
                return
            self._player.leave_game(game_id=self._seat.game_id)
            self._screen.say("You have left the game.")
        self._ending = Ending.LEFT
