"""The engine's setup and state, to and from a snapshot."""

from functools import lru_cache

from president.store.v1.store_pb2 import DealScript, PlayState, Snapshot, TablePlay
from president.v1 import rules_pb2
from president_engine.game_setup import ScriptedDeal, Setup
from president_engine.rules import Rules
from president_engine.state import Play, State
from president_service.convert.enums import PHASES
from president_service.convert.moves import turn_from_proto, turn_to_proto
from president_service.convert.rules import rules_from_proto


def script_to_proto(deal: ScriptedDeal) -> DealScript:
    return DealScript(dealer=deal.dealer, hands=map(bytes, deal.hands), stock=bytes(deal.stock))


def setup_of(snapshot: Snapshot) -> Setup:
    """Raises the engine's refusal if the seats, the rules and the scripted deals do not fit together."""
    return Setup(
        _stored_rules(snapshot.facts.rules.SerializeToString()),
        len(snapshot.seats),
        snapshot.facts.deal_count,
        tuple(ScriptedDeal(tuple(map(tuple, deal.hands)), tuple(deal.stock), deal.dealer) for deal in snapshot.scripts),
    )


@lru_cache(maxsize=256)
def _stored_rules(encoded: bytes) -> Rules:
    return rules_from_proto(rules_pb2.Rules.FromString(encoded))


def state_to_proto(state: State) -> PlayState:
    return PlayState(
        deal_number=state.deal_number,
        dealer=state.dealer,
        seating=bytes(state.seating),
        points=state.points,
        ranking=bytes(state.ranking),
        streak=state.streak,
        phase=PHASES.to_proto(state.phase),
        turn=turn_to_proto(state.turn) if state.turn else None,
        hands=map(bytes, state.hands),
        won=map(bytes, state.won),
        places=bytes(state.places),
        stock=bytes(state.stock),
        table=map(_play_to_proto, state.table),
        contenders=bytes(state.contenders),
        drawers=bytes(state.drawers),
        passed=bytes(state.passed),
        skipped=state.skipped,
        revolution=state.revolution,
        lead_card_due=state.lead_card_due,
    )


def state_from_proto(stored: PlayState, setup: Setup) -> State:
    return State(
        setup=setup,
        deal_number=stored.deal_number,
        dealer=stored.dealer,
        seating=tuple(stored.seating),
        points=tuple(stored.points),
        ranking=tuple(stored.ranking),
        streak=stored.streak,
        phase=PHASES.from_proto(stored.phase),
        turn=turn_from_proto(stored.turn) if stored.HasField("turn") else None,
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
