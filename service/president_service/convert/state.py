"""The engine's setup and state, to and from a snapshot."""

from functools import lru_cache

from president.v1 import rules_pb2
from president_bridge.enums import PHASES
from president_bridge.rules import rules_from_proto
from president_engine import Play, State, Turn
from president_engine.game_setup import ScriptedDeal, Setup
from president_engine.rules import Rules
from president_service.convert.moves import write_turn
from president_service.schema.store_pb2 import DealScript, PlayState, Snapshot, TablePlay


def script_to_proto(deal: ScriptedDeal) -> DealScript:
    return DealScript(dealer=deal.dealer, hands=map(bytes, deal.hands), stock=bytes(deal.stock))


def setup_of(snapshot: Snapshot) -> Setup:
    """Raises the engine's refusal if the seats, the rules and the scripted deals do not fit together."""
    return Setup(
        rules_of(snapshot),
        len(snapshot.seats),
        snapshot.shared.deal_count,
        tuple(ScriptedDeal(tuple(map(tuple, deal.hands)), tuple(deal.stock), deal.dealer) for deal in snapshot.scripts),
        tuple(snapshot.shared.place_points),
        snapshot.shared.target_points,
    )


def rules_of(snapshot: Snapshot) -> Rules:
    return _stored_rules(snapshot.shared.rules.SerializeToString())


@lru_cache(maxsize=256)
def _stored_rules(encoded: bytes) -> Rules:
    return rules_from_proto(rules_pb2.Rules.FromString(encoded))


def write_state(state: State, stored: PlayState, before: State | None = None) -> None:
    """If `before` is given, `stored` must hold it already, and the repeated fields that are unchanged are skipped."""
    stored.deal_number = state.deal_number
    stored.dealer = state.dealer
    stored.seating = bytes(state.seating)
    stored.ranking = bytes(state.ranking)
    stored.streak = state.streak
    stored.phase = PHASES.to_proto(state.phase)
    stored.places = bytes(state.places)
    stored.stock = bytes(state.stock)
    stored.contenders = bytes(state.contenders)
    stored.drawers = bytes(state.drawers)
    stored.passed = bytes(state.passed)
    stored.skipped = state.skipped
    stored.revolution = state.revolution
    stored.lead_card_due = state.lead_card_due
    if state.turn:
        write_turn(state.turn, stored.turn)
    else:
        stored.ClearField("turn")
    if before is None or state.points != before.points:
        stored.points[:] = state.points
    if before is None or state.hands != before.hands:
        stored.hands[:] = map(bytes, state.hands)
    if before is None or state.won != before.won:
        stored.won[:] = map(bytes, state.won)
    if before is not None and state.table[:-1] == before.table and state.table:
        stored.table.append(_play_to_proto(state.table[-1]))
    elif before is None or state.table != before.table:
        del stored.table[:]
        stored.table.extend(map(_play_to_proto, state.table))


def state_from_proto(stored: PlayState, setup: Setup) -> State:
    turn = stored.turn
    return State(
        setup=setup,
        deal_number=stored.deal_number,
        dealer=stored.dealer,
        seating=tuple(stored.seating),
        points=tuple(stored.points),
        ranking=tuple(stored.ranking),
        streak=stored.streak,
        phase=PHASES.from_proto(stored.phase),
        turn=Turn(turn.number, turn.player, turn.other_player, turn.count) if stored.HasField("turn") else None,
        hands=tuple(map(tuple, stored.hands)),
        won=tuple(map(tuple, stored.won)),
        places=tuple(stored.places),
        stock=tuple(stored.stock),
        table=tuple(map(_play_from_proto, stored.table)),
        contenders=tuple(stored.contenders),
        drawers=tuple(stored.drawers),
        passed=tuple(stored.passed),
        skipped=stored.skipped,
        revolution=stored.revolution,
        lead_card_due=stored.lead_card_due,
    )


@lru_cache(maxsize=2048)
def _play_to_proto(play: Play) -> TablePlay:
    return TablePlay(
        player=play.player,
        cards=bytes(play.cards),
        joker_as=bytes(play.joker_as),
        contest_round=play.contest_round,
        from_stock=play.from_stock,
    )


def _play_from_proto(play: TablePlay) -> Play:
    return Play(play.player, tuple(play.cards), tuple(play.joker_as), play.contest_round, play.from_stock)
