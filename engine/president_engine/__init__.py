"""The rules of the President family of card games. docs/engine.md shows how to use them.

The names below, and those of `president_engine.bots`, are the public interface.
"""

from president_engine.chance import Chance
from president_engine.events import (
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
    PhaseStarted,
    PileWon,
    PlayerFinished,
    RankOrderReversed,
    Share,
    StockCardDrawn,
    SuitsLocked,
    TrickEnd,
    TrickEnded,
    TurnSkipped,
    TurnStarted,
    seen_by,
)
from president_engine.game import apply, choices, new_game
from president_engine.game_setup import ScriptedDeal, Setup
from president_engine.moves import NOBODY, Action, Choice, Move, Player
from president_engine.narration import narrate
from president_engine.playing_cards import JOKER, Card, Cards, Suit, card, card_name, card_names, cards
from president_engine.presets import PRESETS, Preset, preset
from president_engine.refusals import Reason, Refusal
from president_engine.rules import BlindDraw, FollowCount, FollowRank, LaterLead, RankOrder, Revolution, Rules
from president_engine.state import Phase, Play, State, Title, Turn
from president_engine.views import PlayerView, View, view

__all__ = [
    "JOKER",
    "NOBODY",
    "PRESETS",
    "Action",
    "BlindDraw",
    "Card",
    "Cards",
    "CardsMoved",
    "CardsPlayed",
    "Chance",
    "Choice",
    "ContestStarted",
    "DealEnded",
    "DealStarted",
    "Event",
    "Finish",
    "FollowCount",
    "FollowRank",
    "GameEnded",
    "HandsMerged",
    "LaterLead",
    "Move",
    "Passed",
    "Phase",
    "PhaseStarted",
    "PileWon",
    "Play",
    "Player",
    "PlayerFinished",
    "PlayerView",
    "Preset",
    "RankOrder",
    "RankOrderReversed",
    "Reason",
    "Refusal",
    "Revolution",
    "Rules",
    "ScriptedDeal",
    "Setup",
    "Share",
    "State",
    "StockCardDrawn",
    "Suit",
    "SuitsLocked",
    "Title",
    "TrickEnd",
    "TrickEnded",
    "Turn",
    "TurnSkipped",
    "TurnStarted",
    "View",
    "apply",
    "card",
    "card_name",
    "card_names",
    "cards",
    "choices",
    "narrate",
    "new_game",
    "preset",
    "seen_by",
    "view",
]
