"""A client that knows no rules: it does to its view just what each event's comment in the protos says."""

from president.v1.game_pb2 import GAME_STATUS_PLAYING, Game


def comparable(game):
    """The order of a hand means nothing."""
    copy = Game()
    copy.CopyFrom(game)
    if copy.HasField("you"):
        copy.you.hand.sort()
    return copy


class Follower:
    def __init__(self, player=0):
        self.game = Game()
        self.me = player

    def take(self, event):
        assert event.sequence == self.game.sequence + 1
        payload = event.WhichOneof("payload")
        getattr(self, payload)(getattr(event, payload))
        self.game.sequence = event.sequence
        if self.me:
            self.game.you.player = self.me

    def player(self, number):
        return self.game.players[number - 1]

    def gain(self, number, count, cards):
        self.player(number).card_count += count
        if number == self.me:
            self.game.you.hand.extend(cards)

    def lose(self, number, count, cards):
        self.player(number).card_count -= count
        for card in cards if number == self.me else ():
            self.game.you.hand.remove(card)

    def set_passed(self, numbers):
        for player in self.game.players:
            player.passed = player.number in numbers

    def clear(self, *fields):
        for field in fields:
            self.game.ClearField(field)

    def game_created(self, event):
        self.game.CopyFrom(event.game)

    def seat_changed(self, event):
        for field in ("kind", "name", "bot", "away", "external_id"):
            setattr(self.player(event.player), field, getattr(event, field))
        self.game.invite_code = event.invite_code or self.game.invite_code

    def game_started(self, event):
        numbers = list(event.lobby_numbers)
        self.me = self.me and numbers.index(self.me) + 1
        for dropped in [player for player in self.game.players if player.number not in numbers]:
            self.game.players.remove(dropped)
        for number, player in enumerate(self.game.players, 1):
            player.number = number
        self.game.seating[:] = range(1, len(numbers) + 1)
        self.game.status = GAME_STATUS_PLAYING

    def deal_started(self, event):
        self.clear("table", "contenders", "reversed", "locked_suits", "you")
        self.game.deal_number, self.game.dealer = event.deal_number, event.dealer
        self.game.stock_count = event.stock_count
        for player, count, title in zip(self.game.players, event.card_counts, event.titles, strict=True):
            player.card_count = player.won_count = player.place = 0
            player.passed, player.title = False, title
            self.gain(player.number, count, event.hand)

    def phase_started(self, event):
        self.game.phase = event.phase

    def turn_started(self, event):
        self.game.turn.CopyFrom(event.turn)
        if self.me:
            self.game.you.ClearField("choices")
            self.game.you.choices.extend(event.choices)

    def cards_played(self, event):
        self.game.table.append(event.play)
        if event.play.from_stock:
            self.game.stock_count -= len(event.play.cards)
        else:
            self.lose(event.play.player, len(event.play.cards), event.play.cards)
        self.set_passed(event.passed)

    def passed(self, event):
        self.player(event.player).passed = True

    turn_skipped = passed

    def stock_card_drawn(self, event):
        self.game.stock_count -= 1
        self.gain(event.player, 1, [event.card])

    def contest_started(self, event):
        self.game.contenders[:] = event.contenders

    def pile_won(self, event):
        self.clear("table", "contenders")
        for share in event.shares:
            self.player(share.player).won_count += len(share.cards)
            if share.player == self.me:
                self.game.you.won_cards.extend(share.cards)

    def hands_merged(self, _):
        for player in self.game.players:
            self.gain(player.number, player.won_count, self.game.you.won_cards)
            player.won_count = 0
        if self.me:
            self.game.you.ClearField("won_cards")

    def cards_moved(self, event):
        self.lose(event.giver, event.count, event.cards)
        self.gain(event.receiver, event.count, event.cards)

    def rank_order_reversed(self, event):
        self.game.reversed = event.reversed

    def suits_locked(self, event):
        self.game.locked_suits[:] = event.suits

    def trick_ended(self, event):
        self.clear("table", "locked_suits")
        self.set_passed(())
        self.game.reversed = event.reversed

    def player_finished(self, event):
        self.player(event.player).place = event.place
        if event.discarded:
            self.lose(event.player, event.discarded, list(self.game.you.hand))

    def deal_ended(self, event):
        self.game.results.append(event.result)
        self.game.seating[:] = event.seating
        for number, points in zip(event.result.finish_order, event.result.points, strict=True):
            self.player(number).points += points
        for player, title in zip(self.game.players, event.titles, strict=True):
            player.title = title

    def game_ended(self, event):
        self.game.status, self.game.end_reason = event.status, event.reason
        self.clear("phase", "turn")
        if self.me:
            self.game.you.ClearField("choices")

    def rematch_created(self, event):
        self.game.next_game_id = event.next_game_id
