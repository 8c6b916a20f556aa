from random import Random

import pytest
from click.testing import CliRunner

from president_engine.bots import collecting_inputs, shedding_inputs
from president_engine.bots.network import Network
from president_engine.bots.policy import collecting_network, shedding_network
from tools.training.__main__ import PLANS, main
from tools.training.model import Model


def test_the_weights_were_fitted_to_todays_inputs():
    assert shedding_network().input_count == shedding_inputs.LAYOUT.size
    assert collecting_network().input_count == collecting_inputs.LAYOUT.size


def test_a_model_learns_and_its_exported_network_gives_its_answers():
    rng, model = Random(1), Model.untrained(30, (24, 8))
    batch = [rng.choices(range(30), k=8) for _ in range(100)]
    targets = [sum(each < 10 for each in inputs) / 8 for inputs in batch]
    for _ in range(400):
        model.learn(batch, targets, 0.003)
    assert list(model.evaluate(batch)) == pytest.approx(targets, abs=0.05)
    assert list(map(Network(*model.exported()).evaluate, batch)) == pytest.approx(model.evaluate(batch), abs=0.01)


@pytest.mark.parametrize("name", PLANS)
def test_training_writes_weights_that_the_engine_can_load(name, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    assert CliRunner().invoke(main, [name, "--deals", "1", "--out", str(tmp_path)]).exit_code == 0
    written = {}
    exec((tmp_path / f"{name}.py").read_text(), written)
    assert Network(*written["WEIGHTS"]).input_count == PLANS[name].input_count
