"""A masked double DQN in plain torch, on the smallest board. The mask counts twice: in acting, and in the target."""

import copy

import gymnasium
import torch
from torch import Tensor, nn

STEPS = 400_000
SETTING = {"rows": 4, "redeals": 0}
GAMES, MEMORY, BATCH, GAMMA, EXPLORATION, RATE = 128, 65_536, 256, 0.98, 0.1, 2e-3


def train(network: nn.Module, steps: int = STEPS) -> None:
    """`network` maps 898 observed values to 46 action values."""
    # With SameStep a finished game is replaced at once, and its successor's value is left out. int8 saves memory.
    options = {"autoreset_mode": "SameStep", "dtype": "int8", "illegal": "raise"}
    envs = gymnasium.make_vec("pyramid_env:Pyramid-v0", GAMES, **options, **SETTING)
    target, optimizer = copy.deepcopy(network), torch.optim.Adam(network.parameters(), RATE, fused=True)
    updates = steps // GAMES
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, updates)

    def best(observations: Tensor, masks: Tensor) -> Tensor:
        return network(observations.float()).masked_fill(~masks, -torch.inf).argmax(dim=1)

    def value(of: nn.Module, observations: Tensor, actions: Tensor) -> Tensor:
        return of(observations.float()).gather(1, actions[:, None])[:, 0]

    observations, info = envs.reset(seed=0)
    now, masks, memory = torch.from_numpy(observations), torch.from_numpy(info["action_mask"]).bool(), []
    for update in range(updates):
        with torch.no_grad():
            exploring = torch.rand(GAMES) < max(EXPLORATION, 1 - 10 * update / updates)
            actions = torch.where(exploring, masks.float().multinomial(1)[:, 0], best(now, masks))
        observations, rewards, terminated, _, info = envs.step(actions.numpy())
        after, masks = torch.from_numpy(observations), torch.from_numpy(info["action_mask"]).bool()
        step = (now, actions, torch.from_numpy(rewards).float(), torch.from_numpy(~terminated), after, masks)
        memory = memory or [part.new_empty(MEMORY, *part.shape[1:]) for part in step]
        for column, part in zip(memory, step, strict=True):
            column[update * GAMES % MEMORY :][:GAMES] = part
        now = after

        batch = torch.randint(min(MEMORY, (update + 1) * GAMES), (BATCH,))
        seen, taken, earned, going, seen_next, legal_next = (column[batch] for column in memory)
        with torch.no_grad():
            returns = earned + GAMMA * going * value(target, seen_next, best(seen_next, legal_next))
        optimizer.zero_grad()
        nn.functional.mse_loss(value(network, seen, taken), returns).backward()
        optimizer.step()
        schedule.step()
        if update % 50 == 0:
            target.load_state_dict(network.state_dict())
