"""From a spec or stored weights to a MaskablePPO, whatever the kind of network. This module loads torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv, unwrap_vec_normalize

from pyramid_agents.networks import is_own, kind_of
from pyramid_agents.networks.base import PPO_DEFAULTS, REWARD_KEYS, Spec
from pyramid_agents.networks.keys import For
from pyramid_agents.networks.own import OwnClasses, require_trusted
from pyramid_agents.sb3.model import options_of, set_tensors
from pyramid_agents.sb3.own_env import layers_of
from pyramid_agents.sb3.vec_env import WrappedVecEnv
from pyramid_agents.storage.shipped import stored_weights
from pyramid_agents.storage.weights import Weights
from pyramid_env import InputError, Rules

_NUM_ENVS = 512
OPTIMIZER_KWARGS = {"optimizer_class", "optimizer_kwargs"}  # the `policy_kwargs` that leave the network as it is


def make_env(spec: Spec, num_envs: int, own: OwnClasses | None = None, **options: Any) -> VecEnv:
    from_spec: dict[str, Any] = spec.rules.fields | {"observe": spec.observe, "rows": spec.rows}
    if spec.wrapper:
        wrapper = (own or require_trusted(dict(spec), None, "this run")).subclass("wrapper", gymnasium.Wrapper)
        return WrappedVecEnv(num_envs, wrapper, spec.wrapper_kwargs, **from_spec | options)
    kind = kind_of(spec.policy)
    return kind.env(num_envs, **from_spec | kind.keys().passed_to(For.ENV) | options)


def make_model(
    spec: Spec,
    env: Any,
    keys: Mapping[str, Any],
    training: bool = False,
    own: OwnClasses | None = None,
    **settings: Any,
) -> MaskablePPO:
    """An untrained model. `keys` are a config's, and `settings` are MaskablePPO's, on top of those."""
    if settings.get("device") == "mps" and not torch.backends.mps.is_available():
        raise InputError("device mps is not available on this machine")
    kind = kind_of(spec.policy, own)
    values, kind_keys = {**PPO_DEFAULTS, **kind.defaults, **keys}, kind.keys_in(spec.model_dump() | dict(keys))
    policy, arguments = kind.policy(spec, **kind_keys.passed_to(For.POLICY))
    if policy == "MlpPolicy" and isinstance(env.observation_space, gymnasium.spaces.Dict):
        policy = "MultiInputPolicy"
    given = settings.pop("policy_kwargs", None) or {}
    if "optimizer_class" in given:
        arguments.pop("optimizer_kwargs", None)
    settings = {key: values[key] for key in PPO_DEFAULTS} | settings | {"policy_kwargs": arguments | given}
    if training and kind.trainer:
        return kind.trainer(policy, env, **settings, **kind_keys.passed_to(For.TRAINER))
    try:
        return MaskablePPO(policy, env, **settings)
    except TypeError as error:
        if not is_own(spec.policy):
            raise
        raise InputError(f"cannot make {spec.policy} with the policy_kwargs {arguments}: {error}") from error


def load_model(
    source: str | Path | Weights = "ppo",
    rules: Rules | None = None,
    env: Any = None,
    *,
    policy: Any = None,
    wrapper: Any = None,
    **settings: Any,
) -> MaskablePPO:
    """Returns stored weights as an ordinary MaskablePPO, to `predict` with or to `learn` on.

    Args:
        source: "ppo", "ppo-v1", "ppo-v2", a run folder or a weights file.
        rules: They pick the weights. By default those of `env`, or else the source's own.
        env: By default the batched env that such weights train on.
        policy: For a run with your own policy: its class, or "module:Class".
        wrapper: Likewise, for a run with a wrapper. An `env` of your own must have that wrapper.
        **settings: MaskablePPO's. They default to those of `pyramid train` with `start_from`.

    Raises:
        InputError: The source is missing or damaged, the env's rules or observations (normalised ones too) are not
            those of the weights, or `policy_kwargs` change more than the optimizer.
    """
    options = options_of(env)
    if options and rules not in (None, options.rules):
        raise InputError(f"the env plays {options.rules}, and the rules asked for are {rules}")
    rules = options.rules if options else rules
    if isinstance(source, Weights):
        weights = source.for_rules(rules, "memory")
    else:
        weights = stored_weights(source, rules).trusted([policy, wrapper], source)
    spec, keys = weights.spec, {**PPO_DEFAULTS, "num_envs": _NUM_ENVS, **weights.kind.defaults, **weights.settings}
    if options and options.observe != spec.observe:
        raise InputError(f"the weights were trained with observe={spec.observe!r}, and the env has {options.observe!r}")
    needed = env and weights.own and spec.wrapper and weights.own.subclass("wrapper", gymnasium.Wrapper)
    if needed and needed not in map(type, layers_of(env)):
        raise InputError(f"the weights were trained through {spec.wrapper}, and the env does not have it")
    if isinstance(env, VecEnv) and getattr(unwrap_vec_normalize(env), "norm_obs", False):
        raise InputError("these weights were trained on raw observations: use no VecNormalize, or norm_obs=False")
    kind_keys = weights.kind.keys_in(spec.model_dump() | keys)
    trained = weights.kind.policy(spec, **kind_keys.passed_to(For.POLICY))[1]
    for key, value in (settings.get("policy_kwargs") or {}).items():
        if key not in OPTIMIZER_KWARGS and trained.get(key) != (list(value) if isinstance(value, tuple) else value):
            raise InputError(f"stored weights keep their network: policy_kwargs can set the optimizer, not {key}")
    if env is None:
        stored = {key: keys[key] for key in (*REWARD_KEYS, *kind_keys.passed_to(For.ENV)) if key in keys}
        env = make_env(spec, keys["num_envs"], weights.own, dtype="float32", **stored)  # as `set_env` expects
    n_steps = max(2, keys["num_envs"] * keys["n_steps"] // getattr(env, "num_envs", 1))
    defaults: dict[str, Any] = {"n_steps": n_steps, "learning_rate": weights.fine_tuning_rate, "device": "cpu"}
    model = make_model(spec, env, keys, own=weights.own, **defaults | settings)
    set_tensors(model, weights.tensors)
    return model
