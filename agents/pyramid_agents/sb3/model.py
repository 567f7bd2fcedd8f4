"""Any MaskablePPO as an agent, judged as it was trained."""

import copy
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

from pyramid_agents.base import Advice, BatchAgent
from pyramid_agents.choices import only_kings_left
from pyramid_agents.sb3.policy import WinPolicy
from pyramid_env import InputError, Rules
from pyramid_env.envs import observe
from pyramid_env.envs.observation import observation_size
from pyramid_env.envs.options import Options
from pyramid_env.game import View, Views
from pyramid_env.game.rules import REDEALS
from pyramid_env.game.soundness import require_sound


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


class ModelAgent(BatchAgent):
    """Any MaskablePPO that was trained on the env's observations, playing its favourite move.

    `observe`, `rules` and `normalizer` (a `VecNormalize`) say how it was trained. By default they are read from its
    env. A model that SB3 has loaded has none, and then a warning says what is assumed.
    """

    name = "model"

    def __init__(
        self,
        model: MaskablePPO,
        observe: str | None = None,
        name: str = "model",
        rules: Rules | None = None,
        normalizer: VecNormalize | None = None,
    ) -> None:
        env, shape = model.get_env(), model.observation_space.shape
        options, by_size = options_of(env), "table" if shape == (observation_size("table"),) else "memory"
        self.policy, self.name = model.policy, name
        self.observe = observe or (options.observe if options else by_size)
        self.fair = self.observe != "all"
        space: Any = model.observation_space
        if (
            shape != (observation_size(self.observe),)
            or np.any(getattr(space, "low", 0))
            or np.any(getattr(space, "high", 1) - 1)
        ):
            raise InputError(f"the model's observations, {space}, are not those of the env: play it from an Agent")
        self.trained_for = (rules,) if rules else (options.rules,) if options else ()
        if options:
            self.trained_rows = options.rows
        self._normalizer = normalizer or model.get_vec_normalize_env()
        if self._normalizer is None and _was_normalised(model):
            raise InputError(f"{name} was trained on normalised observations: pass ModelAgent(model, normalizer=...)")
        if self._normalizer and self._normalizer.norm_obs and space.dtype == np.int8:
            cure = 'make its env with dtype="float32"'
            warnings.warn(f"SB3 cut the normalised observations of {name} to whole numbers: {cure}", stacklevel=2)
        guesses = {
            'observe="memory", and so that it is fair': not options and not observe and by_size == "memory",
            "that it was trained for the rules it plays": not self.trained_for,
            "that its VecNormalize left observations alone": model._last_original_obs is not None
            and not self._normalizer,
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
        return self._own_policy().predict(self._observed(views), action_masks=views.action_masks, deterministic=True)[0]

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        action, policy = self.choose(view, rng), self._own_policy()
        observation, _ = policy.obs_to_tensor(self._observed(view))
        with torch.no_grad():
            choices: Any = policy.get_distribution(observation, view.action_mask)
            chance = policy.predict_values(observation).item() if isinstance(policy, WinPolicy) else None
        if chance is not None and only_kings_left(view.state)[0]:
            chance = 1.0
        return Advice(action, choices.distribution.probs[0].cpu().numpy().astype(float), chance)

    def _observed(self, views: View | Views) -> Any:
        observations = observe(views, self.observe)
        return self._normalizer.normalize_obs(observations) if self._normalizer else observations

    def _own_policy(self) -> Any:
        """SB3 keeps each answer in `action_dist`, so a call needs one of its own. The weights are shared."""
        policy = copy.copy(self.policy)
        policy.action_dist = copy.copy(policy.action_dist)
        return policy


def _was_normalised(model: MaskablePPO) -> bool:
    """SB3 saves the last observation as the model saw it, and the raw one too if there was a `VecNormalize`."""
    raw, seen = model._last_original_obs, model._last_obs
    return raw is not None and seen is not None and not np.isin(seen, (0, 1)).all()  # type: ignore[arg-type]
