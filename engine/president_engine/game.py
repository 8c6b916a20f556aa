"""A game from its first deal to its last.

Each phase is a module with `start`, `choices` and `make_move`. `start` and `make_move` return the next turn, or None
when the phase is over or has nothing to do.
"""

from president_engine import blind_draw, collecting, dealing, exchange, shedding, standings
from president_engine.chance import SYSTEM_CHANCE, Chance
from president_engine.events import Event, GameEnded, Phase, TurnStarted
from president_engine.game_setup import Setup
from president_engine.moves import NOBODY, Choice, Move, Player, Turn
from president_engine.refusals import Reason, Refusal
from president_engine.state import State


def new_game(setup: Setup, rng: Chance = SYSTEM_CHANCE) -> tuple[State, list[Event]]:
    """Deals the first deal, and returns the state and the events up to the first turn.

    Shuffles come from the operating system, unless you pass `rng`.

    >>> state, events = new_game(Setup(Rules(), player_count=4, deal_count=1), Random(1))
    >>> [len(hand) for hand in state.hands]
    [13, 13, 13, 13]
    """
    state = State(
        setup,
        deal_number=0,
        dealer=NOBODY,
        seating=tuple(range(1, setup.player_count + 1)),
        points=(0,) * setup.player_count,
        ranking=(),
        streak=0,
        phase=None,
        turn=None,
        hands=(),
        won=(),
        places=(),
    )
    events: list[Event] = []
    _advance(state, start_deal(state, events, rng), events, rng)
    return state, events


def apply(state: State, player: Player, move: Move, rng: Chance = SYSTEM_CHANCE) -> tuple[State, list[Event]]:
    """Makes a move, and returns the new state and the events that it caused. `state` is not changed.

    `rng` shuffles for a blind draw or the next deal. Raises `Refusal` if the game is over, the move is illegal, or
    `player` is not on turn and the move is not one of their `interrupts`.

    >>> deal = ScriptedDeal((cards("3C 9H"), cards("4C KD"), cards("5C 6C")))
    >>> state, _ = new_game(Setup(Rules(), 3, 1, (deal,)))
    >>> state, events = apply(state, 1, Move(Action.PLAY, cards("9H")))
    >>> state.turn.player
    2
    """
    turn = state.turn
    if turn is None:
        raise Refusal(Reason.GAME_NOT_PLAYING, "the game is over")
    if player != turn.player and not shedding.jumps_in(state, player, move):
        raise Refusal(Reason.NOT_YOUR_TURN, f"it is the turn of player {turn.player}")
    after = state.copy()
    events: list[Event] = []
    if state.phase is Phase.SHED:
        next_turn = shedding.make_move(after, shedding.position_of(state), player, move, events)
    else:
        next_turn = _move_before_shedding(after, turn, move, events, rng)
    _advance(after, next_turn, events, rng)
    return after, events


def choices(state: State) -> tuple[Choice, ...]:
    """Returns the legal moves of the player on turn, weakest first and the pass last. Empty once the game is over.

    >>> deal = ScriptedDeal((cards("3C 9H"), cards("4C KD"), cards("5C 6C")))
    >>> state, _ = new_game(Setup(Rules(), 3, 1, (deal,)))
    >>> [card_names(choice.first_move().cards) for choice in choices(state)]
    [['3C'], ['9H']]
    """
    if state._choices is None:
        state._choices = _find_choices(state, state.turn) if state.turn else ()
    return state._choices


def interrupts(state: State, player: Player) -> tuple[Choice, ...]:
    """Returns the moves that `player` may make out of turn, under `Completion.ANY_TIME`.

    >>> deal = ScriptedDeal((cards("3C 7C 7D"), cards("4C 5C"), cards("7H 7S 9C")))
    >>> state, _ = new_game(Setup(preset("american").rules, 3, 1, (deal,)))
    >>> state, _ = apply(state, 1, Move(Action.PLAY, cards("7C 7D")))
    >>> [card_names(choice.first_move().cards) for choice in interrupts(state, 3)]
    [['7H', '7S']]
    """
    return shedding.interrupts(state, player)


def _find_choices(state: State, turn: Turn) -> tuple[Choice, ...]:
    if state.phase is Phase.SHED:
        return shedding.choices(state, turn.player)
    if state.phase is Phase.EXCHANGE:
        return exchange.choices(state, turn)
    if state.phase is Phase.DRAW:
        return blind_draw.choices(state, turn)
    return collecting.choices(state, turn)


def _move_before_shedding(state: State, turn: Turn, move: Move, events: list[Event], rng: Chance) -> Turn | None:
    """Makes the move, and returns the next turn, which may be in a later phase. None if the deal is over."""
    if state.phase is Phase.EXCHANGE:
        return exchange.make_move(state, turn, move, events) or shedding.start(state, events)
    if state.phase is Phase.DRAW:
        return blind_draw.make_move(state, turn, move, events, rng) or _after_draw(state, events)
    return collecting.make_move(state, turn, move, events) or _after_collecting(state, events)


def start_deal(state: State, events: list[Event], rng: Chance) -> Turn | None:
    dealing.deal(state, events, rng)
    return collecting.start(state, events) or _after_collecting(state, events)


def _after_collecting(state: State, events: list[Event]) -> Turn | None:
    blind_draw.record_drawers(state)
    collecting.merge_hands(state, events)
    return blind_draw.start(state, events) or _after_draw(state, events)


def _after_draw(state: State, events: list[Event]) -> Turn | None:
    return exchange.start(state, events) or shedding.start(state, events)


def _advance(state: State, turn: Turn | None, events: list[Event], rng: Chance) -> None:
    """Starts `turn`. If it is None, scores the deal, and then deals again or ends the game.

    It loops because a deal can end before its first move.
    """
    while turn is None:
        standings.end_deal(state, events)
        if standings.is_game_over(state):
            state.phase = None
            state.turn = None
            events.append(GameEnded())
            return
        turn = start_deal(state, events, rng)
    state.turn = turn
    events.append(TurnStarted(turn, choices(state), _all_interrupts(state)))


def _all_interrupts(state: State) -> dict[Player, tuple[Choice, ...]]:
    if not shedding.is_open_to_all(state):
        return {}
    return {player: moves for player in state.seating if (moves := interrupts(state, player))}
