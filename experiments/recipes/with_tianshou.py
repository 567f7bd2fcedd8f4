"""Tianshou's DQN. It takes the mask from an observation with the keys "obs" and "mask"."""

from typing import Any

import gymnasium
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from torch import nn

from pyramid_env.wrappers import MaskInObservation

STEPS = 100_000
GAMES = 32


class QValues(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, obs: Any, state: Any = None, info: Any = None) -> tuple[torch.Tensor, Any]:
        return self.network(torch.as_tensor(obs, dtype=torch.float32)), state


def make_env() -> gymnasium.Env:
    return MaskInObservation(gymnasium.make("pyramid_env:Pyramid-v0", reward="cards", illegal="raise"))


def train(network: nn.Module, steps: int = STEPS) -> None:
    """`network` maps 898 observed values to 46 action values."""
    envs = DummyVectorEnv([make_env] * GAMES)
    envs.seed(0)
    policy = DiscreteQLearningPolicy(model=QValues(network), action_space=make_env().action_space, eps_training=0.1)
    dqn = DQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3), gamma=0.8, target_update_freq=100)
    dqn.run_training(
        OffPolicyTrainerParams(
            training_collector=Collector(dqn, envs, VectorReplayBuffer(50_000, GAMES), exploration_noise=True),
            max_epochs=1,
            epoch_num_steps=steps,
            collection_step_num_env_steps=8 * GAMES,
            update_step_num_gradient_steps_per_sample=1 / 32,
            batch_size=128,
            verbose=False,
            show_progress=False,
        )
    )
