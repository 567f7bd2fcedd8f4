"""Any MaskablePPO as an agent, judged as it was trained."""

import copy
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import VecNormalize, unwrap_vec_normalize

from pyramid_agents.base import Advice, BatchAdvice, BatchAgent
from pyramid_agents.choices import only_kings_left
from pyramid_agents.sb3.policy import WinPolicy
from pyramid_env import InputError, Rules
from pyramid_env.envs import observe
from pyramid_env.envs.observation import observation_size
from pyramid_env.envs.options import Options
from pyramid_env.game import ACTIONS, View, Views
from pyramid_env.game.rules import REDEALS
from pyramid_env.game.soundness import require_one, require_sound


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


def _mix_of(env: Any) -> tuple[Rules, ...]:
    """The rules that a `PyramidVecEnv` mixes, if it does."""
    return tuple(env.get_attr("mix")[0]) if options_of(env) and env.has_attr("mix") else ()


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


class ModelAgent(BatchAgent):
    """Any MaskablePPO that was trained on the env's observations, or its bare policy, playing its favourite move.

    `observe`, `rules` and `normalizer` (a `VecNormalize`) say how it was trained. By default they are read from its
    env. A bare policy has none, nor has a model that SB3 has loaded, and then a warning says what is assumed.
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
        env, shape = getattr(model, "env", None), model.observation_space.shape
        options, by_size = options_of(env), "table" if shape == (observation_size("table"),) else "memory"
        self.policy: Any = getattr(model, "policy", model)
        self.name, self.observe = name, observe or (options.observe if options else by_size)
        self.fair = self.observe != "all"
        self.settings = _reward_keys_of(env) | ({"gamma": model.gamma} if isinstance(model, MaskablePPO) else {})
        space: Any = model.observation_space
        if (
            shape != (observation_size(self.observe),)
            or np.any(getattr(space, "low", 0))
            or np.any(getattr(space, "high", 1) - 1)
        ):
            raise InputError(f"the model's observations, {space}, are not those of the env: play it from an Agent")
        if options:
            mix = _mix_of(env) or (options.rules,)
            self.trained_for = tuple(sorted(dict.fromkeys(mix), key=lambda each: each != options.rules))
            self.trained_rows = options.rows
        if rules:
            self.trained_for = (rules,)
        self._normalizer = normalizer or unwrap_vec_normalize(env)  # type: ignore[arg-type]
        if self._normalizer is None and _was_normalised(model):
            raise InputError(f"{name} was trained on normalised observations: pass ModelAgent(model, normalizer=...)")
        if self.normalises and space.dtype == np.int8:
            cure = 'make its env with dtype="float32"'
            warnings.warn(f"SB3 cut the normalised observations of {name} to whole numbers: {cure}", stacklevel=2)
        guesses = {
            'observe="memory", and so that it is fair': not options and not observe and by_size == "memory",
            "that it was trained for the rules it plays": not self.trained_for,
            "that its VecNormalize left observations alone": _had_normalizer(model) and not self._normalizer,
        }
        if not self.trained_for and isinstance(self.policy, WinPolicy):  # it knows its stock, but not its redeals
            usual = self.policy.rules
            self.trained_for = (usual, *(Rules(usual.stock, n) for n in REDEALS if n != usual.redeals))
        if any(guesses.values()):
            assumed = "; ".join(guess for guess, made in guesses.items() if made)
            cure = "pass ModelAgent(model, observe=..., rules=..., normalizer=...)"
            warnings.warn(f"No env says how {name} was trained. Assumed: {assumed}. To set it, {cure}", stacklevel=2)

    def choose_batch(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        require_sound(views.states, unfinished=True)
        return self._policy_copy(views).predict(
            self._observed(views), action_masks=views.action_masks, deterministic=True
        )[0]

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        return self._advise_unfinished(Views(require_one(view.state, unfinished=True)), None)[0]

    @torch.no_grad()
    def _advise_unfinished(self, views: Views, rngs: Sequence[np.random.Generator] | None) -> BatchAdvice:
        if not len(views):
            return BatchAdvice(np.zeros(0, np.int64), np.zeros((0, ACTIONS)), np.zeros(0))
        policy, masks = self._policy_copy(views), views.action_masks
        policy.set_training_mode(False)
        observations, _ = policy.obs_to_tensor(self._observed(views))
        if isinstance(policy, WinPolicy):
            logits, values = policy.judge(observations, masks)
            actions = logits.argmax(dim=1).cpu().numpy()
        else:
            logits = policy.get_distribution(observations, masks).distribution.logits
            actions, values = self.choose_batch(views, ()), policy.predict_values(observations)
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

    def _policy_copy(self, views: Views) -> Any:
        """SB3 keeps each answer in `action_dist`, so a call needs one of its own. The weights are shared."""
        policy = copy.copy(self.policy)
        policy.action_dist = copy.copy(policy.action_dist)
        if isinstance(policy, WinPolicy) and all(rules.stock != views.rules.stock for rules in self.trained_for):
            policy.rules = views.rules  # it is being tried under the other stock rule
        return policy


def _had_normalizer(model: Any) -> bool:
    """SB3 saves the last observation as the model saw it, and the raw one too if there was a `VecNormalize`."""
    return getattr(model, "_last_original_obs", None) is not None


def _was_normalised(model: Any) -> bool:
    return _had_normalizer(model) and model._last_obs is not None and not np.isin(model._last_obs, (0, 1)).all()
