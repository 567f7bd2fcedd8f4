"""The recipe that needs no other library, briefly. `experiments/recipes/run.py` runs them all in full."""

import runpy
from pathlib import Path

import torch
from torch import nn

from pyramid_experiments import evaluate

RECIPES = Path(__file__).parent.parent / "experiments" / "recipes"


def test_the_masked_dqn_learns_a_small_board():
    recipe, agent_of = runpy.run_path(RECIPES / "with_dqn.py"), runpy.run_path(RECIPES / "run.py")["agent_of"]
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(898, 32), nn.Tanh(), nn.Linear(32, 46))
    recipe["train"](network, 50_000)
    found = evaluate({"random": "random", "dqn": agent_of(network)}, 300, jobs=1, **recipe["SETTING"])
    assert found.difference("dqn", "random").low > 0
