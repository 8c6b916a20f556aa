"""Encodes a card played while collecting as a network's inputs. After any change here, retrain the network."""

from collections import Counter
from typing import Final

from president_engine.bots.heuristic import round_so_far
from president_engine.bots.network import InputLayout, Inputs
from president_engine.playing_cards import JOKER, Card, Cards, without
from president_engine.rules import MAX_COLLECTING_PLAYERS, TOP
from president_engine.views import View

LAYOUT: Final = InputLayout()
_HEIGHTS: Final = TOP + 2
_LOSES, _CONTENDS, _LEADS = 0, 1, 2

_PLAYERS: Final = LAYOUT.row(MAX_COLLECTING_PLAYERS + 1)
_STOCK_BY_FOURS: Final = LAYOUT.row(12)
_WON_BY_FOURS: Final = LAYOUT.row(7)
_RIVALS_WON_BY_FOURS: Final = LAYOUT.row(7)
_STANDING_AND_PLAYERS_TO_COME: Final = LAYOUT.grid(3, 4)
_CARD_BY_STANDING: Final = LAYOUT.grid(3, _HEIGHTS)
_LEADING_CARD_BY_PLAYERS_TO_COME: Final = LAYOUT.grid(4, _HEIGHTS)
_IN_HAND: Final = LAYOUT.row(_HEIGHTS)
_HELD: Final = LAYOUT.grid(_HEIGHTS, 4)
_WON: Final = LAYOUT.row(_HEIGHTS)
_TAKEN_BY_RIVALS: Final = LAYOUT.grid(_HEIGHTS, 4)
_PILE_BY_STANDING_AND_HELD: Final = [LAYOUT.grid(_HEIGHTS, 3) for _ in range(3)]


def inputs_for(view: View, taken_by_rivals: Cards, card: Card) -> Inputs:
    height_of, hand = view.rules.ladder.height_of, without(view.hand, (card,))
    this_round, to_beat = round_so_far(view)
    to_come = min(len(view.contenders or view.players) - len(this_round) - 1, 3)
    standing = _LOSES if height_of[card] < to_beat else _LEADS
    if standing == _LEADS and (height_of[card] == to_beat or card == JOKER or JOKER in this_round):
        standing = _CONTENDS
    inputs = [
        _PLAYERS[len(view.players)],
        _STOCK_BY_FOURS[min((view.stock_count + 3) // 4, 11)],
        _STANDING_AND_PLAYERS_TO_COME[standing][to_come],
        _CARD_BY_STANDING[standing][height_of[card]],
    ]
    if standing != _LOSES:
        inputs.append(_LEADING_CARD_BY_PLAYERS_TO_COME[to_come][height_of[card]])
    for player in view.players:
        row = _WON_BY_FOURS if player.number == view.viewer else _RIVALS_WON_BY_FOURS
        inputs.append(row[min((player.won_count + 3) // 4, 6)])
    inputs += [_IN_HAND[height_of[each]] for each in hand]
    inputs += {_WON[height_of[each]] for each in view.won_cards}
    held = Counter([height_of[each] for each in hand + view.won_cards])
    inputs += [_HELD[height][min(count, 4) - 1] for height, count in held.items()]
    taken = Counter([height_of[each] for each in taken_by_rivals])
    inputs += [_TAKEN_BY_RIVALS[height][min(count, 4) - 1] for height, count in taken.items()]
    for height in [height_of[card], *[height_of[play.cards[0]] for play in view.table]]:
        inputs.append(_PILE_BY_STANDING_AND_HELD[standing][height][min(held[height], 2)])
        held[height] += 1
    return inputs
