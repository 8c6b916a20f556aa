from dataclasses import fields
from random import Random

from president.v1 import rules_pb2
from president_bridge.rules import rules_to_proto
from president_engine import Rules, State
from president_service.convert.state import script_to_proto, write_state
from president_service.game.stored import StoredGame
from president_service.schema.store_pb2 import PlayState, Snapshot
from president_service.store import formats
from tests.support.random_games import preset_setups, random_game, random_setup, with_short_deals


def test_every_state_of_random_games_survives_being_stored():
    rng, used = Random(1), set()
    for setup in [*preset_setups(1), *(with_short_deals(random_setup(rng), rng) for _ in range(120))]:
        scoring = {"place_points": setup.place_points, "target_points": setup.target_points}
        snapshot = Snapshot(
            shared={"rules": rules_to_proto(setup.rules), "deal_count": setup.deal_count, **scoring},
            seats=[{}] * setup.player_count,
            scripts=map(script_to_proto, setup.scripted_deals),
        )
        for step in random_game(setup, rng):
            write_state(step.after, snapshot.play, step.before)
            assert StoredGame.from_snapshot(formats.decode(Snapshot, formats.encode(snapshot))).state == step.after
            used |= {field.name for field, _ in snapshot.play.ListFields()}
    assert used == set(PlayState.DESCRIPTOR.fields_by_name)


def test_the_protos_have_a_field_for_all_that_the_engine_has():
    assert {each.name for each in fields(State) if each.init} == {"setup", *PlayState.DESCRIPTOR.fields_by_name}
    assert {each.name for each in fields(Rules) if each.init} == set(rules_pb2.Rules.DESCRIPTOR.fields_by_name)
