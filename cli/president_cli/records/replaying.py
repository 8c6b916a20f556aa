"""A record, played again through the engine and checked at every step."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final, NamedTuple

from president.v1 import moves_pb2
from president.v1.record_pb2 import GameRecord, RecordedDeal, RecordedMove
from president_bridge.enums import ACTIONS
from president_cli.house_rules import checked_rules
from president_cli.records.holders import check_holder, check_holders, mover
from president_cli.records.reading import BadRecord
from president_engine import (
    Action,
    Cards,
    DealEnded,
    Event,
    Move,
    Refusal,
    ScriptedDeal,
    Setup,
    State,
    apply,
    card,
    new_game,
)
from president_engine.playing_cards import without
from president_engine.wording import counted, spelled

_MOST_DEALS: Final = 100
_MOST_CARDS: Final = 108


class Replayed(NamedTuple):
    """An event. The first event of a move also carries the move, and its number from 1 within the deal."""

    event: Event
    move: RecordedMove | None = None
    move_number: int = 0


def deals_of(record: GameRecord) -> list[RecordedDeal]:
    return [*record.deals, record.unfinished_deal] if record.HasField("unfinished_deal") else list(record.deals)


def setup_of(record: GameRecord) -> Setup:
    """The game with its recorded deals as scripted ones, and no deal after them."""
    if not record.HasField("rules"):
        raise BadRecord("it has no rules")
    deals = deals_of(record)
    if not (fewest := max(1, len(deals))) <= record.deal_count <= _MOST_DEALS:
        found = f"it has {counted(len(deals), 'deal')}, and a dealCount of {record.deal_count}"
        raise BadRecord(f"{found}, which must be from {fewest} to {_MOST_DEALS}")
    with _faults_in("the rules"):
        rules = checked_rules(record.rules)
        rules.check_player_count(len(record.names))
    check_holders(record)
    scripts = []
    for number, deal in enumerate(deals, 1):
        with _faults_in(f"deal {number}"):
            if not deal.dealer:
                raise BadRecord("it has no dealer")
            hands = tuple(_cards(hand.cards, "hands") for hand in deal.hands)
            scripts.append(ScriptedDeal(hands, _cards(deal.stock, "stock"), deal.dealer))
    try:
        points = tuple(record.place_points)
        return Setup(rules, len(record.names), max(1, len(scripts)), tuple(scripts), points, record.target_points)
    except Refusal as refusal:
        raise BadRecord(refusal.message.removeprefix("scripted ")) from None


def replay(record: GameRecord, setup: Setup) -> Iterator[Replayed]:
    """Every event of the recorded deals. Raises `BadRecord` on reaching the first thing that cannot have happened."""
    state, events = new_game(setup)
    # One move can end a deal and begin the next, so its events are queued until the loop reaches their deal.
    pending = deque(map(Replayed, events))
    last_holders: Counter[int] = Counter()
    for deal_number, deal in enumerate(deals_of(record), 1):
        moves_made, is_unfinished = 0, deal_number > len(record.deals)
        while True:
            if not pending:
                if moves_made == len(deal.moves):
                    if is_unfinished and not deal.finish_order:
                        return
                    raise BadRecord(f"deal {deal_number}: it is not over after its {counted(moves_made, 'move')}")
                recorded = deal.moves[moves_made]
                moves_made += 1
                with _faults_in(f"deal {deal_number}, move {moves_made}, by {mover(recorded, record)}"):
                    state, (first, *rest) = _make(state, recorded)
                    check_holder(recorded, record, last_holders[recorded.player])
                last_holders[recorded.player] = recorded.holder
                pending.extend([Replayed(first, recorded, moves_made), *map(Replayed, rest)])
            replayed = pending.popleft()
            yield replayed
            if isinstance(replayed.event, DealEnded):
                if is_unfinished:
                    raise BadRecord(f"deal {deal_number}: it is given as unfinishedDeal, but its moves finish it")
                _check_ending(deal, replayed.event, moves_made)
                break


def _check_ending(deal: RecordedDeal, ended: DealEnded, moves_made: int) -> None:
    if moves_made < len(deal.moves):
        raise BadRecord(f"deal {ended.deal_number}, move {moves_made + 1}: the deal is already over")
    if tuple(deal.finish_order) != ended.finish_order:
        raise BadRecord(
            f"deal {ended.deal_number}: its moves give the finish order {list(ended.finish_order)}, "
            f"but the record has {deal.finish_order[: 2 * len(ended.finish_order)]}"
        )


def _make(state: State, recorded: RecordedMove) -> tuple[State, list[Event]]:
    if recorded.player not in state.seating:
        raise BadRecord(f"the players are numbered from 1 to {len(state.seating)}")
    move, drawn = _move(recorded.move), _cards(recorded.drawn_cards, "drawnCards")
    if drawn and move.action is not Action.DRAW:
        raise BadRecord("only a blind draw has drawnCards")
    return apply(state, recorded.player, move, _RecordedDraw(move.positions, drawn))


def _move(move: moves_pb2.Move) -> Move:
    if not move.action:
        raise BadRecord(f"move.action must be one of {', '.join(moves_pb2.MoveAction.keys()[1:])}")
    cards, joker_as = _cards(move.cards, "cards"), _cards(move.joker_as, "jokerAs")
    return Move(ACTIONS[move.action], cards, joker_as, tuple(move.positions))


def _cards(names: Sequence[str], field: str) -> Cards:
    if len(names) > _MOST_CARDS:
        raise BadRecord(f"{field} has {len(names)} entries, but no game has more than {_MOST_CARDS} cards")
    try:
        return tuple(map(card, names))
    except Refusal as refusal:
        raise BadRecord(f"{refusal.reason}: {refusal.message} (in {field})") from None


class _RecordedDraw:
    """A `Chance` that orders the donor's hand so that a blind draw takes the recorded cards. Nothing else shuffles."""

    def __init__(self, positions: tuple[int, ...], drawn: Cards) -> None:
        self._positions, self._drawn = positions, drawn

    def randrange(self, stop: int) -> int:
        raise AssertionError("a recorded deal names its dealer")

    def shuffle(self, hand: list[Any]) -> None:
        if len(self._drawn) != len(self._positions):
            wanted = counted(len(self._positions), "position")
            raise BadRecord(f"it names {wanted}, but drawnCards has {counted(len(self._drawn), 'card')}")
        if missing := Counter(self._drawn) - Counter(hand):
            raise BadRecord(f"the donor does not hold {spelled(missing.elements())}")
        hand[:] = without(tuple(hand), self._drawn)
        for position, drawn in sorted(zip(self._positions, self._drawn, strict=True)):
            hand.insert(position, drawn)


@contextmanager
def _faults_in(place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as error:
        raise BadRecord(f"{place}: {error.reason}: {error.message}") from None
    except BadRecord as error:
        raise BadRecord(f"{place}: {error}") from None
