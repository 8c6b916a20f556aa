"""Dealing: the first step of a deal."""

from president_engine import standings
from president_engine.chance import Chance
from president_engine.events import DealStarted, Event
from president_engine.game_setup import COLLECTING_HAND_SIZE, ScriptedDeal
from president_engine.moves import NOBODY, Player
from president_engine.playing_cards import Cards
from president_engine.state import State


def deal(state: State, events: list[Event], rng: Chance) -> None:
    script = _script(state)
    state.deal_number += 1
    state.dealer = _dealer(state, script, rng)
    standings.reset_titles_after_streak(state)
    _reset_for_new_deal(state)

    hands, stock = (script.hands, script.stock) if script else _shuffle_and_deal(state, rng)
    state.hands = tuple(state.setup.rules.ladder.weakest_first(hand) for hand in hands)
    state.stock = tuple(stock)

    card_counts = tuple(len(hand) for hand in hands)
    titles = standings.titles(state)
    events.append(DealStarted(state.deal_number, state.dealer, card_counts, len(stock), titles, state.hands))


def _script(state: State) -> ScriptedDeal | None:
    scripts = state.setup.scripted_deals
    return scripts[state.deal_number] if state.deal_number < len(scripts) else None


def _dealer(state: State, script: ScriptedDeal | None, rng: Chance) -> Player:
    if script and script.dealer:
        return script.dealer
    if state.dealer:
        return state.next_to(state.dealer)
    if script:
        return state.setup.player_count
    return rng.randrange(state.setup.player_count) + 1


def _reset_for_new_deal(state: State) -> None:
    state.phase = None
    state.won = ((),) * state.setup.player_count
    state.places = (0,) * state.setup.player_count
    state.table = ()
    state.passed = ()
    state.skipped = NOBODY
    state.revolution = False
    state.lead_card_due = False


def _shuffle_and_deal(state: State, rng: Chance) -> tuple[tuple[Cards, ...], Cards]:
    """Cards go out one at a time, starting next to the dealer. The rest are the stock, or else stay out of the deal."""
    rules, player_count = state.setup.rules, state.setup.player_count
    deck = list(rules.deck(player_count))
    rng.shuffle(deck)
    dealt = (COLLECTING_HAND_SIZE if rules.collect_phase else rules.hand_size) * player_count or len(deck)
    order = state.clockwise_after(state.dealer)
    hands = tuple(tuple(deck[order.index(player) : dealt : player_count]) for player in sorted(order))
    return hands, tuple(deck[dealt:]) if rules.collect_phase else ()
