"""The options that make one game of the family differ from another. docs/rules.md explains each."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from enum import Enum, auto
from typing import Final

from president_engine.playing_cards import JOKER, NATURAL_CARDS, RANK_NAMES, TWO, Card, Cards, Rank, card, rank_of
from president_engine.refusals import Reason, Refusal, quoted

MIN_PLAYERS: Final = 3
MAX_PLAYERS: Final = 14
MAX_COLLECTING_PLAYERS: Final = 6
PLAYERS_FOR_TWO_DECKS: Final = 8


class RankOrder(Enum):
    """Which rank is highest: the two, above the ace, or the ace, with the two lowest."""

    TWO_HIGH = auto()
    ACE_HIGH = auto()


class BlindDraw(Enum):
    """Who draws in the blind draw: players who won no cards, or only those of them whose hand is empty too."""

    WON_NOTHING = auto()
    HOLDS_NOTHING = auto()


class LaterLead(Enum):
    """Who leads a deal that has titles: the president, the last player, or the holder of the lead card."""

    PRESIDENT = auto()
    LAST = auto()
    LEAD_CARD = auto()


class FollowCount(Enum):
    """How many cards must follow a play: exactly as many, or at least as many.

    Under `MORE_WINS`, a set of more cards may follow whatever its rank.
    """

    EXACT = auto()
    AT_LEAST = auto()
    MORE_WINS = auto()


class Revolution(Enum):
    """How long a set of four or more, or a run of five or more, reverses the rank order.

    `TRICK` lasts until the trick ends, and `DEAL` until the deal ends or the next revolution.
    """

    OFF = auto()
    TRICK = auto()
    DEAL = auto()


class FollowRank(Enum):
    """Which ranks may follow a set. `EQUAL_SKIPS` allows an equal rank, which then skips the next player."""

    HIGHER = auto()
    EQUAL_OR_HIGHER = auto()
    EQUAL_SKIPS = auto()


class Completion(Enum):
    """When a player may add the cards that make four of the rank on top: never, on their turn, or out of turn too."""

    OFF = auto()
    IN_TURN = auto()
    ANY_TIME = auto()


class ExchangeReturn(Enum):
    """Which cards the winners give back in the exchange: any, or their worst."""

    ANY = auto()
    WORST = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Ladder:
    """Lookup tables for one rank order. All games share them, and caches compare them by identity.

    `height_of[card]` is the position of the card's rank, from 0 for the lowest to `TOP`, and `TOP + 1` for the joker.
    `ranks[height]` is the rank at that position. Reversals change neither.
    """

    ranks: tuple[Rank, ...]
    height_of: tuple[int, ...]
    _sort_index_of: list[int]  # A list's `__getitem__` is a faster sort key than a tuple's.

    def weakest_first(self, cards: Iterable[Card]) -> Cards:
        """Sorts cards by rank and then by suit, with jokers last."""
        return tuple(sorted(cards, key=self._sort_index_of.__getitem__))


def _ladder(naturals: Cards) -> Ladder:
    sorted_deck = (*naturals, JOKER)
    sort_index_of = [sorted_deck.index(each) for each in range(JOKER + 1)]
    ranks = tuple(rank_of(each) for each in sorted_deck[::4])
    return Ladder(ranks, tuple(sort_index // 4 for sort_index in sort_index_of), sort_index_of)


TOP: Final = 12
"""The height of the highest rank, not counting the joker."""
_ACE_HIGH: Final = _ladder(NATURAL_CARDS)
_TWO_HIGH: Final = _ladder(tuple(sorted(NATURAL_CARDS, key=lambda each: rank_of(each) == TWO)))
_CLUB_THREE: Final = card("3C")

OPTION_RANGES: Final = {
    "decks": range(1, 3),
    "jokers": range(1, 3),
    "set_limit": range(2, 13),
    "exchange_count": range(1, 4),
    "vice_exchange_count": range(1, 3),
    "title_reset_streak": range(2, 101),
    "hand_size": range(1, 55),
}
"""The values that each numeric option of `Rules` takes, besides 0."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """Every option of the game. The defaults are the Swedish game, and docs/rules.md explains each.

    Raises `Refusal` with `INVALID_RULES` if an option has the wrong type, is out of range or conflicts with another.
    Use `dataclasses.replace` to vary a preset:

    >>> from dataclasses import replace
    >>> replace(preset("tycoon").rules, jokers=1).jokers
    1
    """

    decks: int = 0
    jokers: int = 0
    rank_order: RankOrder = RankOrder.TWO_HIGH
    collect_phase: bool = False
    blind_draw: BlindDraw = BlindDraw.WON_NOTHING
    lead_card: Card | None = _CLUB_THREE
    must_play_lead_card: bool = False
    later_lead: LaterLead = LaterLead.PRESIDENT
    follow_count: FollowCount = FollowCount.EXACT
    pass_locks: bool = False
    top_rank_clears: bool = False
    set_limit: int = 0
    two_clears: bool = False
    revolution: Revolution = Revolution.OFF
    exchange_count: int = 2
    vice_exchange_count: int = 0
    vice_titles: bool = True
    reseat: bool = False
    title_reset_streak: int = 0

    follow_rank: FollowRank = FollowRank.HIGHER
    lone_jokers: bool = False
    may_top_own: bool = False
    runs: bool = False
    suit_lock: bool = False
    eight_clears: bool = False
    spade_three_beats_joker: bool = False
    jack_reverses: bool = False
    four_on_table_clears: bool = False
    foul_finish: bool = False
    president_falls: bool = False

    hand_size: int = 0
    completion: Completion = Completion.OFF
    exchange_return: ExchangeReturn = ExchangeReturn.ANY
    skip_rank: str = ""
    seven_gives: bool = False
    ten_discards: bool = False

    def __post_init__(self) -> None:
        self._check_types()
        for option in OPTION_RANGES:
            check_range(option, getattr(self, option))
        if self.skip_rank and self.skip_rank not in RANK_NAMES:
            raise _invalid(f"skip_rank must be empty or one of {' '.join(RANK_NAMES)}, not {quoted(self.skip_rank)}")
        if self.hand_size and self.collect_phase:
            raise _invalid("hand_size does not go with collect_phase: set hand_size to 0, or turn collect_phase off")
        if self.completion is not Completion.OFF and not self.four_on_table_clears:
            raise _invalid(f"completion {self.completion.name} needs four_on_table_clears")
        if self.follow_count is not FollowCount.EXACT:
            self._refuse_runs_and_suit_lock(f"follow_count {self.follow_count.name}: set follow_count to EXACT")
        if self.decks == 2:
            self._refuse_runs_and_suit_lock("decks 2: set decks to 1")

    @property
    def ladder(self) -> Ladder:
        """The lookup tables for `rank_order`, to sort and compare cards with.

        >>> card_names(Rules().ladder.weakest_first(cards("2C AS 3D")))
        ['3D', 'AS', '2C']
        """
        return _TWO_HIGH if self.rank_order is RankOrder.TWO_HIGH else _ACE_HIGH

    def deck_count(self, player_count: int) -> int:
        """Returns the number of decks: `decks`, or if that is 0, two from eight players and otherwise one."""
        return self.decks or (2 if player_count >= PLAYERS_FOR_TWO_DECKS else 1)

    def deck(self, player_count: int) -> Cards:
        """Returns all the cards of a game with `player_count` players, jokers included, unshuffled."""
        return (NATURAL_CARDS + (JOKER,) * self.jokers) * self.deck_count(player_count)

    def check_player_count(self, count: int) -> None:
        """Raises `Refusal` unless `count` players can play by these rules.

        The reason is `INVALID_PLAYER_COUNT` outside 3 to 14, or with a `hand_size` 2 to 14, and `INVALID_RULES` if an
        option rules the count out.
        """
        check_player_range("a game", count, MIN_PLAYERS, MAX_PLAYERS, self)
        if self.hand_size * count > (deck_size := len(self.deck(count))):
            raise _invalid(f"hand_size {self.hand_size} is too large for {count} players and {deck_size} cards")
        if self.collect_phase and count > MAX_COLLECTING_PLAYERS:
            raise _invalid(f"collect_phase does not go with {count} players: it takes {MAX_COLLECTING_PLAYERS} at most")
        if self.deck_count(count) == 2:
            self._refuse_runs_and_suit_lock(f"the two decks that {count} players get: set decks to 1")

    def _refuse_runs_and_suit_lock(self, conflict: str) -> None:
        if self.runs or self.suit_lock:
            raise _invalid(f"{'runs' if self.runs else 'suit_lock'} does not go with {conflict}")

    def _check_types(self) -> None:
        # An option of the wrong type, such as the string "DEAL", would otherwise be silently misread.
        for option in fields(self):
            value = getattr(self, option.name)
            if option.name == "lead_card":
                if value is not None and not (type(value) is int and 0 <= value <= JOKER):
                    raise _invalid('lead_card must be a card, such as card("3C"), or None')
            elif type(value) is not type(option.default):
                raise _invalid(f"{option.name} takes {type(option.default).__name__}, not {type(value).__name__}")


def fewest_players(rules: Rules) -> int:
    """A game for two needs `hand_size`: with the whole deck dealt, each player would know the other's hand."""
    return 2 if rules.hand_size else MIN_PLAYERS


def check_player_range(game: str, count: int, least: int, most: int, rules: Rules) -> None:
    least = fewest_players(rules) if rules.hand_size else least
    if not least <= count <= most:
        remedy = ": for two, set hand_size" if count == 2 else ""
        raise Refusal(Reason.INVALID_PLAYER_COUNT, f"{game} takes {least} to {most} players, not {count}{remedy}")


def check_range(option: str, value: int) -> None:
    allowed = OPTION_RANGES[option]
    if value and value not in allowed:
        values = f"0 to {allowed[-1]}" if allowed[0] == 1 else f"0, or {allowed[0]} to {allowed[-1]}"
        raise _invalid(f"{option} must be {values}, not {value}")


def _invalid(message: str) -> Refusal:
    return Refusal(Reason.INVALID_RULES, message)
