"""Train with other libraries, and check that it works: python experiments/recipes/run.py [cleanrl tianshou torchrl]

It needs the libraries in requirements.txt. An illegal action stops a recipe, and so does a network that does not
clearly beat both random play and its untrained self.
"""

import copy
import importlib
import sys
import time

import torch
from torch import nn

from pyramid_agents import Agent
from pyramid_env.envs import observe
from pyramid_experiments import evaluate

DEALS = 2000


class Favourite(Agent):
    """Plays the legal action that a network rates highest."""

    def __init__(self, network: nn.Module) -> None:
        self.network = network

    def ratings(self, observations, masks):
        return self.network(observations)

    @torch.no_grad()
    def choose_batch(self, views, rngs):
        observations, masks = torch.from_numpy(observe(views, dtype="float32")), torch.from_numpy(views.action_masks)
        return self.ratings(observations, masks).masked_fill(~masks, -torch.inf).argmax(dim=1).numpy()


def check(library: str) -> None:
    recipe = importlib.import_module(f"with_{library}")
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(898, 128), nn.Tanh(), nn.Linear(128, 46))
    untrained, started = copy.deepcopy(network), time.perf_counter()
    recipe.train(network)
    print(f"\n{library}: {recipe.STEPS:,} steps in {time.perf_counter() - started:.0f} s")
    require_learning(library, Favourite(network), untrained=Favourite(untrained))


def require_learning(library: str, trained: Agent, **others: Agent) -> None:
    """Print the win rates, and stop unless the trained agent clearly beats random play and the others."""
    baselines = {"random": "random", **others}
    found = evaluate({**baselines, library: trained}, DEALS, jobs=1)
    print(found.tables()[0], flush=True)
    if any(found.difference(library, other).low <= 0 for other in baselines):
        sys.exit(f"{library} did not learn")


if __name__ == "__main__":
    torch.set_num_threads(1)
    for name in sys.argv[1:] or ("cleanrl", "tianshou", "torchrl"):
        check(name)
