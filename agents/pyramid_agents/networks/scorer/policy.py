"""The move scorer as a Stable-Baselines3 policy."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution, MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import nn

from pyramid_agents.networks.scorer.cache import RolloutMemory
from pyramid_agents.networks.scorer.decode import decode
from pyramid_agents.networks.scorer.features import AT_DEADLOCK, AT_WON, DEADLOCK_PENALTY, FEATURES, GROUPS, Moves
from pyramid_env import InputError, Rules
from pyramid_env.envs.observation import FULL_SIZE
from pyramid_env.game import ACTIONS

_NEVER = -1e8


class MoveScorerPolicy(MaskableActorCriticPolicy):
    """One small network scores the position after each candidate move, and says how likely it is to be won.

    It takes the env's "memory" or "all" observation and deduces its features inside. The value of a position is the
    mean of its moves' chances under the policy, so it suits `reward="win"` with `gamma=1`.
    """

    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        lr_schedule: Schedule,
        stock: str = "face-up",
        hidden: Sequence[int] = (128, 64),
        features: Sequence[str] = tuple(GROUPS),
        **kwargs: Any,
    ) -> None:
        if observation_space.shape != (FULL_SIZE,):
            raise InputError('the move scorer needs observe="memory" or "all"')
        self.rules, self.hidden, self.features = Rules(stock), tuple(hidden), tuple(features)
        self._memory = RolloutMemory(features)
        super().__init__(observation_space, action_space, lr_schedule, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise((FEATURES, *self.hidden, 2)))
        for layer in self.layers:
            self.init_weights(layer, gain=0.1 if layer is self.layers[-1] else 1.0)
        self.optimizer = self.optimizer_class(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs)  # type: ignore[call-arg]

    def _get_constructor_parameters(self) -> dict[str, Any]:
        own = {"stock": self.rules.stock, "hidden": self.hidden, "features": self.features}
        return super()._get_constructor_parameters() | own

    def _judge(
        self, observations: Any, action_masks: Any, describe: Callable[[np.ndarray], Moves]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """[n, 46] log probabilities and [n, 1] values."""
        states = decode(observations.cpu().numpy(), self.rules)
        rows, games, actions = (torch.from_numpy(array).to(self.device) for array in describe(states))
        out = rows
        for layer in self.layers[:-1]:
            out = torch.relu(layer(out))
        score, chance = self.layers[-1](out).unbind(1)
        lost, won = rows[:, AT_DEADLOCK], rows[:, AT_WON]
        score = score + DEADLOCK_PENALTY * (won - lost)
        chance = torch.maximum(torch.sigmoid(chance) * (1 - lost), won)
        logits = rows.new_full((len(states), ACTIONS), _NEVER).index_put((games, actions), score)
        if action_masks is not None:
            allowed = torch.as_tensor(action_masks, dtype=torch.bool, device=self.device).reshape(logits.shape)
            logits = torch.where(allowed, logits, 2 * _NEVER)
        log_probabilities = torch.log_softmax(logits, dim=1)
        weighted = log_probabilities.detach()[games, actions].exp() * chance
        return log_probabilities, rows.new_zeros(len(states)).index_add(0, games, weighted)[:, None]

    def forward(
        self, obs: torch.Tensor, deterministic: bool = False, action_masks: np.ndarray | None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        log_probabilities, values = self._judge(obs, action_masks, self._memory.remember)
        if deterministic:
            actions = log_probabilities.argmax(dim=1)
        else:
            cumulative = _probabilities(log_probabilities).cumsum(dim=1)
            drawn = torch.rand_like(values) * cumulative[:, -1:]
            actions = (cumulative <= drawn).sum(dim=1).clamp(max=ACTIONS - 1)
        return actions, values, log_probabilities.gather(1, actions[:, None])[:, 0]

    def evaluate_actions(
        self, obs: torch.Tensor, actions: torch.Tensor, action_masks: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor | None]:
        log_probabilities, values = self._judge(obs, action_masks, self._memory.recall)
        entropy = -(_probabilities(log_probabilities) * log_probabilities).sum(dim=1)
        return values, log_probabilities.gather(1, actions[:, None])[:, 0], entropy

    def get_distribution(self, obs: Any, action_masks: np.ndarray | None = None) -> MaskableDistribution:
        return MaskableCategoricalDistribution(ACTIONS).proba_distribution(
            self._judge(obs, action_masks, self._memory.describe)[0]
        )

    def predict_values(self, obs: Any) -> torch.Tensor:
        return self._judge(obs, None, self._memory.describe)[1]


def _probabilities(log_probabilities: torch.Tensor) -> torch.Tensor:
    """`exp` is many times slower on inputs that underflow, and most entries here would."""
    return log_probabilities.clamp(min=-60).exp() * (log_probabilities > -60)
