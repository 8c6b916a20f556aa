"""Tiny games written as text. Unless a test says otherwise, the last player deals and so player 1 leads."""

import random
from dataclasses import replace
from itertools import combinations

import pytest

from president_engine import (
    Action,
    Move,
    Refusal,
    ScriptedDeal,
    Setup,
    apply,
    card_names,
    cards,
    choices,
    interrupts,
    new_game,
    preset,
    view,
)

KOIRA = "presidentin_koira"


def text(some_cards):
    return " ".join(card_names(some_cards))


def script(*hands, stock="", dealer=0):
    return ScriptedDeal(tuple(cards(hand) for hand in hands), cards(stock), dealer)


def read_move(written):
    """`1 7H 7S`, `1 5H 6H JK as 7H`, `2 pass`, `3 give 2S AD`, `3 discard 4C` or `2 draw 0 1`."""
    player, _, rest = written.strip().partition(" ")
    verb, _, items = rest.partition(" ")
    if verb == "draw":
        return int(player), Move(Action.DRAW, positions=tuple(map(int, items.split())))
    action, items = (Action[verb.upper()], items) if verb in ("pass", "give", "discard") else (Action.PLAY, rest)
    played, _, joker_as = items.partition(" as ")
    return int(player), Move(action, cards(played), cards(joker_as))


class Game:
    """`events` are those of the latest move."""

    def __init__(self, *deals, base="president", rng=None, scoring=(), **options):
        self.rng = rng or random.Random(0)
        setup = Setup(replace(preset(base).rules, **options), len(deals[0].hands), len(deals), deals, *scoring)
        self.state, self.events = new_game(setup, self.rng)

    def do(self, moves):
        for written in moves.split(","):
            self.state, self.events = apply(self.state, *read_move(written), self.rng)
        return self

    def refusal(self, move):
        before = self.state.copy()
        with pytest.raises(Refusal) as refused:
            apply(self.state, *(read_move(move) if isinstance(move, str) else move), self.rng)
        assert self.state == before
        return refused.value

    def refuses(self, move):
        return self.refusal(move).reason

    def hand(self, player):
        return text(view(self.state, player).hand)

    def each(self, field):
        return [getattr(player, field) for player in self.view.players]

    def may_jump_in(self, player):
        return [text(move.cards) for choice in interrupts(self.state, player) for move in choice.moves()]

    def told(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def story(self):
        return [type(event).__name__ for event in self.events]

    @property
    def view(self):
        return view(self.state, 0)

    @property
    def turn(self):
        return self.state.turn and self.state.turn.player

    @property
    def places(self):
        return self.each("place")

    @property
    def offered(self):
        """Every move that the choices cover, in their order."""
        weakest_first = self.state.setup.rules.ladder.weakest_first
        return [
            (text(weakest_first(choice.required + picked)) or "pass")
            + (f" as {text(choice.joker_as)}" if choice.joker_as else "")
            for choice in choices(self.state)
            for picked in dict.fromkeys(combinations(choice.pool, choice.pick))
        ]


def deal(*hands, stock="", dealer=0, **options):
    return Game(script(*hands, stock=stock, dealer=dealer), **options)


def koira(*hands, **options):
    return deal(*hands, base=KOIRA, **options)


def quick_deal(player_count, dealer=0):
    """With `win_in_order`, a deal that the players finish in the order of their numbers."""
    return script(*("4C", "5C", "6C", "7C", "9C")[:player_count], dealer=dealer or player_count)


def win_in_order(game):
    for player in range(1, game.state.setup.player_count):
        game.do(f"{player} {player + 3}C")
    return game


def second_deal(*hands, stock="", dealer=0, **options):
    """Player 1 is president, and the highest number is last. Player 1 deals."""
    return win_in_order(Game(quick_deal(len(hands)), script(*hands, stock=stock, dealer=dealer), **options))
