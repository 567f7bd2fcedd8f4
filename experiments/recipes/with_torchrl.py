"""TorchRL's PPO, on the batched env. It wants a bool mask among the observations."""

import gymnasium
import torch
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper
from torchrl.modules import MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from pyramid_env.wrappers import MaskInObservation

STEPS = 200_000
GAMES, HORIZON, BATCH = 128, 32, 512


def train(network: nn.Module, steps: int = STEPS) -> None:
    """`network` maps 898 observed values to 46 logits."""
    # TorchRL resets finished games itself. In the other modes it would try a random action, to see what comes back.
    options = {"autoreset_mode": "Disabled", "reward": "cards", "illegal": "raise"}
    envs = MaskInObservation(gymnasium.make_vec("pyramid_env:Pyramid-v0", GAMES, **options), mask_dtype="bool")
    env = GymWrapper(envs, categorical_action_encoding=True)
    env.set_seed(0)
    actor = ProbabilisticActor(
        TensorDictModule(network, ["obs"], ["logits"]),
        in_keys=["logits", "mask"],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = ValueOperator(nn.Sequential(nn.Linear(898, 64), nn.Tanh(), nn.Linear(64, 1)), ["obs"])
    advantages = GAE(gamma=1, lmbda=0.8, value_network=critic)
    losses = ClipPPOLoss(actor, critic, normalize_advantage=True)
    optimizer = torch.optim.Adam(losses.parameters(), 1e-3)
    size = GAMES * HORIZON
    for rollout in Collector(env, actor, frames_per_batch=size, total_frames=steps // size * size):
        with torch.no_grad():
            frames = advantages(rollout).reshape(-1)
        for batch in torch.randperm(size).split(BATCH):
            found = losses(frames[batch])
            optimizer.zero_grad()
            (found["loss_objective"] + found["loss_critic"] + found["loss_entropy"]).backward()
            optimizer.step()
