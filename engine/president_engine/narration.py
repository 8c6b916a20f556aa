"""Events in plain English."""

from collections.abc import Callable, Sequence
from typing import Final

from president_engine import events
from president_engine.events import Event, Finish, Phase, TrickEnd
from president_engine.moves import Action, Play
from president_engine.playing_cards import Cards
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
    return describe(event, names, spelled)


def describe(event: Event, names: Sequence[str], spell: Callable[[Cards], str]) -> str:
    """Does the work of `narrate`, with `spell` to write the cards."""
    name = dict(enumerate(names, 1))
    match event:
        case events.DealStarted():
            stock = f", leaving a stock of {event.stock_count}" if event.stock_count else ""
            return f"Deal {event.deal_number}: {name[event.dealer]} deals{stock}."
        case events.PhaseStarted():
            return _PHASES.get(event.phase, "")
        case events.TurnStarted():
            return ""
        case events.CardsPlayed():
            return f"{name[event.play.player]} {_play_words(event.play, spell)}."
        case events.Passed():
            return f"{name[event.player]} passes."
        case events.StockCardDrawn():
            return "" if event.card is None else f"{name[event.player]} draws {spell((event.card,))} from the stock."
        case events.ContestStarted():
            again = f" again, in round {event.contest_round}" if event.contest_round > 1 else ""
            return f"{listed([name[player] for player in event.contenders])} contest the pile{again}."
        case events.PileWon():
            takes = [f"{name[share.player]} takes {counted(len(share.cards), 'card')}" for share in event.shares]
            return f"{'The pile is split: ' if len(takes) > 1 else ''}{listed(takes)}."
        case events.HandsMerged():
            return "Everybody picks up the cards that they won."
        case events.CardsMoved():
            moved = spell(event.cards) if event.cards else counted(event.count, "card")
            if event.action is Action.DRAW:
                return f"{name[event.receiver]} draws {moved} from {name[event.giver]}."
            return f"{name[event.giver]} gives {moved} to {name[event.receiver]}."
        case events.CardsDiscarded():
            return f"{name[event.player]} discards {spell(event.cards)}."
        case events.RankOrderReversed():
            return "The order is reversed: lower ranks win." if event.reversed else "Higher ranks win again."
        case events.SuitsLocked():
            return f"The trick is locked to {suit_words(event.suits)}."
        case events.TurnSkipped():
            return f"{name[event.player]} is skipped."
        case events.TrickEnded():
            return f"{name[event.winner]} wins the trick{_TRICK_ENDS.get(event.reason, '')}."
        case events.PlayerFinished():
            return f"{name[event.player]} {_FINISHES[event.reason]} and takes place {event.place}."
        case events.DealEnded():
            scores = [f"{name[player]} {won:+}" for player, won in zip(event.finish_order, event.points, strict=True)]
            return f"Deal {event.deal_number} is over: {', '.join(scores)}."
        case events.GameEnded():
            return "The game is over."


def _play_words(play: Play, spell: Callable[[Cards], str]) -> str:
    if play.joker_as:
        jokers = "joker" if len(play.joker_as) == 1 else "jokers"
        return f"plays {spell(play.cards)}, with the {jokers} as {spell(play.joker_as)}"
    return f"{'turns up' if play.from_stock else 'plays'} {spell(play.cards)}"
