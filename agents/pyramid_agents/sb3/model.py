"""Any MaskablePPO as an agent, which plays as it was trained."""

import copy
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import VecNormalize, unwrap_vec_normalize

from pyramid_agents.base import BatchAdvice, PolicyAgent
from pyramid_agents.choices import only_kings_left
from pyramid_agents.sb3.policy import WinPolicy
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


def _reward_keys_of(env: Any) -> dict[str, Any]:
    """What a VecEnv rewards, as a config has it. Nothing, if that is not known or is normalised."""
    options = options_of(env)
    if not options or getattr(unwrap_vec_normalize(env), "norm_reward", False):
        return {}
    scale = getattr(env.unwrapped, "reward_scale", 1)
    return {"reward": options.reward, "scoring": options.scoring, "reward_scale": scale}


def _value_of_a_win(policy: Any, settings: Mapping[str, Any]) -> float | None:
    """What a policy's value is in a game that it is sure to win; None if that value is no chance of winning."""
    if isinstance(policy, WinPolicy):
        return 1.0
    return settings.get("reward_scale", 1) if (settings.get("reward"), settings.get("gamma")) == ("win", 1) else None


class ModelAgent(PolicyAgent):
    """Plays a MaskablePPO's most probable move. What is not given is read from its env.

    A bare policy has no env, nor has a model that SB3 has loaded. A warning then says what is assumed.

    Args:
        model: A MaskablePPO that was trained on the env's observations, or its policy.
        observe: Its observation mode. With "all", the agent is not fair.
        name: Its name in tables.
        rules: What it may play. Give other rules than its env's to try it under those.
        normalizer: The `VecNormalize` that it was trained with.

    Raises:
        InputError: Its observations are not the env's, or they were normalised and there is no normalizer.
    """

    name = "model"

    def __init__(
        self,
        model: MaskablePPO | MaskableActorCriticPolicy,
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
        self.fair = self.observe != "all"
        self.settings = _reward_keys_of(env) | ({"gamma": model.gamma} if isinstance(model, MaskablePPO) else {})
        zero_to_one = np.all(getattr(space, "low", 0) == 0) and np.all(getattr(space, "high", 1) == 1)
        if space.shape != (observation_size(self.observe),) or not zero_to_one:
            raise InputError(f"the model's observations, {space}, are not those of the env: play it from an Agent")
        if options:
            mix = (env.get_attr("mix")[0] if env.has_attr("mix") else ()) or (options.rules,)
            self.trained_for = tuple(sorted(dict.fromkeys(mix), key=lambda each: each != options.rules))
            self.trained_rows = options.rows
        if rules:
            self.trained_for = (rules,)
        self._normalizer = normalizer or unwrap_vec_normalize(env)
        # SB3 saves the last observation as the model saw it, and the raw one too if there was a VecNormalize.
        lost_normalizer = not self._normalizer and getattr(model, "_last_original_obs", None) is not None
        last_seen: Any = getattr(model, "_last_obs", None)
        if lost_normalizer and last_seen is not None and not np.isin(last_seen, (0, 1)).all():
            raise InputError(f"{name} was trained on normalised observations: pass ModelAgent(model, normalizer=...)")
        guesses = {
            'observe="memory", and so that it is fair': not options and not observe and by_size == "memory",
            "that it was trained for the rules it plays": not self.trained_for,
            "that its VecNormalize left observations alone": lost_normalizer,
        }
        if not self.trained_for and isinstance(self.policy, WinPolicy):  # it knows its stock, but not its redeals
            usual = self.policy.rules
            self.trained_for = (usual, *(replace(usual, redeals=n) for n in REDEALS if n != usual.redeals))
        if assumed := "; ".join(guess for guess, made in guesses.items() if made):
            fix = "pass ModelAgent(model, observe=..., rules=..., normalizer=...)"
            warnings.warn(f"No env says how {name} was trained. Assumed: {assumed}. To set it, {fix}", stacklevel=2)

    def tried_under(self, rules: Rules) -> Self:
        agent = super().tried_under(rules)
        if isinstance(self.policy, WinPolicy):
            agent.policy = self._policy_copy()
            agent.policy.rules = rules
        return agent

    def _choose_unfinished(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        policy = self._policy_copy()
        return policy.predict(self._observed(views), action_masks=views.action_masks, deterministic=True)[0]

    @torch.no_grad()
    def _advise_unfinished(self, views: Views, rngs: Sequence[np.random.Generator] | None) -> BatchAdvice:
        if not len(views):
            return BatchAdvice(np.zeros(0, np.int64), np.zeros((0, ACTIONS)), np.zeros(0))
        policy, masks = self._policy_copy(), views.action_masks
        policy.set_training_mode(False)
        observations, _ = policy.obs_to_tensor(self._observed(views))
        if isinstance(policy, WinPolicy):
            logits, values = policy.judge(observations, masks)
            actions = logits.argmax(dim=1).cpu().numpy()
        else:
            logits = policy.get_distribution(observations, masks).distribution.logits
            actions, values = self._choose_unfinished(views, ()), policy.predict_values(observations)
        chances = np.full(len(views), np.nan)
        if win := _value_of_a_win(policy, self.settings):
            chances = (values.cpu().numpy().astype(float).ravel() / win).clip(0, 1)
            chances[only_kings_left(views.states)] = 1
        probabilities = logits.cpu().double().masked_fill(torch.from_numpy(~masks), -torch.inf).softmax(dim=1)
        return BatchAdvice(actions, probabilities.numpy(), chances)

    @property
    def normalises(self) -> bool:
        """Whether its policy reads normalised observations."""
        return bool(self._normalizer and self._normalizer.norm_obs)

    def _observed(self, views: Views) -> Any:
        observations = observe(views, self.observe)
        return self._normalizer.normalize_obs(observations) if self._normalizer else observations

    def _policy_copy(self) -> Any:
        """SB3 keeps each answer in `action_dist`, so a call needs one of its own. The weights are shared."""
        policy = copy.copy(self.policy)
        policy.action_dist = copy.copy(policy.action_dist)
        return policy
