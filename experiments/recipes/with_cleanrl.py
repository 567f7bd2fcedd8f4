"""PPO in one file, in the manner of CleanRL, on the batched env."""

import gymnasium
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

STEPS = 400_000
GAMES, HORIZON, BATCH, LAMBDA, CLIP = 256, 16, 512, 0.8, 0.2


def train(actor: nn.Module, steps: int = STEPS) -> None:
    """`actor` maps 898 observed values to 46 logits."""
    # With SameStep a finished game is replaced at once, so every step is a real one.
    options = {"autoreset_mode": "SameStep", "reward": "cards", "illegal": "raise"}
    envs = gymnasium.make_vec("pyramid_env:Pyramid-v0", GAMES, **options)
    critic = nn.Sequential(nn.Linear(898, 64), nn.Tanh(), nn.Linear(64, 1), nn.Flatten(0))
    optimizer = torch.optim.Adam([*actor.parameters(), *critic.parameters()], 1e-3)

    def policy(observations: Tensor, masks: Tensor) -> Categorical:
        return Categorical(logits=actor(observations).masked_fill(~masks, -1e8))

    now, info = envs.reset(seed=0)
    for _ in range(steps // (GAMES * HORIZON)):
        rollout, outcomes = [], []
        with torch.no_grad():
            for _ in range(HORIZON):
                observations, masks = torch.from_numpy(now), torch.from_numpy(info["action_mask"]).bool()
                choices = policy(observations, masks)
                actions = choices.sample()
                now, rewards, terminated, _, info = envs.step(actions.numpy())
                rollout.append((observations, masks, actions, choices.log_prob(actions), critic(observations)))
                outcomes.append((torch.from_numpy(rewards).float(), torch.from_numpy(~terminated)))
            ahead, returns = critic(torch.from_numpy(now)), []
            for (*_, values), (rewards, going) in zip(rollout[::-1], outcomes[::-1], strict=True):
                returns.insert(0, rewards + going * ahead)
                ahead = LAMBDA * returns[0] + (1 - LAMBDA) * values
        columns = [*map(torch.cat, zip(*rollout, strict=True)), torch.cat(returns)]
        for batch in torch.randperm(GAMES * HORIZON).split(BATCH):
            observations, masks, actions, before, values, targets = (column[batch] for column in columns)
            advantages = targets - values
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            choices = policy(observations, masks)
            ratio = (choices.log_prob(actions) - before).exp()
            gain = torch.min(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages)
            loss = (critic(observations) - targets).square() - gain - 0.01 * choices.entropy()
            optimizer.zero_grad()
            loss.mean().backward()
            optimizer.step()
