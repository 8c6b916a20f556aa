"""The examples for people who write bots."""

import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from pettingzoo.test import api_test, seed_test

from president.v1.game_pb2 import GAME_STATUS_FINISHED
from president_bridge.bots import play
from president_client import Client, Conflict
from president_engine import PRESETS, Action, DealStarted, Move, cards
from president_engine.bots import heuristic_bot
from tests.cli.test_simulate import data
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, people
from tests.support.tools import ROOT

FOLDER = ROOT / "examples/bots"
PresidentEnv = runpy.run_path(FOLDER / "president_env.py")["PresidentEnv"]


@pytest.mark.filterwarnings("ignore:Observation|Environment has not defined a render:UserWarning")
@pytest.mark.parametrize("name", [each.name for each in PRESETS])
def test_the_environment_passes_pettingzoos_tests(name):
    env = PresidentEnv(name)
    api_test(env, num_cycles=300)
    seed_test(lambda: PresidentEnv(name), num_cycles=100)


def test_the_environment_rewards_each_place_and_refuses_a_masked_action():
    env, rewards = PresidentEnv("american"), {}
    env.reset(seed=1)
    with pytest.raises(ValueError, match="not in the action mask"):
        env.step(env.last()[0]["action_mask"].argmin())
    for agent in env.agent_iter():
        seen, rewards[agent], is_over, *_ = env.last()
        env.step(None if is_over else seen["action_mask"].argmax())
    assert [rewards[agent] for agent in env.possible_agents] == pytest.approx(
        [(1, 1 / 3, -1 / 3, -1)[place - 1] for place in env.game.places]
    )


@pytest.mark.parametrize("name", ["presidentin_koira", "american", "daifugo_party"])
def test_one_bot_plays_in_simulate_and_on_a_server(name, server, rest):
    bot = f"{FOLDER / 'lowest.py'}:choose"
    assert data(f"{bot} random random --preset {name} --games 3")["by_bot"][bot]["hands"] == 9

    table = Table(rest, preset=name, players=[OPEN, BOT, BOT], deal_count=2)
    command = [sys.executable, "lowest.py", table.created.invite_code, "--address", server.grpc_address]
    assert subprocess.check_output(command, cwd=FOLDER, text=True, timeout=120).startswith("Lowest: ")
    assert len(table.view().results) == 2


def test_on_a_server_a_bot_gets_this_deals_events_and_its_chances_to_jump_in(server, rest):
    table = Table(rest, preset="american", players=people(3), deal_count=8)
    asked_off_turn = []

    def bot(view, events, rng):
        assert [event.deal_number for event in events if isinstance(event, DealStarted)] == [view.deal_number]
        asked_off_turn.append(not view.choices)
        return heuristic_bot(view, events, rng)

    with Client(server.grpc_address) as client, ThreadPoolExecutor(3) as pool:
        ends = list(pool.map(lambda token: play(bot, client, table.id, token), table.tokens.values()))
    assert [game.status for game in ends] == [GAME_STATUS_FINISHED] * 3
    assert any(asked_off_turn)


def test_on_a_server_an_illegal_move_is_raised(server, rest):
    table = Table(rest, *SHORT_HANDS)
    with Client(server.grpc_address, table.tokens[1]) as client, pytest.raises(Conflict) as raised:
        play(lambda *_: Move(Action.PLAY, cards("AS")), client, table.id)
    assert raised.value.reason == "CARD_NOT_HELD"
