"""Check our offline data in other libraries: python experiments/recipes/run_offline.py [torchrl d3rlpy minari]

It needs the libraries in requirements.txt. Each converted step is compared with the episode that it came from, and the
library then learns from the data. The sets go to a temporary folder.
"""

import os
import sys
import tempfile

import gymnasium
import minari
import numpy as np
import torch
from from_minari import to_d3rlpy, to_torchrl
from numpy.testing import assert_array_equal
from run import agent_of, require_learning
from torch import nn

from pyramid_agents import FunctionAgent
from pyramid_env.wrappers import UniformInfo
from pyramid_experiments import collect

DEALS, UPDATES = 1000, 3000


def careful_games():
    if "careful-v0" not in minari.list_local_datasets():
        collect("careful", DEALS, "careful-v0", reward="cards", jobs=1)
    return minari.load_dataset("careful-v0")


def check_torchrl() -> None:
    """Behaviour cloning, on samples from the replay buffer."""
    dataset = careful_games()
    buffer, first = to_torchrl(dataset), 0
    for episode in dataset:
        steps, first = buffer[first : first + len(episode)], first + len(episode)
        masks = np.vstack([episode.infos["action_mask"][:-1], np.ones(46)])  # a finished game's is all true
        for name, values in (("observation", episode.observations), ("action_mask", masks)):
            assert_array_equal(steps[name], values[:-1])
            assert_array_equal(steps["next", name], values[1:])
        assert_array_equal(steps["winning_actions"], episode.infos["winning_actions"][:-1])
        assert_array_equal(steps["action"], episode.actions)
        assert_array_equal(steps["next", "reward"][:, 0], episode.rewards.astype(np.float32))
        assert_array_equal(steps["next", "done"][:, 0], episode.terminations)
    assert first == len(buffer) == dataset.total_steps
    print(f"\ntorchrl: all {first:,} steps match")
    network = nn.Sequential(nn.Linear(898, 128), nn.ReLU(), nn.Linear(128, 46))
    optimizer = torch.optim.Adam(network.parameters(), 1e-3)
    for _ in range(UPDATES):
        batch = buffer.sample()
        logits = network(batch["observation"]).masked_fill(~batch["action_mask"], -torch.inf)
        optimizer.zero_grad()
        nn.functional.cross_entropy(logits, batch["action"]).backward()
        optimizer.step()
    require_learning("torchrl", agent_of(network))


def check_d3rlpy() -> None:
    """Its own behaviour cloning."""
    import d3rlpy

    dataset = careful_games()
    buffer = to_d3rlpy(dataset)
    for episode, converted in zip(dataset, buffer.episodes, strict=True):
        steps = [buffer.transition_picker(converted, step) for step in range(converted.transition_count)]
        shown = np.hstack([episode.observations, episode.infos["action_mask"]])
        assert_array_equal([step.observation for step in steps], shown[:-1])
        assert_array_equal([step.action[0] for step in steps], episode.actions)
        assert_array_equal([step.reward[0] for step in steps], episode.rewards.astype(np.float32))
        assert_array_equal([step.terminal for step in steps], episode.terminations)
        # d3rlpy puts zeros after a terminal step.
        assert all(map(np.array_equal, [step.next_observation for step in steps], shown[1:-1]))
    assert buffer.transition_count == dataset.total_steps
    print(f"\nd3rlpy: all {buffer.transition_count:,} steps match")
    d3rlpy.seed(0)
    encoder = d3rlpy.models.VectorEncoderFactory([128])
    cloning = d3rlpy.algos.DiscreteBCConfig(batch_size=256, beta=0.0, encoder_factory=encoder).create()
    cloning.fit(buffer, UPDATES, UPDATES, logger_adapter=d3rlpy.logging.NoopAdapterFactory(), show_progress=False)
    network = cloning.impl.modules.imitator

    def shown_its_mask(observations, masks):
        return network(torch.from_numpy(np.hstack([observations, masks]))).logits

    require_learning("d3rlpy", FunctionAgent(shown_its_mask))


def check_minari() -> None:
    """Its own collector, with the infos."""
    env = minari.DataCollector(UniformInfo(gymnasium.make("pyramid_env:Pyramid-v0")), record_infos=True)
    for seed in range(20):
        (_, info), over = env.reset(seed=seed), False
        while not over:
            _, _, over, _, info = env.step(info["action_mask"].argmax())
    dataset = env.create_dataset("recorded-v0")
    again = dataset.recover_environment()
    for seed, episode in enumerate(dataset):
        infos = [again.reset(seed=seed)[-1], *(again.step(action)[-1] for action in episode.actions)]
        for key in infos[0]:
            assert_array_equal(episode.infos[key], [info[key] for info in infos])
    print(f"\nminari: the infos of all {dataset.total_steps:,} steps match")


CHECKS = {"torchrl": check_torchrl, "d3rlpy": check_d3rlpy, "minari": check_minari}

if __name__ == "__main__":
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as os.environ["MINARI_DATASETS_PATH"]:
        for name in sys.argv[1:] or CHECKS:
            torch.manual_seed(0)
            CHECKS[name]()
