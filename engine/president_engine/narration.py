"""Events in plain English."""

from collections.abc import Sequence
from typing import Final

from president_engine.events import (
    CardsDiscarded,
    CardsMoved,
    CardsPlayed,
    ContestStarted,
    DealEnded,
    DealStarted,
    Event,
    Finish,
    GameEnded,
    HandsMerged,
    Passed,
    Phase,
    PhaseStarted,
    PileWon,
    PlayerFinished,
    RankOrderReversed,
    StockCardDrawn,
    SuitsLocked,
    TrickEnd,
    TrickEnded,
    TurnSkipped,
    TurnStarted,
)
from president_engine.moves import Action, Play
from president_engine.playing_cards import card_name
from president_engine.wording import counted, listed, spelled, suit_words

_PHASES: Final = {
    Phase.COLLECT: "Collecting: the highest card takes the pile.",
    Phase.DRAW: "The blind draw begins.",
    Phase.EXCHANGE: "The exchange begins.",
    Phase.SHED: "Shedding begins.",
}
_TRICK_ENDS: Final = {
    TrickEnd.SET_LIMIT: " with the largest set allowed",
    TrickEnd.TOP_RANK: " with the highest rank",
    TrickEnd.SINGLE_TWO: " with a single two",
    TrickEnd.EIGHT: " with an eight",
    TrickEnd.SPADE_THREE: " with the three of spades",
    TrickEnd.FOUR_ON_TABLE: " with four of a rank on the table",
}
_FINISHES: Final = {
    Finish.WENT_OUT: "goes out",
    Finish.ONLY_JOKERS: "has only jokers left",
    Finish.FOUL: "goes out on a foul",
    Finish.PRESIDENT_FELL: "falls as president",
    Finish.LAST_LEFT: "is the only one left",
}


def narrate(event: Event, names: Sequence[str]) -> str:
    """Describes an event in one line of English, or returns "" if there is nothing to say.

    `names` has a name for each player, starting with player 1. It hides no cards, so pass the event through `seen_by`
    before you show the line to a player.

    >>> narrate(Passed(2), ["Ada", "Bo", "Cy"])
    'Bo passes.'
    """
    name = dict(enumerate(names, 1))
    match event:
        case DealStarted():
            stock = f", leaving a stock of {event.stock_count}" if event.stock_count else ""
            return f"Deal {event.deal_number}: {name[event.dealer]} deals{stock}."
        case PhaseStarted():
            return _PHASES.get(event.phase, "")
        case TurnStarted():
            return ""
        case CardsPlayed():
            return f"{name[event.play.player]} {_play_words(event.play)}."
        case Passed():
            return f"{name[event.player]} passes."
        case StockCardDrawn():
            return "" if event.card is None else f"{name[event.player]} draws {card_name(event.card)} from the stock."
        case ContestStarted():
            again = f" again, in round {event.contest_round}" if event.contest_round > 1 else ""
            return f"{listed([name[player] for player in event.contenders])} contest the pile{again}."
        case PileWon():
            takes = [f"{name[share.player]} takes {counted(len(share.cards), 'card')}" for share in event.shares]
            return f"{'The pile is split: ' if len(takes) > 1 else ''}{listed(takes)}."
        case HandsMerged():
            return "Everybody picks up the cards that they won."
        case CardsMoved():
            moved = spelled(event.cards) or counted(event.count, "card")
            if event.action is Action.DRAW:
                return f"{name[event.receiver]} draws {moved} from {name[event.giver]}."
            return f"{name[event.giver]} gives {moved} to {name[event.receiver]}."
        case CardsDiscarded():
            return f"{name[event.player]} discards {spelled(event.cards)}."
        case RankOrderReversed():
            return "The order is reversed: lower ranks win." if event.reversed else "Higher ranks win again."
        case SuitsLocked():
            return f"The trick is locked to {suit_words(event.suits)}."
        case TurnSkipped():
            return f"{name[event.player]} is skipped."
        case TrickEnded():
            return f"{name[event.winner]} wins the trick{_TRICK_ENDS.get(event.reason, '')}."
        case PlayerFinished():
            return f"{name[event.player]} {_FINISHES[event.reason]} and takes place {event.place}."
        case DealEnded():
            scores = [f"{name[player]} {won:+}" for player, won in zip(event.finish_order, event.points, strict=True)]
            return f"Deal {event.deal_number} is over: {', '.join(scores)}."
        case GameEnded():
            return "The game is over."


def _play_words(play: Play) -> str:
    if play.from_stock:
        return f"turns up {spelled(play.cards)}"
    if play.joker_as:
        jokers = "joker" if len(play.joker_as) == 1 else "jokers"
        return f"plays {spelled(play.cards)}, with the {jokers} as {spelled(play.joker_as)}"
    return f"plays {spelled(play.cards)}"
