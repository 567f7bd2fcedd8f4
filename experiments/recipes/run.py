"""Train with other libraries, and check that it works: python experiments/recipes/run.py [RECIPE...]

The recipes are cleanrl, dqn, tianshou and torchrl. The last two need their libraries, which are in requirements.txt.
An illegal action stops a recipe, and so does a network that does not clearly beat random play and its untrained self.
"""

import copy
import importlib
import sys
import time
from typing import Any

import torch
from torch import nn

from pyramid_agents import Agent, FunctionAgent
from pyramid_experiments import evaluate

DEALS = 2000


def agent_of(network: nn.Module) -> FunctionAgent:
    """It plays the legal action that the network rates highest."""
    return FunctionAgent(lambda observations, masks: network(torch.from_numpy(observations)))


def check(library: str) -> None:
    recipe = importlib.import_module(f"with_{library}")
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(898, 128), nn.Tanh(), nn.Linear(128, 46))
    untrained, started = copy.deepcopy(network), time.perf_counter()
    recipe.train(network)
    print(f"\n{library}: {recipe.STEPS:,} steps in {time.perf_counter() - started:.0f} s")
    require_learning(library, agent_of(network), {"untrained": agent_of(untrained)}, **getattr(recipe, "SETTING", {}))


def require_learning(library: str, trained: Agent, others: dict[str, Agent] | None = None, **setting: Any) -> None:
    """Print the win rates, and stop unless the trained agent clearly beats random play and the others."""
    baselines = {"random": "random", **(others or {})}
    found = evaluate({**baselines, library: trained}, DEALS, jobs=1, **setting)
    print(found.tables()[0], flush=True)
    if any(found.difference(library, other).low <= 0 for other in baselines):
        sys.exit(f"{library} did not learn")


if __name__ == "__main__":
    torch.set_num_threads(1)
    for name in sys.argv[1:] or ("cleanrl", "dqn", "tianshou", "torchrl"):
        check(name)
