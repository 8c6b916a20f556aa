"""A second implementation of the whole game, written as one generator that yields each turn.

It shares no logic with the engine. From the engine it takes only the random outcomes: the deals and the blind draws.
"""

from collections import Counter
from itertools import combinations, cycle

from president_engine import JOKER, Action, CardsMoved, CardsPlayed, DealStarted, Finish, Phase, Title, TrickEnd, Turn
from president_engine.rules import BlindDraw, Completion, ExchangeReturn, FollowRank, LaterLead, Revolution
from tests.engine.properties.legality import ORDERS, RANK, Trick, height, readings


class Referee:
    """After `follow(step)`, the attributes hold the expected state, and the lists the step's expected results."""

    def __init__(self, setup):
        self.setup, self.rules = setup, setup.rules
        self.players = range(1, setup.player_count + 1)
        self.seating = list(self.players)
        self.points = dict.fromkeys(self.players, 0)
        self.ranking, self.winners = [], []
        self.deal_number, self.turn, self.due = 0, None, None
        self._story = self._game()

    def follow(self, step):
        self._step = step
        self._deals = [event for event in step.events if isinstance(event, DealStarted)]
        self.finishes, self.trick_ends, self.finish_orders = [], [], []
        self.turn = next(self._story, None)

    def legal_moves(self):
        """For a draw, sorted positions; while shedding, readings, and None for the pass; otherwise sorted cards."""
        hand = sorted(self.hands[self.turn.player])
        if self.phase is Phase.DRAW:
            return set(combinations(range(len(self.hands[self.turn.other_player])), self.turn.count))
        if self.is_playing_to_a_trick:
            return self.trick.legal_plays(hand) | ({None} if self.trick.plays else set())
        selections = set(combinations(hand, self.turn.count or 1))
        if self.phase is Phase.EXCHANGE and self._part_to_give:
            return {gift for gift in selections if self._heights(gift) == self._heights(hand)[self._part_to_give]}
        return selections

    @property
    def is_playing_to_a_trick(self):
        return self.phase is Phase.SHED and self.due is Action.PLAY

    def interrupts(self, player):
        """The readings that a player may play out of turn."""
        if self.rules.completion is not Completion.ANY_TIME or not self.is_playing_to_a_trick:
            return set()
        hand = [] if player == self.turn.player else self.hands[player]
        return set(filter(self.trick.is_completion, self.trick.legal_plays(hand)))

    def allows(self, move, player):
        if player != self.turn.player:
            allowed = [list(play.cards) for play in self.interrupts(player)]
            return move.action is Action.PLAY and sorted(move.cards) in allowed
        if Counter(move.cards) - Counter(self.hands[player]):
            return False
        if self.is_playing_to_a_trick and move.action is Action.PASS:
            return bool(self.trick.plays)
        if move.action is not self.due:
            return False
        if self.is_playing_to_a_trick:
            return bool(self.trick.meanings(move.cards, move.joker_as))
        return tuple(sorted(move.positions if self.phase is Phase.DRAW else move.cards)) in self.legal_moves()

    def titles(self):
        by_place = {}
        if self.rules.vice_titles and len(self.players) > 2:
            by_place = {len(self.players) - 1: Title.VICE_LAST} | {2: Title.VICE_PRESIDENT}
        by_place |= {1: Title.PRESIDENT, len(self.players): Title.LAST}
        return {player: by_place.get(place) for place, player in enumerate(self.ranking, 1)}

    def _heights(self, cards):
        return sorted(height(self.rules, RANK[each]) for each in cards)

    def _after(self, player):
        seat = self.seating.index(player)
        return self.seating[seat + 1 :] + self.seating[: seat + 1]

    def _event(self, kind):
        return next(event for event in self._step.events if isinstance(event, kind))

    def _ask(self, phase, player, other_player=0, count=0, due=Action.PLAY):
        self.phase, self.due = phase, due
        yield Turn(self.turn.number + 1 if self.turn else 1, player, other_player, count)
        assert self.allows(self._step.move, self._step.player)
        return self._step.move

    def _move_cards(self, cards, source, target):
        for each in cards:
            source.remove(each)
            target.append(each)

    def _game(self):
        while self.deal_number < self.setup.deal_count and not self._has_a_winner():
            self.deal_number += 1
            streak = self.rules.title_reset_streak
            if streak and self.winners[-streak:] == self.winners[-1:] * streak:
                self.ranking, self.winners = [], []
            self._deal()
            if self.rules.collect_phase:
                yield from self._collect()
                yield from self._draw()
            if self.ranking:
                yield from self._exchange(self.ranking[-1], self.ranking[0], self.rules.exchange_count)
                if len(self.players) >= 4:
                    yield from self._exchange(self.ranking[-2], self.ranking[1], self.rules.vice_exchange_count)
            yield from self._shed()
            self._score()

    def _has_a_winner(self):
        *_, second, best = sorted(self.points.values())
        return self.setup.target_points and best >= self.setup.target_points and best > second

    def _deal(self):
        dealt = self._deals.pop(0)
        script = next(iter(self.setup.scripted_deals[self.deal_number - 1 :]), None)
        if script and script.dealer:
            self.dealer = script.dealer
        elif self.deal_number > 1:
            self.dealer = self._after(self.dealer)[0]
        else:
            self.dealer = max(self.players) if script else dealt.dealer

        hands = script.hands if script else dealt.hands
        self.hands = {player: list(hands[player - 1]) for player in self.players}
        self.stock = list(script.stock if script else self._step.after.stock)
        if not script:
            self._check_shuffle()
        self.won = {player: [] for player in self.players}
        self.places, self.passed, self.skipped = {}, set(), set()
        self.table, self.contenders, self.trick = [], [], Trick(self.rules)

    def _check_shuffle(self):
        decks = self.rules.decks or (2 if len(self.players) >= 8 else 1)
        deck = [*range(JOKER), *[JOKER] * self.rules.jokers] * decks
        in_play = Counter(self.stock + [each for hand in self.hands.values() for each in hand])
        size = self.rules.hand_size * len(self.players) or len(deck)
        assert (in_play - Counter(deck), in_play.total()) == (Counter(), size)
        dealt_out = 3 * len(self.players) if self.rules.collect_phase else size
        receivers = Counter(player for player, _ in zip(cycle(self._after(self.dealer)), range(dealt_out)))
        assert {player: len(hand) for player, hand in self.hands.items()} == receivers

    def _collect(self):
        leader = self._after(self.dealer)[0]
        while self.stock:
            everyone = [leader, *self._after(leader)[:-1]]
            contenders = self._best_of((yield from self._round_from_hand(Phase.COLLECT, everyone)))
            if 1 < len(contenders) <= len(self.stock):
                turned_up = [(player, self.stock.pop(0)) for player in contenders]
                self.table += turned_up
                contenders = self._best_of(turned_up)
            while len(contenders) > 1 and (armed := [player for player in contenders if self.hands[player]]):
                contenders = self.contenders = armed
                if len(armed) > 1:
                    contenders = self._best_of((yield from self._round_from_hand(Phase.CONTEST, armed)))
            for player, (_, each) in zip(cycle(contenders), self.table):
                self.won[player].append(each)
            leader, self.table, self.contenders = contenders[0], [], []

    def _round_from_hand(self, phase, players):
        for player in players:
            (played,) = (yield from self._ask(phase, player)).cards
            self.hands[player].remove(played)
            self.table.append((player, played))
            self._move_cards(self.stock[:1], self.stock, self.hands[player])
        return self.table[-len(players) :]

    def _best_of(self, plays):
        highest = self._heights(each for _, each in plays if each != JOKER)[-1:]
        return [player for player, each in plays if each == JOKER or self._heights([each]) == highest]

    def _draw(self):
        winners = [player for player in self.players if self.won[player]]
        for player in winners:
            self._move_cards(list(self.won[player]), self.won[player], self.hands[player])
        holders = [player for player in self.players if self.hands[player]]
        donors = winners if self.rules.blind_draw is BlindDraw.WON_NOTHING else holders
        for drawer in self._after(self.dealer):
            for donor in self._after(drawer):
                if drawer not in donors and donor in donors and (count := min(2, len(self.hands[donor]) - 1)):
                    yield from self._ask(Phase.DRAW, drawer, donor, count, Action.DRAW)
                    drawn = self._event(CardsMoved).cards
                    assert len(drawn) == count
                    self._move_cards(drawn, self.hands[donor], self.hands[drawer])

    def _exchange(self, loser, winner, count):
        if count := min(count, len(self.hands[loser])):
            best, worst = slice(-count, None), self.rules.exchange_return is ExchangeReturn.WORST and slice(count)
            for giver, receiver, self._part_to_give in (loser, winner, best), (winner, loser, worst):
                gift = yield from self._ask(Phase.EXCHANGE, giver, receiver, count, Action.GIVE)
                self._move_cards(gift.cards, self.hands[giver], self.hands[receiver])

    def _shed(self):
        leader, due_card = self._first_leader()
        for player in self._after(self.dealer):
            if player not in self.places and len(self._still_in()) > 1:
                self._settle(player, foul=False)
        self.trick.due_card = None if leader in self.places else due_card
        while len(self._still_in()) > 1:
            leader = yield from self._trick(next(p for p in [leader, *self._after(leader)] if p not in self.places))
        for player in self._still_in():
            self._finish(player, Finish.LAST_LEFT)

    def _first_leader(self):
        rules = self.rules
        if self.ranking and rules.later_lead is not LaterLead.LEAD_CARD:
            return self.ranking[0 if rules.later_lead is LaterLead.PRESIDENT else -1], None
        for player in self._after(self.dealer):
            if rules.lead_card in self.hands[player]:
                return player, rules.lead_card if rules.must_play_lead_card else None
        return self._after(self.dealer)[0], None

    def _trick(self, player):
        endings = set()
        while player and not endings:
            move = yield from self._ask(Phase.SHED, player)
            if move.action is Action.PASS:
                self.passed.add(player)
            else:
                top_player = player = self._step.player
                endings = yield from self._play(player, move)
                if len(self._still_in()) <= 1:
                    return None
                for _ in range(self._skip_count()):
                    self.skipped.add(self._next_in_trick(player, top_player))
            player = self._next_in_trick(player, top_player)
        self.trick_ends.append((top_player, endings or {TrickEnd.ALL_PASSED}))
        self.trick = Trick(self.rules, self.trick.revolution and self.rules.revolution is Revolution.DEAL)
        self.table, self.passed, self.skipped = [], set(), set()
        return top_player

    def _skip_count(self):
        *earlier, play = self.trick.plays
        is_equal = bool(earlier) and earlier[-1].ranks == play.ranks
        for_rank = len(play.cards) if play.is_set_of(self.rules.skip_rank) else 0
        return for_rank + (is_equal and self.rules.follow_rank is FollowRank.EQUAL_SKIPS)

    def _next_in_trick(self, player, top_player):
        barred = {*self.places, *self.passed, *self.skipped, None if self.rules.may_top_own else top_player}
        return next((each for each in self._after(player) if each not in barred), None)

    def _play(self, player, move):
        """Puts a play on the table, and gives every reason that it has to end the trick."""
        rules, trick = self.rules, self.trick
        meanings = trick.meanings(move.cards, move.joker_as)
        announced = self._event(CardsPlayed).play
        (play,) = set(meanings) & set(readings(rules, announced.cards, announced.joker_as))

        strongest = ORDERS[rules.rank_order][0 if trick.reversed else -1]
        endings = {
            TrickEnd.SET_LIMIT: not play.is_run and len(play.cards) == rules.set_limit,
            TrickEnd.TOP_RANK: rules.top_rank_clears and not trick.reversed and play.is_set_of(strongest),
            TrickEnd.SINGLE_TWO: trick.is_clearing_two(play),
            TrickEnd.EIGHT: rules.eight_clears and "8" in play.ranks,
            TrickEnd.SPADE_THREE: trick.is_spade_three_on_joker(play),
            TrickEnd.FOUR_ON_TABLE: rules.four_on_table_clears
            and not play.is_run
            and trick.cards_on_top_like(play) + len(play.cards) >= 4,
        }

        if rules.revolution is not Revolution.OFF and len(play.cards) >= (5 if play.is_run else 4):
            trick.revolution = rules.revolution is Revolution.TRICK or not trick.revolution
        if trick.plays and play.suits == trick.plays[-1].suits:
            trick.locked_suits = trick.locked_suits or play.suits
        trick.plays.append(play)
        self._move_cards(play.cards, self.hands[player], [])
        self.table += [(player, each) for each in play.cards]
        self.passed, self.skipped = self.passed if rules.pass_locks else set(), set()
        foul = rules.foul_finish and (JOKER in play.cards or play.is_set_of(strongest)) and not self.hands[player]
        yield from self._give_or_discard(player, play)
        self._settle(player, foul)
        return {ending for ending, applies in endings.items() if applies}

    def _give_or_discard(self, player, play):
        count = min(len(play.cards), len(self.hands[player]))
        if count and self.rules.seven_gives and play.is_set_of("7"):
            receiver = next(each for each in self._after(player) if each not in self.places)
            gift = yield from self._ask(Phase.SHED, player, receiver, count, Action.GIVE)
            self._move_cards(gift.cards, self.hands[player], self.hands[receiver])
        if count and self.rules.ten_discards and play.is_set_of("10"):
            discard = yield from self._ask(Phase.SHED, player, 0, count, Action.DISCARD)
            self._move_cards(discard.cards, self.hands[player], [])

    def _still_in(self):
        return [player for player in self.players if player not in self.places]

    def _settle(self, player, foul):
        if not self.hands[player]:
            self._finish(player, Finish.FOUL if foul else Finish.WENT_OUT)
        elif set(self.hands[player]) == {JOKER} and not self.rules.lone_jokers:
            self._finish(player, Finish.ONLY_JOKERS)
        president = self.ranking[0] if self.ranking else None
        if self.rules.president_falls and self.places.get(player) == 1 and president in self._still_in():
            self._finish(president, Finish.PRESIDENT_FELL)

    def _finish(self, player, reason):
        free_places = [place for place in self.players if place not in self.places.values()]
        self.places[player] = free_places[0 if reason is Finish.WENT_OUT else -1]
        self.finishes.append((player, self.places[player], reason))
        if reason is not Finish.LAST_LEFT:
            self.hands[player] = []

    def _score(self):
        self.ranking = sorted(self.players, key=self.places.get)
        self.finish_orders.append(tuple(self.ranking))
        self.winners.append(self.ranking[0])
        by_place = self.setup.place_points or range(len(self.players) - 1, 0, -1)
        for player, points in zip(self.ranking, by_place, strict=False):
            self.points[player] += points
        if self.rules.reseat:
            self.seating = list(self.ranking)
