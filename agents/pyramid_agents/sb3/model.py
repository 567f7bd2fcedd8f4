"""To and from an ordinary MaskablePPO."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

from pyramid_agents.base import Advice, BatchAgent
from pyramid_agents.networks.scorer.policy import MoveScorerPolicy
from pyramid_agents.sb3.training_env import DecisionVecEnv
from pyramid_agents.sb3.vec_env import PyramidVecEnv
from pyramid_agents.weights import Spec, Weights
from pyramid_env import InputError, Rules
from pyramid_env.envs import observe
from pyramid_env.envs.observation import MODES, observation_size
from pyramid_env.game import View, Views

# For going on from trained weights: the settings of `pyramid train`, with a gentle learning rate.
_FINE_TUNING = {"n_epochs": 1, "batch_size": 1024, "gamma": 1.0, "gae_lambda": 0.9, "learning_rate": 2e-4}
_ROLLOUT = 8192


def make_env(spec: Spec, num_envs: int, reward: str = "win") -> VecEnv:
    kind = DecisionVecEnv if spec.policy == "scorer" else PyramidVecEnv
    return kind(num_envs, stock=spec.stock, redeals=spec.redeals, observe=spec.observe, reward=reward)


def make_model(spec: Spec, env: Any, **settings: Any) -> MaskablePPO:
    """An untrained model. The `settings` are MaskablePPO's."""
    if settings.get("device") == "mps" and not torch.backends.mps.is_available():
        raise InputError("device mps is not available on this machine")
    if spec.policy == "mlp":
        return MaskablePPO("MlpPolicy", env, policy_kwargs={"net_arch": list(spec.hidden)}, **settings)
    shape = {"stock": spec.stock, "hidden": spec.hidden, "features": spec.features}
    adam = {"optimizer_kwargs": {"eps": 1e-5, "fused": True}}
    return MaskablePPO(MoveScorerPolicy, env, policy_kwargs=shape | adam, **settings)


def tensors_of(model: MaskablePPO) -> dict[str, np.ndarray]:
    return {name: tensor.cpu().numpy().copy() for name, tensor in model.policy.state_dict().items()}


def set_tensors(model: MaskablePPO, tensors: dict[str, np.ndarray]) -> None:
    shapes = {name: tuple(tensor.shape) for name, tensor in model.policy.state_dict().items()}
    if shapes != {name: tensor.shape for name, tensor in tensors.items()}:
        raise InputError("the weights do not fit this network: `policy`, `hidden` and `observe` must be theirs")
    model.policy.load_state_dict({name: torch.tensor(tensor) for name, tensor in tensors.items()})


def load_model(
    source: str | Path | Weights = "ppo", rules: Rules | None = None, env: Any = None, **settings: Any
) -> MaskablePPO:
    """The shipped policy for `rules`, or that of a run folder, as a MaskablePPO: to `predict` with, or to `learn` on.

    `env` defaults to the batched env that such weights are trained on. The `settings`, `device` among them, are
    MaskablePPO's.
    """
    weights = source if isinstance(source, Weights) else Weights.load(source, rules)
    env = make_env(weights.spec, 512) if env is None else env
    defaults = _FINE_TUNING | {"n_steps": max(2, _ROLLOUT // getattr(env, "num_envs", 1)), "device": "cpu"}
    model = make_model(weights.spec, env, **defaults | settings)
    set_tensors(model, weights.tensors)
    return model


class ModelAgent(BatchAgent):
    """Any MaskablePPO that was trained on the env's observations, playing its favourite move.

    `observe` is the mode that it was trained with. By default that is read from its env, or from its observation size.
    """

    name = "model"

    def __init__(self, model: MaskablePPO, observe: str | None = None, name: str = "model") -> None:
        self.policy, self.name = model.policy, name
        self.observe = observe or _observe_mode(model)
        self.fair = self.observe != "all"
        if model.observation_space.shape != (observation_size(self.observe),):
            raise InputError(f"the model's observations, {model.observation_space}, are not those of the env")

    def choose_batch(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        return self.policy.predict(observe(views, self.observe), action_masks=views.action_masks, deterministic=True)[0]

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        observation, _ = self.policy.obs_to_tensor(observe(view, self.observe))
        with torch.no_grad():
            choices: Any = self.policy.get_distribution(observation, view.action_mask)
            scorer = isinstance(self.policy, MoveScorerPolicy)  # only its value is known to be a chance of winning
            chance = self.policy.predict_values(observation).item() if scorer else None
        return Advice(self.choose(view, rng), choices.distribution.probs[0].cpu().numpy().astype(float), chance)


def _observe_mode(model: MaskablePPO) -> str:
    env = model.get_env()
    if env is not None and env.has_attr("options"):
        return env.get_attr("options")[0].observe
    return next((mode for mode in MODES if model.observation_space.shape == (observation_size(mode),)), "memory")
