"""The move scorer as a Stable-Baselines3 policy."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.type_aliases import Schedule
from torch import nn

from pyramid_agents.networks.scorer.cache import FeatureCache
from pyramid_agents.networks.scorer.decode import decode
from pyramid_agents.networks.scorer.features import (
    AT_DEADLOCK,
    AT_WON,
    DEADLOCK_PENALTY,
    FEATURES,
    GROUPS,
    MoveFeatures,
)
from pyramid_agents.networks.scorer.spec import require_usual_game
from pyramid_agents.sb3.policy import RAW_ONLY, WinPolicy, is_tracing, layer_widths
from pyramid_env import InputError
from pyramid_env.game import ACTIONS
from pyramid_env.game.step import masks_of

_MASKED_LOGIT = -1e8


class MoveScorerPolicy(WinPolicy):
    """An SB3 policy in which one small network scores the position after each move, and its chance of being won.

    Its features are compiled code, which torch cannot trace. The value is the moves' mean chance under the policy.

    Args:
        observation_space: From SB3: the env's, with `observe` "memory" or "all".
        action_space: From SB3.
        lr_schedule: From SB3.
        stock: "face-up" or "face-down", as the env has it.
        hidden: The widths of the layers.
        features: The deductions that it reads, of "deadlock" and "timing".
        net_arch: SB3's name for `hidden`, which it overrides.
        activation_fn: By default ReLU.
        **kwargs: Other fields of `Rules`, and SB3's other arguments for a policy, but no features extractor.

    Raises:
        InputError: The observations are of another mode or stock rule, or are normalised.
    """

    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        lr_schedule: Schedule,
        stock: str = "face-up",
        hidden: Sequence[int] = (128, 64),
        features: Sequence[str] = tuple(GROUPS),
        net_arch: Any = None,
        activation_fn: type[nn.Module] | None = None,
        **kwargs: Any,
    ) -> None:
        self._given = {"hidden": tuple(hidden), "net_arch": net_arch, "activation_fn": activation_fn}
        self.hidden, self.features = tuple(hidden) if net_arch is None else layer_widths(net_arch), tuple(features)
        self._feature_cache = FeatureCache(features)
        super().__init__(
            observation_space, action_space, lr_schedule, stock, activation_fn=activation_fn or nn.ReLU, **kwargs
        )
        self.register_buffer("obeys_sb3", torch.ones(()) if net_arch is not None or activation_fn else None)

    def _build(self, lr_schedule: Schedule) -> None:
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise((FEATURES, *self.hidden, 2)))
        self.activation = self.activation_fn()
        for layer in self.layers if self.ortho_init else ():
            self.init_weights(layer, gain=0.1 if layer is self.layers[-1] else 1.0)
        self.optimizer = self.optimizer_class(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs)  # type: ignore[call-arg]

    def _get_constructor_parameters(self) -> dict[str, Any]:
        own = {"features": self.features, **self._given}
        return super()._get_constructor_parameters() | own

    def load_state_dict(self, state_dict: Mapping[str, Any], *arguments: Any, **options: Any) -> Any:
        """Weights without `obeys_sb3` come from release 0.1, whose network ignored `net_arch` and `activation_fn`."""
        if "obeys_sb3" in self.state_dict() and "obeys_sb3" not in state_dict:
            device, rate = self.device, self.optimizer.defaults["lr"]
            self.hidden, self.activation_fn, self.obeys_sb3 = self._given["hidden"], nn.ReLU, None
            self._build(lambda _: rate)
            self.to(device)
        return super().load_state_dict(state_dict, *arguments, **options)

    def judge(self, observations: torch.Tensor, action_masks: Any) -> tuple[torch.Tensor, torch.Tensor]:
        return self._judge(observations, action_masks, self._feature_cache.describe)

    def _judge_in_training(self, observations: torch.Tensor, masks: Any, update: bool) -> tuple[Any, Any]:
        return self._judge(observations, masks, self._feature_cache.recall if update else self._feature_cache.remember)

    def _judge(
        self, observations: torch.Tensor, action_masks: Any, describe: Callable[[np.ndarray], MoveFeatures]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        if is_tracing():
            raise InputError("the move scorer cannot be traced or exported, since it is not all torch: CardPolicy can")
        values = observations.cpu().numpy()
        if not ((values == 0) | (values == 1)).all():
            raise InputError(RAW_ONLY)
        require_usual_game(self.rules)
        states = decode(values, self.rules)
        rows, games, actions = (torch.from_numpy(array).to(self.device) for array in describe(states))
        out = rows
        for layer in self.layers[:-1]:
            out = self.activation(layer(out))
        score, chance = self.layers[-1](out).unbind(1)
        lost, won = rows[:, AT_DEADLOCK], rows[:, AT_WON]
        score = score + DEADLOCK_PENALTY * (won - lost)
        chance = torch.maximum(torch.sigmoid(chance) * (1 - lost), won)
        logits = rows.new_full((len(states), ACTIONS), _MASKED_LOGIT).index_put((games, actions), score)
        if action_masks is not None:
            masks = self.checked_masks(action_masks, torch.from_numpy(masks_of(states["legal"])).to(self.device))
            logits = torch.where(masks, logits, 2 * _MASKED_LOGIT)
        log_probabilities = torch.log_softmax(logits, dim=1)
        weighted = log_probabilities.detach()[games, actions].exp() * chance
        return log_probabilities, rows.new_zeros(len(states)).index_add(0, games, weighted)[:, None]
