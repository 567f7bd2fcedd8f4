"""What our policies share: one pass gives the moves' log probabilities and the chance of winning."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution, MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.type_aliases import Schedule

from pyramid_env import InputError, Rules
from pyramid_env.envs.observation import FULL_SIZE
from pyramid_env.game import ACTIONS
from pyramid_env.game.rules import FIELDS

RAW_ONLY = "this policy reads the env's own observations of zeros and ones: use no VecNormalize, or norm_obs=False"


class WinPolicy(MaskableActorCriticPolicy):
    """A policy on the "memory" or "all" observation. Its value suits `reward="win"` with `gamma=1`."""

    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        lr_schedule: Schedule,
        stock: str,
        **kwargs: Any,
    ) -> None:
        if observation_space.shape != (FULL_SIZE,):
            raise InputError(f'{type(self).__name__} needs observe="memory" or "all"')
        if not (isinstance(observation_space, spaces.Box) and (observation_space.low == 0).all()):
            raise InputError(RAW_ONLY)
        if kwargs.get("features_extractor_class", FlattenExtractor) is not FlattenExtractor:
            raise InputError(f"{type(self).__name__} reads raw observations, and takes no features_extractor_class")
        self.rules = Rules.asked(stock, **{name: kwargs.pop(name) for name in FIELDS if name in kwargs})
        super().__init__(observation_space, action_space, lr_schedule, **kwargs)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | self.rules.fields

    def judge(self, observations: torch.Tensor, action_masks: Any) -> tuple[torch.Tensor, torch.Tensor]:
        """Returns [n, 46] log probabilities and [n, 1] chances of winning, with their gradients.

        `observations` are the env's own [n, 898]: normalised ones raise `InputError`. `action_masks` are bool[n, 46],
        or None for the legal moves that the observations show.
        """
        raise NotImplementedError

    def _judge_in_training(self, observations: torch.Tensor, masks: Any, update: bool) -> tuple[Any, Any]:
        """`judge` in a rollout, or in the `update` after it. A subclass can keep work from one for the other."""
        return self.judge(observations, masks)

    def forward(
        self, obs: torch.Tensor, deterministic: bool = False, action_masks: np.ndarray | None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        log_probabilities, values = self._judge_in_training(obs, action_masks, update=False)
        actions = log_probabilities.argmax(dim=1) if deterministic else sample(log_probabilities)
        return actions, values, chosen_log_probabilities(log_probabilities, actions)

    def evaluate_actions(
        self, obs: torch.Tensor, actions: torch.Tensor, action_masks: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor | None]:
        log_probabilities, values = self._judge_in_training(obs, action_masks, update=True)
        return values, chosen_log_probabilities(log_probabilities, actions), entropy(log_probabilities)

    def get_distribution(self, obs: Any, action_masks: np.ndarray | None = None) -> MaskableDistribution:
        return MaskableCategoricalDistribution(ACTIONS).proba_distribution(self.judge(obs, action_masks)[0])

    def predict_values(self, obs: Any) -> torch.Tensor:
        return self.judge(obs, None)[1]

    def checked_masks(self, action_masks: Any, legal: torch.Tensor) -> torch.Tensor:
        """An env's masks, as a tensor. They may not allow more than is `legal` under the policy's own rules."""
        masks = torch.as_tensor(action_masks, dtype=torch.bool, device=self.device).reshape(-1, ACTIONS)
        if not is_tracing() and (masks & ~legal)[~masks.all(dim=1)].any():  # a finished game's mask is all true
            raise InputError(f"this policy is for {self.rules}, and the env is not: give its rules in policy_kwargs")
        return masks


def layer_widths(net_arch: Any) -> tuple[int, ...]:
    """SB3's `net_arch`, for a network whose policy and value share their layers."""
    if isinstance(net_arch, dict) and net_arch.get("pi") != net_arch.get("vf"):
        raise InputError(f"policy and value share their layers here: give net_arch as one list, not {net_arch}")
    return tuple(net_arch["pi"] if isinstance(net_arch, dict) else net_arch)


def is_tracing() -> bool:
    """Whether torch is tracing, exporting or compiling, so that no branch may depend on a tensor's values."""
    return torch.jit.is_tracing() or torch.compiler.is_compiling()


def sample(log_probabilities: torch.Tensor) -> torch.Tensor:
    cumulative = _probabilities(log_probabilities).cumsum(dim=1)
    drawn = torch.rand_like(cumulative[:, -1:]) * cumulative[:, -1:]
    return (cumulative <= drawn).sum(dim=1).clamp(max=ACTIONS - 1)


def chosen_log_probabilities(log_probabilities: torch.Tensor, actions: torch.Tensor) -> torch.Tensor:
    return log_probabilities.gather(1, actions[:, None])[:, 0]


def entropy(log_probabilities: torch.Tensor) -> torch.Tensor:
    return -(_probabilities(log_probabilities) * log_probabilities).sum(dim=1)


def _probabilities(log_probabilities: torch.Tensor) -> torch.Tensor:
    """`exp` is many times slower on inputs that underflow, and most entries here would."""
    return log_probabilities.clamp(min=-60).exp() * (log_probabilities > -60)
