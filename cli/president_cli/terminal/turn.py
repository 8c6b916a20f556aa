"""Takes a person's move on their turn, or out of turn when they may jump in."""

from typing import Final

from rich.columns import Columns

from president.v1.game_pb2 import Game, You
from president.v1.moves_pb2 import MOVE_ACTION_PASS, Move
from president_cli.terminal import board
from president_cli.terminal.answers import NotUnderstood, read_move
from president_cli.terminal.menu import entries, joker_readings
from president_cli.terminal.screen import Screen, cards_of, faces
from president_client import Client

LONGEST_ANSWER: Final = 200


class Turn:
    """One turn of any player. It holds the hint and the open question about jokers, which expire with the turn."""

    def __init__(self, player: Client, screen: Screen) -> None:
        self._player, self._screen = player, screen
        self._answered = False
        self._hint: Move | None = None
        self.joker_readings: list[Move] = []

    def awaits_answer(self, game: Game) -> bool:
        if not game.you.choices or self._answered or game.paused:
            return False
        if is_away(game) and game.allow_autoplay:
            return False
        # The pass is listed last, so if it comes first there is no play.
        return not (game.auto_pass and game.you.choices[0].action == MOVE_ACTION_PASS)

    def may_jump_in(self, game: Game) -> bool:
        return bool(game.you.interrupts) and not (self._answered or game.paused)

    def jump_in(self, game: Game) -> None:
        if not self.may_jump_in(game):
            raise NotUnderstood("You cannot jump in now.")
        self._move(game, entries(game.you.interrupts)[0])

    def answer(self, game: Game, typed: str) -> None:
        if self.may_jump_in(game) and len(typed) <= LONGEST_ANSWER:
            self._move(game, read_move(typed, You(hand=game.you.hand, choices=game.you.interrupts)))
            return
        self._expect_mine(game)
        if len(typed) > LONGEST_ANSWER:
            raise NotUnderstood("That is too long to be a move.")
        readings, self.joker_readings = self.joker_readings, []
        if readings and typed.isdecimal():
            if not 1 <= int(typed) <= len(readings):
                self.joker_readings = readings
                raise NotUnderstood(f"Type a number from 1 to {len(readings)}, or look to choose other cards.")
            self._move(game, readings[int(typed) - 1])
            return
        move = read_move(typed, game.you)
        readings = joker_readings(game.you.choices, move) if "JK" in move.cards else []
        if len(readings) > 1:
            self.joker_readings = readings
            jokers = "does the joker" if len(readings[-1].joker_as) == 1 else "do the jokers"
            self._screen.say(f"What {jokers} stand for?")
            self._screen.show(Columns(board.numbered([faces(each.joker_as) for each in readings]), padding=(0, 2)))
        else:
            self._move(game, readings[0] if readings else move)

    def suggest(self, game: Game) -> None:
        self._expect_mine(game)
        move = self._hint = self._player.suggest_move(game_id=game.game_id).move
        positions = " ".join(str(position + 1) for position in move.positions)
        self._screen.say("Hint: ", cards_of(move.cards, move.joker_as) or positions or "pass", "  (ok makes this move)")

    def take_hint(self, game: Game) -> None:
        self._expect_mine(game)
        if self._hint is None:
            raise NotUnderstood("Type hint first; ok then makes the move that it suggests.")
        self._move(game, self._hint)

    def _expect_mine(self, game: Game) -> None:
        if game.paused:
            raise NotUnderstood("The game is paused, until the host resumes it.")
        if not game.you.choices or self._answered:
            raise NotUnderstood("It is not your turn. Type help for what you can do meanwhile.")

    def _move(self, game: Game, move: Move) -> None:
        self._player.make_move(game_id=game.game_id, turn_number=game.turn.number, move=move)
        self._answered = True


def is_away(game: Game) -> bool:
    return any(player.away for player in game.players if player.number == game.you.player)
