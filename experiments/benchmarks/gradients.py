"""What the card network's compiled gradients gain over torch's: python experiments/benchmarks/gradients.py

Each takes the same minibatch forward and backward, in the parts that training on a CPU uses. The figures are the least
CPU time of five tries, on one core.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

from pyramid_agents.networks.cards.cpu_training import forward_compiled
from pyramid_agents.networks.cards.policy import split_by_size
from pyramid_agents.storage.models import make_env, make_model
from pyramid_experiments.runs.config import load_config

POSITIONS, TRIES = 256, 5


def milliseconds(forward: Callable, parameters: list, parts: list) -> float:
    started = time.thread_time()
    for part in parts:
        outputs = forward(part)
        torch.autograd.grad(outputs.log_probabilities.exp().square().sum() + outputs.winning.sum(), parameters)
    return 1000 * (time.thread_time() - started) / POSITIONS


def main() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    print("| shape | torch, ms a position | compiled | gain |\n|---|---|---|---|")
    for name, config in {"the default": load_config(policy="cards"), "`ppo`": load_config(start_from="ppo")}.items():
        env, rng = make_env(config.spec, POSITIONS), np.random.default_rng(0)
        policy: Any = make_model(config.spec, env, {}, seed=0, device="cpu").policy
        env.reset()
        for _ in range(100):  # until the games are at every stage
            observations = env.step((rng.random((POSITIONS, 46)) * env.action_masks()).argmax(axis=1))[0]
        positions = policy.decoder(*policy._decoder_arguments(torch.as_tensor(observations)))
        parts, parameters = [part for _, part in split_by_size(positions)], list(policy.parameters())
        ways = (policy.network, partial(forward_compiled, policy.network))
        plain, compiled = np.min([[milliseconds(way, parameters, parts) for way in ways] for _ in range(TRIES)], axis=0)
        print(f"| {name} | {plain:.2f} | {compiled:.2f} | {plain / compiled:.1f} times |")


if __name__ == "__main__":
    main()
