"""A model's own wrappers, copied around each game that it plays. Its env is only read."""

import copy
import io
import pickle
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import cloudpickle
import numpy as np
import torch
from gymnasium import Wrapper, wrappers
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common import monitor, vec_env

from pyramid_agents.sb3.table import CHANGED, Table
from pyramid_agents.sb3.training_env import DecisionVecEnv
from pyramid_agents.sb3.vec_env import PyramidVecEnv
from pyramid_env import Game, InputError
from pyramid_env.envs import PyramidEnv
from pyramid_env.envs.options import Options
from pyramid_env.game import TRAINING_DEALS, board_deal

_WRAPPER = Wrapper | vec_env.VecEnvWrapper
# These only check or record, so a copy goes without them.
_WATCHERS = {monitor.Monitor, vec_env.VecMonitor, vec_env.VecCheckNan, vec_env.VecVideoRecorder, wrappers.RecordVideo}
_WATCHERS |= {wrappers.OrderEnforcing, wrappers.PassiveEnvChecker, wrappers.RecordEpisodeStatistics}


def layers_of(env: Any) -> list[Any]:
    """An env and all that it wraps, from the outside in. The first of a batch of single envs stands for all."""
    if isinstance(env, _WRAPPER):
        return [env, *layers_of(env.env if isinstance(env, Wrapper) else env.venv)]
    if isinstance(env, vec_env.DummyVecEnv):
        if len({tuple(map(type, wrappers_in(layers_of(each)))) for each in env.envs}) > 1:
            raise InputError("the model's envs differ in their wrappers: give it the env to play in, with set_env")
        return [env, *layers_of(env.envs[0])]
    if isinstance(env, vec_env.SubprocVecEnv):
        names = set(re.findall(r"(?<!PyramidEnv)<(\w+)", "".join(env.env_method("__str__"))))
        if others := names - {kind.__name__ for kind in (*_WATCHERS, PyramidEnv)}:
            raise InputError(f"{min(others)} is out of reach in a SubprocVecEnv: load the model with a DummyVecEnv")
    elif type(env) not in (PyramidEnv, PyramidVecEnv, DecisionVecEnv, type(None)):
        raise InputError(f"the model's env is a {type(env).__name__}, which may play another game: wrap one of ours")
    elif isinstance(env, PyramidVecEnv) and env.games.max_episode_steps:
        return [env, *layers_of(wrappers.TimeLimit(PyramidEnv(), env.games.max_episode_steps))]
    return [env]


def wrappers_in(layers: list[Any]) -> list[Any]:
    """Those that can matter to a player."""
    return [each for each in layers if isinstance(each, _WRAPPER) and type(each) not in _WATCHERS]


class OwnEnv:
    """Plays games inside copies of the wrappers of a VecEnv. Random trial games show what those do, or refuse them."""

    def __init__(self, env: Any, options: Options) -> None:
        self.layers, self.options = layers_of(env), options
        self.wrappers = wrappers_in(self.layers)
        self.names = " and ".join(type(each).__name__ for each in self.wrappers)
        if self.wrappers and isinstance(self.layers[-1], DecisionVecEnv):
            raise InputError(f"cannot play through {self.names}, whose env skips forced moves: wrap a PyramidVecEnv")
        try:
            self._trials = blind, again, seeing = [self._random_games(blind) for blind in (True, True, False)]
        except Exception as error:  # such as a wrapper that holds an open file
            raise InputError(f"cannot play through {self.names}: {error}") from error
        if not data_equivalence(blind, again, exact=True):
            raise InputError(f"no game through {self.names} repeats: take its random numbers from self.np_random")
        self.fair = options.observe != "all" and data_equivalence(blind, seeing, exact=True)

    def plays_like(self, env: Any) -> bool:
        """Whether a player would find the same observations, masks and moves in that VecEnv."""
        return data_equivalence(self._trials, OwnEnv(env, self.options)._trials, exact=True)

    def play(self, games: Sequence[Game], seeds: Sequence[int], predict: Callable, blind: bool) -> list[bool]:
        """Play on in `games`, with `predict(observations, masks, memory)`. Returns which ended in an illegal move."""
        tables = [Table(game, self.options, blind, seed) for game, seed in zip(games, seeds, strict=True)]
        envs, illegal, memory = list(self._copies(tables)), [False] * len(games), None
        live = {index: envs[index].reset() for index, game in enumerate(games) if not game.over}
        if any(tables[index].calls != ["reset"] for index in live):
            raise InputError(f"{CHANGED} deals again, or makes moves, in reset")
        while asked := list(live):
            masks = np.concatenate([get_action_masks(envs[index]) for index in asked])
            actions, memory = predict(_batch(list(live.values())), masks, memory)
            for at, index in enumerate(asked):
                calls = tables[index].calls = []
                live[index], _, (done, *_), _ = envs[index].step(actions[at : at + 1])
                moves, dealt = calls.count("move"), "reset" in calls and not done  # a VecEnv deals after the end
                illegal[index] = not moves and ("illegal" in calls or actions[at] not in games[index].legal_actions)
                if dealt or (moves != 1 and not illegal[index]):
                    raise InputError(f"{CHANGED} {'deals again' if dealt else f'makes {moves} moves for one action'}")
                if done or illegal[index] or games[index].over:
                    del live[index]
            memory = memory and tuple(part[:, [index in live for index in asked]] for part in memory)
        return illegal

    def _random_games(self, blind: bool) -> list[Any]:
        """All that a random player is shown in a few games, and the moves that come of its actions."""
        games = [Game(board_deal(deal, self.options.rows), self.options.rules) for deal in TRAINING_DEALS[:4]]
        space, shown = copy.deepcopy(self.layers[0].action_space), []
        space.seed(0)

        def at_random(observations: Any, masks: np.ndarray, memory: None) -> tuple[np.ndarray, None]:
            shown.append((observations, masks))
            fitting = masks.shape[1] == getattr(space, "n", None)
            return np.array([space.sample(mask.astype(np.int8) if fitting else None) for mask in masks]), None

        self.play(games, range(len(games)), at_random, blind)
        return [shown, [game.actions for game in games]]

    def _copies(self, tables: Sequence[Table]) -> Iterator[vec_env.VecEnv]:
        """Unlike `deepcopy`, cloudpickle follows a lambda to what it refers to, which may be the env itself."""
        shared, file = {id(layer): layer for layer in self.layers}, io.BytesIO()

        def reference(thing: Any) -> int | None:
            if isinstance(thing, type | torch.nn.Module):
                shared[id(thing)] = thing
            return id(thing) if id(thing) in shared else None

        pickler = cloudpickle.Pickler(file)
        pickler.persistent_id = reference
        pickler.dump([_state_for_one_game(wrapper) for wrapper in self.wrappers])
        for table in tables:
            inner: Any = table
            twins, batch = dict(shared), object.__new__(vec_env.DummyVecEnv)
            for layer in reversed(self.layers):
                if isinstance(layer, vec_env.VecEnv) and not isinstance(inner, vec_env.VecEnv):
                    single, inner = inner, batch
                inner = twins[id(layer)] = object.__new__(type(layer)) if layer in self.wrappers else inner
            unpickler = pickle.Unpickler(io.BytesIO(file.getvalue()))
            unpickler.persistent_load = twins.get  # type: ignore[method-assign]
            for wrapper, state in zip(self.wrappers, unpickler.load(), strict=True):
                vars(twins[id(wrapper)]).update(state)
            vec_env.DummyVecEnv.__init__(batch, [lambda: single])  # noqa: B023
            yield inner


def _state_for_one_game(wrapper: Any) -> dict[str, Any]:
    """Its attributes for a batch of one, with its statistics frozen."""
    state = vars(wrapper) | {"_update_running_mean": False}
    if isinstance(wrapper, vec_env.VecEnvWrapper):  # SB3 reads only the names of `class_attributes`
        state |= {"num_envs": 1, "class_attributes": dict.fromkeys(wrapper.class_attributes)}
    if isinstance(wrapper, vec_env.VecNormalize):
        state |= {"training": False, "old_obs": None}
    if isinstance(wrapper, vec_env.VecFrameStack):
        stack = wrapper.stacked_obs
        order = "first" if getattr(stack, "channels_first", False) else None
        state["stacked_obs"] = vec_env.StackedObservations(1, stack.n_stack, stack.observation_space, order)
    return state


def _batch(observations: list[Any]) -> Any:
    if isinstance(observations[0], dict):
        return {key: _batch([each[key] for each in observations]) for key in observations[0]}
    return np.stack([each[0] for each in observations])
