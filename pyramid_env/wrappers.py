"""Wrappers for libraries that want the env in another shape."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space

from pyramid_env.game import ACTIONS
from pyramid_env.support.errors import InputError

__all__ = ["MaskInObservation", "UniformInfo"]

_DEFAULT_INFO = {"illegal": False, "is_success": False}  # what the env means where it leaves a key out


class _MaskMixin:
    """What the single and the batched wrapper share."""

    env: Any

    def _dict_space(self, space: spaces.Space, keys: tuple[str, str], mask_dtype: Any) -> spaces.Dict:
        if isinstance(keys, str) or len(keys) != 2 or keys[0] == keys[1]:
            raise InputError(f"keys must be two different names, for the observation and the mask, not {keys!r}")
        self._keys, self._mask_dtype = keys, mask_dtype
        return spaces.Dict({keys[0]: space, keys[1]: spaces.Box(0, 1, (ACTIONS,), mask_dtype)})

    def _with_mask(self, observation: Any, mask: np.ndarray) -> dict[str, Any]:
        return {self._keys[0]: observation, self._keys[1]: mask.astype(self._mask_dtype)}

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        return self._with_mask(observation, self.action_masks()), info

    def step(self, action: Any) -> Any:
        observation, *outcome, info = self.env.step(action)
        for game in np.flatnonzero(info.get("_final_obs", ())):
            info["final_obs"][game] = self._with_mask(info["final_obs"][game], info["final_info"]["action_mask"][game])
        return self._with_mask(observation, info["action_mask"]), *outcome, info

    def action_masks(self) -> np.ndarray:
        """Returns the legal actions as bool[46], or as bool[n, 46] for a batch."""
        inner = self.env.unwrapped
        return inner.action_masks() if hasattr(inner, "action_masks") else np.stack(inner.call("action_masks"))


class MaskInObservation(_MaskMixin, gymnasium.Wrapper, RecordConstructorArgs):
    """Observations become `{"obs": observation, "mask": int8[46]}`. `action_space.sample` takes that mask.

    Args:
        env: A single env or a batch.
        keys: The names for the observation and the mask. Raises `InputError` unless they are two and differ.
        mask_dtype: The mask's type. TorchRL wants "bool".
    """

    def __new__(cls, env: Any = None, *args: Any, **kwargs: Any) -> Any:
        return _VectorMaskInObservation(env, *args, **kwargs) if isinstance(env, VectorEnv) else super().__new__(cls)

    def __init__(self, env: Any, keys: tuple[str, str] = ("obs", "mask"), mask_dtype: Any = "int8") -> None:
        RecordConstructorArgs.__init__(self, keys=keys, mask_dtype=mask_dtype)
        gymnasium.Wrapper.__init__(self, env)
        self.observation_space = self._dict_space(env.observation_space, keys, mask_dtype)


class _VectorMaskInObservation(_MaskMixin, VectorWrapper):
    def __init__(self, env: VectorEnv, keys: tuple[str, str] = ("obs", "mask"), mask_dtype: Any = "int8") -> None:
        super().__init__(env)
        self.single_observation_space = self._dict_space(env.single_observation_space, keys, mask_dtype)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    @property
    def autoreset_mode(self) -> Any:
        """Gymnasium's wrappers hide this attribute, which TorchRL reads."""
        return self.metadata["autoreset_mode"]


class UniformInfo(gymnasium.Wrapper, RecordConstructorArgs):
    """`reset` and every `step` give the same `info` keys, as Minari's `DataCollector(record_infos=True)` needs.

    `illegal` is False after a reset, and `is_success` until the game is won. Raises `InputError` if `env` is a batch.
    """

    def __init__(self, env: Any) -> None:
        if isinstance(env, VectorEnv):
            hint = 'pass vectorization_mode="sync" and wrappers=[UniformInfo] to make_vec'
            raise InputError(f"UniformInfo wraps a single env. For a batch, {hint}")
        RecordConstructorArgs.__init__(self)
        gymnasium.Wrapper.__init__(self, env)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        return observation, _DEFAULT_INFO | info

    def step(self, action: Any) -> Any:
        *outcome, info = self.env.step(action)
        return *outcome, _DEFAULT_INFO | info
