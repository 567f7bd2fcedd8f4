"""Any Stable-Baselines3 model as an agent, which plays as it was trained."""

import copy
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import VecNormalize, unwrap_vec_normalize

from pyramid_agents.base import BatchAdvice, PolicyAgent
from pyramid_agents.estimates import FOR_WINS, win_chances
from pyramid_agents.sb3.own_env import OwnEnv, layers_of, wrappers_in
from pyramid_agents.sb3.policy import WinPolicy
from pyramid_agents.sb3.vec_env import PyramidVecEnv
from pyramid_env import InputError, Rules
from pyramid_env.envs import observe
from pyramid_env.envs.observation import observation_size
from pyramid_env.envs.options import Options
from pyramid_env.game import ACTIONS, Views
from pyramid_env.game.rules import REDEALS


def tensors_of(model: MaskablePPO) -> dict[str, np.ndarray]:
    return {name: tensor.cpu().numpy().copy() for name, tensor in model.policy.state_dict().items()}


def set_tensors(model: MaskablePPO, tensors: dict[str, np.ndarray]) -> None:
    shapes = {name: tuple(tensor.shape) for name, tensor in model.policy.state_dict().items()}
    if shapes != {name: tensor.shape for name, tensor in tensors.items()}:
        raise InputError("the weights do not fit this network: `policy`, `hidden` and `observe` must be theirs")
    model.policy.load_state_dict({name: torch.tensor(tensor) for name, tensor in tensors.items()})


def options_of(env: Any) -> Options | None:
    """Those of our env inside any Gymnasium or SB3 wrappers; None for no env, or another's."""
    if hasattr(env, "get_attr"):
        found = env.get_attr("options") if env.has_attr("options") else []
    else:
        found = [getattr(getattr(env, "unwrapped", None), "options", None)]
    ours = [options for options in found if isinstance(options, Options)]
    if len({(options.rules, options.observe) for options in ours}) > 1:
        return None
    return ours[0] if ours else None


def _settings_of(env: Any) -> dict[str, Any]:
    """What a VecEnv rewards, as a config has it. `shaped` if a wrapper may have changed that."""
    if not (options := options_of(env)):
        return {}
    keeping = (gymnasium.Wrapper.step, gymnasium.ObservationWrapper.step)
    shaped = any(getattr(each, "norm_reward", type(each).step not in keeping) for each in wrappers_in(layers_of(env)))
    cut = env.has_attr("end_at_deadlock") and env.get_attr("end_at_deadlock")[0]
    keys = {"reward": options.reward, "scoring": options.scoring, "shaped": shaped, "end_at_deadlock": cut}
    return keys | {"reward_scale": getattr(env.unwrapped, "reward_scale", 1)}


class ModelAgent(PolicyAgent):
    """Plays an SB3 model's most probable move, through its env's wrappers. What is not given is read from that env.

    A bare policy has no env, nor has a model that SB3 has loaded without one. A warning then says what is assumed.

    Args:
        model: Any SB3 model, or its policy. If it takes no mask, an illegal move loses its game.
        observe: Its observation mode. With "all", the agent is not fair.
        name: Its name in tables.
        rules: What it may play. Give other rules than its env's to try it under those.
        normalizer: The `VecNormalize` that it was trained with.

    Raises:
        InputError: Its wrappers change the game or cannot be copied, or it needs an env or normalizer that is missing.
    """

    name = "model"

    def __init__(
        self,
        model: Any,
        observe: str | None = None,
        name: str = "model",
        rules: Rules | None = None,
        normalizer: VecNormalize | None = None,
    ) -> None:
        env: Any = getattr(model, "env", None)
        space: Any = model.observation_space
        options, by_size = options_of(env), "table" if space.shape == (observation_size("table"),) else "memory"
        self.policy: Any = getattr(model, "policy", model)
        self.name, self.observe = name, observe or (options.observe if options else by_size)
        self.settings = _settings_of(env) | ({"gamma": model.gamma} if hasattr(model, "gamma") else {})
        self._masked, self._normalizer = isinstance(self.policy, MaskableActorCriticPolicy), unwrap_vec_normalize(env)
        wrapped = any(each is not self._normalizer for each in wrappers_in(layers_of(env)))
        zero_to_one = np.all(getattr(space, "low", 0) == 0) and np.all(getattr(space, "high", 1) == 1)
        plain = space.shape == (observation_size(self.observe),) and zero_to_one
        if not (options if wrapped else plain and model.action_space == gymnasium.spaces.Discrete(ACTIONS)):
            raise InputError(f"{name} is not for our env as it stands: load it with one env that has its wrappers")
        self.own_env, self.advises = None, self._masked
        if wrapped or not self._masked:
            options_now = replace(options or Options(Rules()), observe=self.observe)
            bare = PyramidVecEnv(1, observe=self.observe, dtype=options_now.dtype)
            self.own_env = OwnEnv(env or bare, options_now)
            self.advises = self._masked and self.own_env.plays_like(bare)
        self.fair = self.own_env.fair if self.own_env else self.observe != "all"
        if options:
            mix = (env.get_attr("mix")[0] if env.has_attr("mix") else ()) or (options.rules,)
            self.trained_for = tuple(sorted(dict.fromkeys(mix), key=lambda each: each != options.rules))
            self.trained_rows = options.rows
        if rules:
            self.trained_for = (rules,)
        # SB3 saves the last observation as the model saw it, and on-policy the raw one too if it had a VecNormalize.
        last_seen, raw = getattr(model, "_last_obs", None), getattr(model, "_last_original_obs", None)
        if not (normalizer or self._normalizer or wrapped or last_seen is None or np.isin(last_seen, (0, 1)).all()):
            raise InputError(f"{name} saw scaled observations: load it with its env, or use ModelAgent(normalizer=...)")
        lost_normalizer = not (normalizer or self._normalizer or raw is None or hasattr(model, "replay_buffer"))
        self._normalizer = None if self.own_env and self._normalizer else normalizer or self._normalizer
        guesses = {
            'observe="memory", and so that it is fair': not options and not observe and by_size == "memory",
            "that it was trained for the rules it plays": not self.trained_for,
            "that its VecNormalize left observations alone": lost_normalizer,
        }
        if not self.trained_for and isinstance(self.policy, WinPolicy):  # it knows its stock, but not its redeals
            usual = self.policy.rules
            self.trained_for = (usual, *(replace(usual, redeals=n) for n in REDEALS if n != usual.redeals))
        if assumed := "; ".join(guess for guess, made in guesses.items() if made):
            fix = "Load it with its env, or pass ModelAgent(model, observe=..., rules=..., normalizer=...)"
            warnings.warn(f"No env says how {name} was trained. Assumed: no wrapper; {assumed}. {fix}", stacklevel=2)

    def tried_under(self, rules: Rules) -> Self:
        agent = super().tried_under(rules)
        if isinstance(self.policy, WinPolicy):
            agent.policy = self._policy_copy()
            agent.policy.rules = rules
        return agent

    def predict(self, observations: Any, masks: np.ndarray, memory: Any = None) -> tuple[np.ndarray, Any]:
        """Returns the actions for a batch from its env, and a recurrent policy's `memory`: None at the first move."""
        starts, masking = np.full(len(masks), memory is None), {"action_masks": masks} if self._masked else {}
        return self._policy_copy().predict(self._normalised(observations), memory, starts, True, **masking)

    def for_game(self) -> Self:
        if not self.advises:
            cause = f"sees and moves through {self.own_env.names}" if self.own_env and self._masked else "takes no mask"
            raise InputError(f"{self.name} {cause}, so it plays only whole games: use evaluate --games, watch --games")
        return self

    def _choose_unfinished(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        return self.for_game().predict(observe(views, self.observe), views.action_masks)[0]

    @torch.no_grad()
    def _advise_unfinished(self, views: Views, rngs: Sequence[np.random.Generator] | None) -> BatchAdvice:
        if not len(views):
            return BatchAdvice(np.zeros(0, np.int64), np.zeros((0, ACTIONS)), np.zeros(0))
        policy, masks = self.for_game()._policy_copy(), views.action_masks
        policy.set_training_mode(False)
        observations, _ = policy.obs_to_tensor(self._normalised(observe(views, self.observe)))
        if isinstance(policy, WinPolicy):
            logits, values = policy.judge(observations, masks)
            actions = logits.argmax(dim=1).cpu().numpy()
        else:
            logits = policy.get_distribution(observations, masks).distribution.logits
            actions, values = self._choose_unfinished(views, ()), policy.predict_values(observations)
        settings = (FOR_WINS if isinstance(policy, WinPolicy) else {}) | self.settings
        chances = win_chances(values.cpu().numpy().astype(float).ravel(), views.states, settings)
        probabilities = logits.cpu().double().masked_fill(torch.from_numpy(~masks), -torch.inf).softmax(dim=1)
        return BatchAdvice(actions, probabilities.numpy(), chances)

    @property
    def normalises(self) -> bool:
        """Whether its policy reads normalised observations."""
        return bool(self._normalizer and self._normalizer.norm_obs)

    def _normalised(self, observations: Any) -> Any:
        return self._normalizer.normalize_obs(observations) if self._normalizer else observations

    def _policy_copy(self) -> Any:
        """SB3 keeps each answer in `action_dist`, so a call needs one of its own. The weights are shared."""
        policy = copy.copy(self.policy)
        policy.action_dist = copy.copy(getattr(policy, "action_dist", None))
        return policy
