"""How each event changes a view. It does what the event's comment in the protos says, and knows no rules."""

from collections.abc import Container, Sequence
from typing import Final

from president.v1 import events_pb2 as events
from president.v1.game_pb2 import GAME_STATUS_PLAYING, Game, Player
from president.v1.rules_pb2 import RANK_ORDER_ACE_HIGH

_ACE_HIGH: Final = [rank + suit for rank in (*map(str, range(2, 11)), *"JQKA") for suit in "CDHS"]
_TWO_HIGH: Final = _ACE_HIGH[4:] + _ACE_HIGH[:4]


def apply_event(game: Game, event: events.Event) -> bool:
    """Changes `game` in place. False if the event is not the next one, or is not enough: then fetch the game."""
    kind = event.WhichOneof("payload")
    if kind is None or event.sequence != game.sequence + 1 or not (game.sequence or kind == "game_created"):
        return False
    try:
        if not _apply(game, getattr(event, kind)):
            return False
    except ValueError:
        # The event does not fit the view. Its cards are hidden from a user who has since lost the seat.
        return False
    game.sequence = event.sequence
    game.update_time.CopyFrom(event.time)
    return True


def _apply(game: Game, event: object) -> bool:
    match event:
        case events.TurnStarted():
            game.turn.CopyFrom(event.turn)
            if game.you.player:
                del game.you.choices[:], game.you.interrupts[:]
                game.you.choices.extend(event.choices)
                game.you.interrupts.extend(event.interrupts)
        case events.CardsPlayed(play=play):
            game.table.append(play)
            if play.from_stock:
                game.stock_count -= len(play.cards)
            else:
                _lose(game, play.player, len(play.cards), play.cards)
            _set_passed(game, event.passed)
        case events.Passed() | events.TurnSkipped():
            _seat(game, event.player).passed = True
        case events.TrickEnded():
            del game.table[:], game.locked_suits[:]
            game.reversed = event.reversed
            _set_passed(game, ())
        case events.RankOrderReversed():
            game.reversed = event.reversed
        case events.SuitsLocked():
            game.locked_suits[:] = event.suits
        case events.StockCardDrawn():
            game.stock_count -= 1
            _gain(game, event.player, 1, [event.card])
        case events.ContestStarted():
            game.contenders[:] = event.contenders
        case events.PileWon():
            del game.table[:], game.contenders[:]
            for share in event.shares:
                _seat(game, share.player).won_count += len(share.cards)
                if share.player == game.you.player:
                    game.you.won_cards.extend(share.cards)
        case events.CardsMoved():
            _lose(game, event.giver, event.count, event.cards)
            _gain(game, event.receiver, event.count, event.cards)
        case events.CardsDiscarded():
            _lose(game, event.player, len(event.cards), event.cards)
        case events.DealStarted():
            del game.table[:], game.contenders[:], game.locked_suits[:]
            game.deal_number, game.dealer, game.stock_count = event.deal_number, event.dealer, event.stock_count
            game.reversed = False
            if game.you.player:
                del game.you.hand[:], game.you.won_cards[:]
            for player, count, title in zip(game.players, event.card_counts, event.titles, strict=True):
                player.card_count = player.won_count = player.place = 0
                player.passed, player.title = False, title
                _gain(game, player.number, count, event.hand)
        case events.PhaseStarted():
            game.phase = event.phase
        case events.HandsMerged():
            for player in game.players:
                _gain(game, player.number, player.won_count, game.you.won_cards)
                player.won_count = 0
            if game.you.player:
                del game.you.won_cards[:]
        case events.PlayerFinished():
            _seat(game, event.player).place = event.place
            if event.discarded:
                _lose(game, event.player, event.discarded, list(game.you.hand))
        case events.DealEnded(result=result):
            game.results.append(result)
            game.seating[:] = event.seating
            for number, points in zip(result.finish_order, result.points, strict=True):
                _seat(game, number).points += points
            for player, title in zip(game.players, event.titles, strict=True):
                player.title = title
        case events.GameCreated():
            game.CopyFrom(event.game)
        case events.SeatChanged(change=events.SEAT_CHANGE_LEFT | events.SEAT_CHANGE_REMOVED) if (
            event.player == game.you.player
        ):
            return False
        case events.SeatChanged():
            player = _seat(game, event.player)
            if event.you:
                # A newcomer sits down between two deals. Anyone else who joins in play gets cards that no event shows.
                if game.deal_number and not player.HasField("newcomer"):
                    return False
                game.you.player = event.player
            for field in ("kind", "name", "bot", "away", "external_id", "person_id", "forfeited"):
                setattr(player, field, getattr(event, field))
            player.ClearField("metadata")
            player.metadata.update(event.metadata)
            player.ClearField("newcomer")
            if event.HasField("newcomer"):
                player.newcomer.CopyFrom(event.newcomer)
            game.host, game.invite_code = event.host, event.invite_code or game.invite_code
        case events.GameStarted():
            for dropped in [player for player in game.players if player.number not in event.lobby_numbers]:
                game.players.remove(dropped)
            for number, player in enumerate(game.players, 1):
                player.number = number
            if game.you.player:
                game.you.player = list(event.lobby_numbers).index(game.you.player) + 1
            if game.host:
                game.host = list(event.lobby_numbers).index(game.host) + 1
            game.seating[:] = range(1, len(game.players) + 1)
            game.status = GAME_STATUS_PLAYING
        case events.GameEnded():
            game.status, game.end_reason, game.paused = event.status, event.reason, False
            game.ClearField("phase")
            game.ClearField("turn")
            if game.you.player:
                del game.you.choices[:], game.you.interrupts[:]
        case events.RematchCreated():
            game.next_game_id = event.next_game_id
        case events.PauseChanged():
            game.paused = event.paused
            game.turn.ClearField("deadline")
            if event.HasField("deadline"):
                game.turn.deadline.CopyFrom(event.deadline)
        case events.PartyGathered():
            game.start_time.CopyFrom(event.start_time)
            game.party_size, game.invite_code = 0, ""
        case _:
            return False
    return True


def _gain(game: Game, player: int, count: int, cards: Sequence[str]) -> None:
    _seat(game, player).card_count += count
    if player == game.you.player:
        _require_shown(count, cards)
        weakest_first = [*(_ACE_HIGH if game.rules.rank_order == RANK_ORDER_ACE_HIGH else _TWO_HIGH), "JK"]
        game.you.hand[:] = sorted([*game.you.hand, *cards], key=weakest_first.index)


def _lose(game: Game, player: int, count: int, cards: Sequence[str]) -> None:
    _seat(game, player).card_count -= count
    if player == game.you.player:
        _require_shown(count, cards)
        for card in cards:
            game.you.hand.remove(card)


def _require_shown(count: int, cards: Sequence[str]) -> None:
    if len(cards) != count:
        raise ValueError("the viewer's own cards are hidden")


def _seat(game: Game, number: int) -> Player:
    if not 1 <= number <= len(game.players):
        raise ValueError("there is no such seat")
    return game.players[number - 1]


def _set_passed(game: Game, numbers: Container[int]) -> None:
    for player in game.players:
        player.passed = player.number in numbers
