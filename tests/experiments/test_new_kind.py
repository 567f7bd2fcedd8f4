"""A kind of network that is added as docs/reference/networks.md says: its module, and one row."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from pyramid_agents import load_model
from pyramid_agents.networks import KINDS
from pyramid_agents.networks.keys import Keys
from pyramid_env import InputError
from pyramid_experiments import evaluate, resume, train
from pyramid_experiments.runs.config import load_config
from pyramid_experiments.runs.run_folder import RunFolder

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "networks.md"
SMALL = {"num_envs": 8, "n_steps": 8, "batch_size": 32, "steps": 64, "validation_deals": 4, "threads": 1}


@pytest.fixture(autouse=True)
def tower(monkeypatch):
    (code,) = re.findall(r"## Adding a kind.*?```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    module = {"__name__": __name__}
    exec(code, module)
    monkeypatch.setitem(KINDS, "tower", module["KIND"])


def test_it_trains_resumes_plays_and_loads_with_its_own_keys():
    run = train(policy="tower", adam_decay=0.5, winnable_only=True, policy_kwargs={"depth": 1}, **SMALL)
    assert resume(run, steps=128).steps == 128
    config = RunFolder(run.path).read_config()
    assert (config.adam_decay, config.winnable_only, config.learning_rate) == (0.5, True, 1e-3)
    model = load_model(run)
    assert model.policy.optimizer.defaults["weight_decay"] == 0.5
    assert (model.policy.net_arch, model.env.games.options.winnable_only) == ([64], True)
    assert len(evaluate(run, 3).results[0].games) == 3


def test_its_keys_are_checked_and_the_other_kinds_are_as_they_were():
    assert load_config(policy="tower").adam_decay == 0.01
    assert load_config(policy="tower", adam_decay=1).changed({"policy": "cards"}).card_coef == 1.75
    assert load_config().policy == "scorer"
    for changes, cause in (
        ({"adam_decay": 1}, "policy scorer takes no adam_decay"),
        ({"policy": "tower", "adam_decay": -1}, "adam_decay = -1: input should be greater"),
        ({"policy": "tower", "adam_decay": True}, "adam_decay cannot be true"),
        ({"policy": "tower", "adam_decai": 1}, "Did you mean 'adam_decay'"),
        ({"policy": "tower", "card_coef": 1}, "policy tower takes no card_coef"),
        ({"policy": "tower", "policy_kwargs": {"adam_decay": 1}}, "belongs above"),
    ):
        with pytest.raises(InputError, match=cause):
            load_config(**changes)


def test_a_key_that_every_config_has_cannot_be_a_kinds_own(monkeypatch):
    class Clashing(Keys):
        gamma: float = 0.5

    monkeypatch.setitem(KINDS, "tower", replace(KINDS["tower"], keys=Clashing))
    assert load_config().gamma == 1
    with pytest.raises(InputError, match="cannot have a key gamma"):
        load_config(policy="tower")
