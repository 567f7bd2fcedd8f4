"""The batched env as a Stable-Baselines3 `VecEnv`, and single envs in a wrapper as one."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from pyramid_agents.sb3.mixed import MixedGames
from pyramid_env import InputError
from pyramid_env.envs import PyramidEnv


class PyramidVecEnv(VecEnv):
    """A batch of games for MaskablePPO, which needs no Monitor. Observations are [n, size], and masks bool[n, 46].

    Unlike SB3's own VecEnvs, `seed(s)` and `seed(s + 1)` share no deals.

    Args:
        num_envs: The number of games, n.
        reward_scale: It multiplies the rewards, but not the returns that are logged.
        **options: The env's arguments, and `mix`: a list of rules by their keys, such as "face-down-1". Each game is
            then played under one of those. A bad value, or a `mix` together with `deals`, raises `InputError`.
    """

    games_class = MixedGames

    def __init__(self, num_envs: int = 1024, reward_scale: float = 1, **options: Any) -> None:
        self.reward_scale = reward_scale
        self.games = self.games_class(num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, np.int64)
        self._episode_sums = np.zeros(4)
        self._reported = np.ones(num_envs, bool)  # the games whose episodes count in the statistics
        super().__init__(num_envs, self.games.single_observation_space, self.games.single_action_space)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        self._seeds = list(np.random.SeedSequence(seed).generate_state(self.num_envs, np.uint64).tolist())
        return self._seeds

    def reset(self) -> np.ndarray:
        names = {name for options in self._options for name in options}
        starts = {name: [options.get(name) for options in self._options] for name in names}
        observations, info = self.games.reset(seed=self._seeds, options=starts)
        self.reset_infos = [_reset_info(info, game) for game in range(self.num_envs)]
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_arrays(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        """`step`, with one dict of arrays in place of a dict for each game."""
        observations, rewards, terminated, truncated, info = self.games.step(actions)
        dones, returns, lengths = terminated | truncated, self._returns + rewards, self._lengths + 1
        self._returns, self._lengths = returns * ~dones, lengths * ~dones
        if (ended := dones & self._reported).any():
            scores = info["final_info"]["score"]
            self._episode_sums += [ended.sum(), returns[ended].sum(), lengths[ended].sum(), scores[ended].sum()]
        return (
            observations,
            (rewards * self.reward_scale).astype(np.float32),
            dones,
            info | {"episode": (returns, lengths), "terminated": terminated},
        )

    def episode_means(self) -> dict[str, float]:
        """Of the games that have ended since the last call, if any: the mean `return`, `length` and `score`."""
        (games, *sums), self._episode_sums = self._episode_sums.tolist(), np.zeros(4)
        return {name: total / games for name, total in zip(("return", "length", "score"), sums, strict=True) if games}

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, dones, info = self.step_arrays(self._actions)
        returns, lengths = info["episode"]
        infos: list[dict[str, Any]] = [{"illegal": illegal} for illegal in info["illegal"].tolist()]
        for game in np.flatnonzero(dones).tolist():
            final, self.reset_infos[game] = info["final_info"], _reset_info(info, game)
            infos[game] = {
                "illegal": bool(final["illegal"][game]),
                "score": int(final["score"][game]),
                "terminal_observation": info["final_obs"][game],
                "TimeLimit.truncated": not info["terminated"][game],
            }
            if self._reported[game]:
                infos[game]["is_success"] = bool(final["is_success"][game])
                infos[game]["episode"] = {"r": float(returns[game]), "l": int(lengths[game])}
        return observations, rewards, dones, infos

    def action_masks(self) -> np.ndarray:
        """bool[n, 46], for the games now in progress."""
        return self.games.action_masks()

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> Any:
        if method_name == "action_masks":
            return self.action_masks()[list(self._get_indices(indices))]
        if method_name in ("game", "move_name"):
            return [getattr(self.games, method_name)(game, *args, **kwargs) for game in self._get_indices(indices)]
        raise AttributeError(f"the batched env has no method {method_name!r} for single games")

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.games, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise ValueError("the games of a batch share their attributes, so none can be set for only some")
        setattr(self.games, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self.games.close()


class WrappedVecEnv(DummyVecEnv):
    """What a run with a `wrapper` trains on. The other arguments and `episode_means` are those of `PyramidVecEnv`."""

    def __init__(self, num_envs: int, wrapper: type, arguments: dict, reward_scale: float = 1, **options: Any) -> None:
        options.pop("mix", None)  # a config has none beside a wrapper
        try:
            super().__init__([lambda: Monitor(wrapper(PyramidEnv(**options), **copy.deepcopy(arguments)))] * num_envs)
        except TypeError as error:
            raise InputError(f"cannot make {wrapper.__name__} with the wrapper_kwargs {arguments}: {error}") from error
        self.reward_scale = reward_scale
        self._episodes: list[tuple] = []

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, dones, infos = super().step_wait()
        ended = (infos[game] for game in np.flatnonzero(dones))
        self._episodes += [(info["episode"]["r"], info["episode"]["l"], info.get("score", np.nan)) for info in ended]
        return observations, rewards * self.reward_scale, dones, infos

    def episode_means(self) -> dict[str, float]:
        episodes, self._episodes = self._episodes, []
        return dict(zip(("return", "length", "score"), np.mean(episodes, axis=0), strict=True)) if episodes else {}


def _reset_info(info: dict[str, Any], game: int) -> dict[str, Any]:
    return {"action_mask": info["action_mask"][game].copy(), "score": int(info["score"][game])}
