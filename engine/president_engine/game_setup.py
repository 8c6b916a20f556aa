"""The settings of a game, which are fixed before it begins."""

from collections import Counter
from dataclasses import dataclass
from typing import Final

from president_engine.moves import NOBODY, Player
from president_engine.playing_cards import Cards, card_name
from president_engine.refusals import Reason, Refusal
from president_engine.rules import MAX_PLAYERS, Rules

COLLECTING_HAND_SIZE: Final = 3
MAX_POINTS: Final = 1_000_000


@dataclass(frozen=True, slots=True)
class ScriptedDeal:
    """Fixed cards to deal instead of shuffling. They may be only part of the deck.

    `hands` starts with player 1, and `stock` with its top card. Without a `dealer`, the highest player number deals
    the first deal, and the next player clockwise each later one.
    """

    hands: tuple[Cards, ...]
    stock: Cards = ()
    dealer: Player = NOBODY


@dataclass(frozen=True, slots=True)
class Setup:
    """The rules and size of a game. `scripted_deals` replace the shuffles of its first deals.

    `place_points` are for first place, second and so on; with none, a player scores one for each player behind them.
    With `target_points`, the game ends early once one player alone leads with that many or more.

    Raises `Refusal` with `INVALID_PLAYER_COUNT`, `INVALID_RULES` or `INVALID_SCRIPTED_DEAL` if it can't be played.
    """

    rules: Rules
    player_count: int
    deal_count: int
    scripted_deals: tuple[ScriptedDeal, ...] = ()
    place_points: tuple[int, ...] = ()
    target_points: int = 0

    def __post_init__(self) -> None:
        self.rules.check_player_count(self.player_count)
        if self.deal_count < 1:
            raise Refusal(Reason.INVALID_RULES, f"deal_count must be at least 1, not {self.deal_count}")
        if len(self.place_points) > MAX_PLAYERS or any(abs(points) > MAX_POINTS for points in self.place_points):
            wanted = f"at most {MAX_PLAYERS} numbers, each from {-MAX_POINTS} to {MAX_POINTS}"
            raise Refusal(Reason.INVALID_RULES, f"place_points takes {wanted}")
        if self.target_points < 0:
            raise Refusal(Reason.INVALID_RULES, f"target_points must be 0 or more, not {self.target_points}")
        if len(self.scripted_deals) > self.deal_count:
            raise Refusal(
                Reason.INVALID_SCRIPTED_DEAL,
                f"there are {len(self.scripted_deals)} scripted deals, but deal_count is only {self.deal_count}",
            )
        for number, deal in enumerate(self.scripted_deals, 1):
            if error := self._error_in_hands(deal) or self._error_in_cards(deal):
                raise Refusal(Reason.INVALID_SCRIPTED_DEAL, f"scripted deal {number}: {error}")

    def _error_in_hands(self, deal: ScriptedDeal) -> str:
        if len(deal.hands) != self.player_count:
            return f"{self.player_count} players need {self.player_count} hands, not {len(deal.hands)}"
        if not NOBODY <= deal.dealer <= self.player_count:
            return f"the dealer must be a player from 1 to {self.player_count}, not {deal.dealer}"
        if deal.stock and not self.rules.collect_phase:
            return "a stock needs collect_phase"
        for player, hand in enumerate(deal.hands, 1):
            if not hand:
                return f"the hand of player {player} is empty"
            if deal.stock and len(hand) != COLLECTING_HAND_SIZE:
                return (
                    f"with a stock, each hand holds {COLLECTING_HAND_SIZE} cards, but player {player} has {len(hand)}"
                )
        return ""

    def _error_in_cards(self, deal: ScriptedDeal) -> str:
        available = Counter(self.rules.deck(self.player_count))
        used = Counter(card for cards in (*deal.hands, deal.stock) for card in cards)
        for card, count in used.items():
            if count > available[card]:
                return f"it has {count} of {card_name(card)}, but these rules play with {available[card] or 'none'}"
        return ""
