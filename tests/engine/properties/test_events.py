"""A client that knows no rules keeps its view up to date from events alone."""

from dataclasses import replace
from random import Random

from president_engine import NOBODY, PlayerView, View, events, seen_by, view
from tests.engine.properties.corpus import each_family, games, position


class Client:
    """Applies only what each event's docstring promises."""

    def __init__(self, setup, viewer):
        seating = tuple(range(1, setup.player_count + 1))
        players = tuple(PlayerView(number, 0, 0, False, 0, None, 0) for number in seating)
        self.view = View(
            setup.rules, 0, setup.deal_count, 0, seating, None, players, (), 0, (), False, (), None, viewer, (), (), ()
        )

    def follow(self, event):
        seen, players = self.view, self.view.players
        match event:
            case events.DealStarted():
                seen.deal_number, seen.dealer, seen.stock_count = event.deal_number, event.dealer, event.stock_count
                seen.hand = event.hands[seen.viewer - 1] if seen.viewer else ()
                seen.won_cards = seen.contenders = ()
                self.clear_trick(reversed_order=False)
                for player, count, title in zip(players, event.card_counts, event.titles, strict=True):
                    player.card_count, player.title, player.won_count, player.place = count, title, 0, 0
            case events.PhaseStarted():
                seen.phase = event.phase
            case events.TurnStarted():
                seen.turn, seen.choices = event.turn, event.choices
                seen.interrupts = event.interrupts.get(seen.viewer, ())
            case events.CardsPlayed(play=play):
                seen.table += (play,)
                self.set_passed(event.passed)
                if play.from_stock:
                    seen.stock_count -= len(play.cards)
                else:
                    self.take(play.player, len(play.cards), play.cards)
            case events.Passed() | events.TurnSkipped():
                players[event.player - 1].passed = True
            case events.StockCardDrawn():
                seen.stock_count -= 1
                self.give(event.player, 1, (event.card,))
            case events.ContestStarted():
                seen.contenders = event.contenders
            case events.PileWon():
                seen.table = seen.contenders = ()
                for share in event.shares:
                    players[share.player - 1].won_count += len(share.cards)
                    seen.won_cards += share.cards if share.player == seen.viewer else ()
            case events.HandsMerged():
                for player in players:
                    self.give(player.number, player.won_count, seen.won_cards)
                    player.won_count = 0
                seen.won_cards = ()
            case events.CardsMoved():
                self.take(event.giver, event.count, event.cards)
                self.give(event.receiver, event.count, event.cards)
            case events.CardsDiscarded():
                self.take(event.player, len(event.cards), event.cards)
            case events.RankOrderReversed():
                seen.reversed = event.reversed
            case events.SuitsLocked():
                seen.locked_suits = event.suits
            case events.TrickEnded():
                self.clear_trick(event.reversed)
            case events.PlayerFinished():
                players[event.player - 1].place = event.place
                self.take(event.player, event.discarded, seen.hand if event.discarded else ())
            case events.DealEnded():
                seen.seating = event.seating
                for number, points in zip(event.finish_order, event.points, strict=True):
                    players[number - 1].points += points
                    players[number - 1].title = event.titles[number - 1]
            case events.GameEnded():
                seen.turn, seen.choices, seen.interrupts, seen.phase = None, (), (), None
            case _:
                raise AssertionError(f"no effect is known for {event}")

    def clear_trick(self, reversed_order):
        self.view.table, self.view.locked_suits, self.view.reversed = (), (), reversed_order
        self.set_passed(())

    def set_passed(self, numbers):
        for player in self.view.players:
            player.passed = player.number in numbers

    def give(self, number, count, cards):
        self.view.players[number - 1].card_count += count
        if number == self.view.viewer:
            self.view.hand += cards

    def take(self, number, count, cards):
        self.view.players[number - 1].card_count -= count
        if number == self.view.viewer:
            hand = list(self.view.hand)
            for each in cards:
                hand.remove(each)
            self.view.hand = tuple(hand)


def with_sorted_hand(seen):
    return replace(seen, hand=tuple(sorted(seen.hand)))


@each_family
def test_the_view_rebuilt_from_events_is_the_view(family):
    rng = Random(family)
    for game in games(family):
        for before, _, after, happened, _ in game:
            if before is None:
                clients = [Client(after.setup, viewer) for viewer in (NOBODY, *rng.sample(after.seating, 2))]
            for client in clients:
                viewer = client.view.viewer
                for event in happened:
                    client.follow(seen_by(event, viewer))
                assert with_sorted_hand(client.view) == with_sorted_hand(view(after, viewer)), position(after)
