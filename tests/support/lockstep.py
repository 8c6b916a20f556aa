"""A game that is played one commit at a time, so that each of an SDK's views can be compared with the server's."""

from random import Random

from google.protobuf.json_format import MessageToDict

from president_engine import Setup, preset
from president_engine.playing_cards import card_names
from tests.support.api import error_of
from tests.support.processes import wait_until
from tests.support.random_games import with_short_deals
from tests.support.tables import Table, people, random_move

_MOVES_BEFORE_RESTART = 25
_MOVES_BEFORE_CUTS = (10, 60)


def as_json(message):
    return MessageToDict(message, always_print_fields_with_no_presence=True)


def short_deals(preset, rng):
    """Two scripted deals for four players, in which rare events are common."""
    return [
        {"hands": [{"cards": card_names(hand)} for hand in deal.hands], "stock": card_names(deal.stock)}
        for deal in with_short_deals(Setup(preset.rules, 4, 2), rng).scripted_deals
    ]


class Lockstep:
    """Four people play two short deals, and then one from a whole deck."""

    def __init__(self, api, proxy):
        self._proxy, self._rng, daifugo = proxy, Random(1), preset("daifugo")
        scripts = short_deals(daifugo, self._rng)
        self.table = Table(api, preset=daifugo.name, players=people(4), scripted_deals=scripts, deal_count=3)
        self._views, self._events, self._moves = {}, [], 0

    def play_through_a_restart(self, server):
        for _ in range(_MOVES_BEFORE_RESTART):
            self.step()
        server.kill()
        server.start()
        wait_until(lambda: not error_of(self.table.view))
        self.finish()

    def follow(self, updates, move):
        """`updates` are player 1's, in JSON, from the first event on. `move` takes a move and its turn's number."""
        self._updates, self._own_move = updates, move
        self._check_updates()

    def step(self):
        if self._moves in _MOVES_BEFORE_CUTS:
            self._proxy.cut()
        self._moves += 1
        player, turn = self._game.turn.player, self._game.turn.number
        move = random_move((self._game if player == 1 else self.table.view(player)).you.choices, self._rng)
        # Half of player 1's moves come from another device, since an SDK may take its view from a move's answer.
        if player == 1 and self._rng.random() < 0.5:
            self._own_move(move, turn)
        else:
            self.table.move(player, move, turn)
        self._check_updates()

    def finish(self):
        while self._game.turn.player:
            self.step()
        assert self._moves > max(_MOVES_BEFORE_CUTS)
        assert self._events == list(map(as_json, self.table.events(1)))
        assert self._events[-1]["gameEnded"]["status"] == "GAME_STATUS_FINISHED"
        assert all((each["game"], each["events"]) == (as_json(self._game), []) for each in self._updates)

    def _check_updates(self):
        self._game = self.table.view(1)
        self._views[self._game.sequence] = as_json(self._game)
        while len(self._events) < self._game.sequence:
            update = next(self._updates)
            self._events += update["events"]
            assert update["game"]["sequence"] >= len(self._events)
            assert update["game"] == self._views[update["game"]["sequence"]]
