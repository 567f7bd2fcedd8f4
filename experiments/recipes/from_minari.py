"""A data set of `pyramid collect`, for TorchRL and for d3rlpy. It needs Minari and that library, and nothing of ours.

Their own loaders refuse these sets, and making the error go away gives wrong data. TorchRL 0.15's
`MinariExperienceReplay` stores zeros in place of the steps. d3rlpy 2.8's `get_minari` keeps each episode's last
observation, which has no action, so every later episode is out of step.
"""

import numpy as np


def transitions(dataset) -> dict[str, np.ndarray]:
    """A row for each step of a Minari data set, in order. An episode has one more observation and info than steps.

    A set gives a finished game no legal action. Here its mask is all true, as in the env, so a masked target is finite.
    """
    episodes = [
        {
            "episode": np.full(len(episode), episode.id),
            "observation": episode.observations[:-1],
            "action_mask": episode.infos["action_mask"][:-1] == 1,
            "winning_actions": episode.infos["winning_actions"][:-1] == 1,
            "action": episode.actions,
            "reward": episode.rewards.astype(np.float32),
            "terminated": episode.terminations,
            "truncated": episode.truncations,
            "next_observation": episode.observations[1:],
            "next_action_mask": (episode.infos["action_mask"][1:] == 1) | episode.terminations[:, None],
        }
        for episode in dataset
    ]
    return {name: np.concatenate([episode[name] for episode in episodes]) for name in episodes[0]}


def to_torchrl(dataset, batch_size: int = 256):
    """A replay buffer in TorchRL's usual layout. Observations are kept as int8, and are float32 in a sample."""
    import torch
    from tensordict import TensorDict
    from torchrl.data import TensorDictReplayBuffer, TensorStorage
    from torchrl.envs import DTypeCastTransform

    steps = {name: torch.from_numpy(array) for name, array in transitions(dataset).items()}
    now = {name: steps[name] for name in ("episode", "observation", "action_mask", "winning_actions", "action")}
    after = {name: steps[f"next_{name}"] for name in ("observation", "action_mask")}
    after |= {name: steps[name][:, None] for name in ("reward", "terminated", "truncated")}
    after["done"] = after["terminated"] | after["truncated"]
    return TensorDictReplayBuffer(
        storage=TensorStorage(TensorDict(now | {"next": after}, batch_size=len(steps["action"]))),
        transform=DTypeCastTransform(torch.int8, torch.float32, ["observation", ("next", "observation")]),
        batch_size=batch_size,
    )


def to_d3rlpy(dataset):
    """An `MDPDataset`, in which each observation is followed by its action mask.

    d3rlpy knows no masks, and a network that is not shown the legal moves learns little but to draw. At play, join the
    two likewise, and take the legal action that the network rates highest.
    """
    from d3rlpy import ActionSpace
    from d3rlpy.dataset import MDPDataset

    steps = transitions(dataset)
    return MDPDataset(
        observations=np.hstack([steps["observation"], steps["action_mask"]]),
        actions=steps["action"],
        rewards=steps["reward"],
        terminals=steps["terminated"],
        timeouts=steps["truncated"],
        action_space=ActionSpace.DISCRETE,
        action_size=int(dataset.action_space.n),  # it would otherwise guess from the largest action played
    )
