from random import Random
from statistics import mean

import pytest
from click.testing import CliRunner

from president_engine import Phase, Rules, Setup, preset
from president_engine.bots import collecting_inputs, move_inputs, shedding_inputs
from president_engine.bots.network import InputLayout, Network, Scorer, joined
from president_engine.bots.order import order_in
from president_engine.bots.outlook import after
from president_engine.bots.policy import (
    best_option,
    collecting_network,
    expected_place,
    policy_network,
    shedding_network,
)
from president_engine.kernel.offers import legal_moves
from president_engine.kernel.packing import pack, ranks_at, ranks_by_suit
from president_engine.kernel.trick import new_trick
from president_engine.playing_cards import JOKER, SUITS, suit_of
from president_engine.shedding import position_of
from tests.engine.bots.games import heuristic, moments
from tools.training.__main__ import main
from tools.training.imitation import Decision, PolicyModel
from tools.training.model import Model

INPUTS = InputLayout().row(move_inputs.LAYOUT.size)


def test_the_weights_were_fitted_to_todays_inputs():
    assert shedding_network().input_count == shedding_inputs.LAYOUT.size
    assert policy_network().input_count == move_inputs.LAYOUT.size
    assert collecting_network().input_count == collecting_inputs.LAYOUT.size


def test_a_value_is_a_real_place_whatever_the_inputs():
    rng = Random(1)
    for count in range(0, 200, 4):
        assert 0 <= shedding_network().evaluate(rng.choices(INPUTS[: shedding_inputs.LAYOUT.size], k=count)) <= 1


def turns(name, deals):
    rng = Random(3)
    for _ in range(deals):
        for moment in moments(Setup(preset(name).rules, 4, 1), rng, heuristic):
            if moment.view.phase is Phase.SHED and len(moment.view.choices) > 1:
                position = position_of(moment.state)
                yield position, legal_moves(position, position.on_turn)


@pytest.mark.parametrize("name", ["president", "presidentin_koira", "daifugo"])
def test_the_policys_favourites_nearly_always_include_the_best_move(name):
    regrets = [
        best_option(position, legal)[0] - min(expected_place(after(position, move), position.on_turn) for move in legal)
        for position, legal in turns(name, deals=15)
    ]
    assert 0 <= mean(regrets) < 0.005


def test_a_hands_ranks_by_suit_are_those_of_its_cards():
    rng, rules = Random(4), Rules(decks=2, jokers=2)
    for size in range(60):
        hand = rng.sample(rules.deck(4), size)
        naturals = [each for each in hand if each != JOKER]
        heights = [[rules.ladder.height_of[each] for each in naturals if suit_of(each) is suit] for suit in SUITS]
        assert ranks_by_suit(pack(rules.ladder, hand)) == tuple(map(ranks_at, heights))


@pytest.mark.parametrize("is_reversed", [False, True])
def test_the_ranks_above_a_rank_follow_a_revolution(is_reversed):
    order = order_in(new_trick(Rules(), is_reversed))
    for _, rank, above in order.ladder:
        assert order.above(rank) & order.from_strength[0] == above


def test_a_model_learns_and_its_exported_network_gives_its_answers():
    rng, model = Random(1), Model.untrained(30, (24, 8))
    picks = [rng.choices(range(30), k=8) for _ in range(100)]
    batch = [joined([INPUTS[index] for index in each]) for each in picks]
    targets = [sum(index < 10 for index in each) / 8 for each in picks]
    for step in range(400):
        model.learn(batch, targets, 0.02 * (1 - step / 400))
    assert list(model.evaluate(batch)) == pytest.approx(targets, abs=0.05)
    network = Network(model.exported())
    assert [network.evaluate([each]) for each in batch] == pytest.approx(model.evaluate(batch), abs=0.01)
    assert Model.imported(model.exported()).evaluate(batch) == pytest.approx(model.evaluate(batch), abs=0.01)


def test_a_policy_learns_that_the_best_move_depends_on_the_position():
    model, options = PolicyModel.untrained(16), INPUTS[-3:]
    batch = [Decision(INPUTS[best], options, [1 if each == best else 2 for each in range(3)]) for best in range(3)]
    for _ in range(30):
        model.learn(batch, 0.02)
    scores = [Scorer(model.exported()).scores([each.shared], options) for each in batch]
    assert [each.index(max(each)) for each in scores] == [0, 1, 2]


@pytest.mark.parametrize(
    ("name", "kind", "inputs"),
    [
        ("shedding", Network, shedding_inputs),
        ("moves", Scorer, move_inputs),
        ("collecting", Network, collecting_inputs),
    ],
)
def test_training_writes_weights_that_the_engine_can_load(name, kind, inputs, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    assert CliRunner().invoke(main, [name, "--deals", "4", "--out", str(tmp_path)]).exit_code == 0
    written = {}
    exec((tmp_path / f"{name}.py").read_text(), written)
    assert kind(written["WEIGHTS"]).input_count == inputs.LAYOUT.size
