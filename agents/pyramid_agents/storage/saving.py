"""A model that was trained elsewhere, stored as a run's weights are. This module loads torch."""

import json
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import ValidationError
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from sb3_contrib.common.wrappers import ActionMasker

from pyramid_agents.importing import path_of
from pyramid_agents.networks import KINDS, is_own, kind_of
from pyramid_agents.networks.base import Spec
from pyramid_agents.networks.own import OwnClasses
from pyramid_agents.sb3.model import ModelAgent, options_of, tensors_of
from pyramid_agents.sb3.policy import WinPolicy
from pyramid_agents.storage.models import OPTIMIZER_KWARGS, make_env, make_model
from pyramid_agents.storage.weights import Weights
from pyramid_env import Game, InputError, Rules
from pyramid_env.game import TRAINING_DEALS
from pyramid_env.game.small_boards import checked_rows
from pyramid_env.planning import Games

_AS_IT_IS = "Give the model itself to evaluate, or to a command as module:attribute"
_OWN_CLASS = "Make it a policy class of your own, which sets that in its __init__, or play it from a FunctionAgent"


def save_model(
    model: MaskablePPO | MaskableActorCriticPolicy,
    folder: str | Path,
    *,
    rules: Rules | Sequence[Rules] | None = None,
    observe: str | None = None,
    rows: int | None = None,
    policy_kwargs: Mapping[str, Any] | None = None,
) -> Path:
    """Stores a model as a folder that every command and `start_from` take, and returns its path.

    Args:
        model: A MaskablePPO or its policy. Of a policy class of your own, only the name is stored, never code.
        folder: A new or empty folder.
        rules: The setting, or settings, that it was trained for. By default as its env says, as are the next two.
        observe: Its observation mode.
        rows: The board that it was trained on.
        policy_kwargs: For a class of your own, as plain data. By default the model's.

    Raises:
        InputError: The folder is in use or cannot be written, or the loaded model would not be the same, as with a
            wrapper, a `VecNormalize` or a features extractor.
    """
    if not isinstance(model, MaskablePPO | MaskableActorCriticPolicy):
        raise InputError(f"save_model takes a MaskablePPO or its policy, not {type(model).__name__}. {_AS_IT_IS}")
    folder, listed = Path(folder), rules or ()
    asked = tuple(listed) if isinstance(listed, list | tuple) else (listed,)
    if not all(isinstance(each, Rules) for each in asked):
        raise InputError(f"rules must be a Rules, such as Rules('face-down', 1), or a list of them, not {rules!r}")
    if folder.exists() and (folder.is_file() or any(not entry.name.startswith(".") for entry in folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder: choose a new one")
    agent = _as_trained(model, observe, asked)
    given = getattr(model, "policy_kwargs", {}) if policy_kwargs is None else policy_kwargs
    spec = _spec_of(agent, agent.trained_rows if rows is None else checked_rows(rows), given)
    try:
        Weights(spec, _checked_tensors(agent.policy, spec), settings=agent.settings).save(folder / "best")
    except OSError as error:
        if folder.is_dir():
            (folder / "best.json").unlink(missing_ok=True)  # so that the folder can be tried again
        raise InputError(f"cannot write in {folder}: {error.strerror or error}") from None
    return folder


def _as_trained(model: Any, observe: str | None, asked: tuple[Rules, ...]) -> ModelAgent:
    """With the rules that are to be stored. What neither the caller nor an env says is assumed, with a warning."""
    with warnings.catch_warnings(action="ignore"):  # its warnings are about evaluating
        agent = ModelAgent(model, observe, "the model")
    if (env := agent.own_env) and not (agent.advises and all(type(each) is ActionMasker for each in env.wrappers)):
        raise InputError(f"the folder would lack {env.names}: use train(wrapper=...), or evaluate the model itself")
    if agent.normalises:
        raise InputError(f"stored weights read raw observations, and this model has a VecNormalize. {_AS_IT_IS}")
    policy, has_env = agent.policy, options_of(getattr(model, "env", None)) is not None
    usual = policy.rules if isinstance(policy, WinPolicy) else Rules()
    known = agent.trained_for if has_env else ()
    agent.trained_for = asked or known or (usual,)
    guesses = {f"rules={usual!r}": not (asked or known), f"observe={agent.observe!r}": not (observe or known)}
    if assumed := " and ".join(guess for guess, made in guesses.items() if made):
        warnings.warn(f"No env says how the model was trained: it is saved with {assumed} by default", stacklevel=3)
    if isinstance(policy, WinPolicy) and any(each.stock != usual.stock for each in agent.trained_for):
        warnings.warn(
            f"The policy was made with stock={usual.stock!r}, which it assumes once the stock is empty. "
            "The saved one is told the true rule, so some of its moves can differ",
            stacklevel=3,
        )
    return agent


def _spec_of(agent: ModelAgent, rows: int, policy_kwargs: Mapping[str, Any]) -> Spec:
    for name, kind in KINDS.items():
        if kind.shape_of and (shape := kind.shape_of(agent.policy)) is not None:
            shape["policy"] = name
            break
    else:
        kept = {key: value for key, value in policy_kwargs.items() if key not in OPTIMIZER_KWARGS}
        try:
            shape = {"policy": path_of(type(agent.policy)), "policy_kwargs": json.loads(json.dumps(kept))}
        except TypeError:
            raise InputError("policy_kwargs must be plain data: set classes in your policy's __init__") from None
    first, *others = agent.trained_for
    trained_for = first.fields | {"observe": agent.observe, "rows": rows}
    mix = {"mix": [each.key for each in agent.trained_for]} if others else {}
    try:
        return kind_of(shape["policy"]).spec.model_validate(trained_for | mix | shape)
    except ValidationError as error:
        fault = error.errors()[0]
    if fault["loc"][0] == "mix":
        raise InputError(f"weights of the kind {shape['policy']} are for one setting: give one Rules")
    raise InputError(f"cannot store the policy's {fault['loc'][0]} = {fault['input']!r}: {fault['msg']}. {_OWN_CLASS}")


def _checked_tensors(policy: Any, spec: Spec) -> dict[str, np.ndarray]:
    """Make the network anew, as loading will, and refuse it unless that one gives the same outputs."""
    if not all(weights.isfinite().all() for weights in policy.parameters()):
        raise InputError("some of the model's weights are not finite: its training has diverged")
    own = OwnClasses(type(policy)) if is_own(spec.policy) else None
    if isinstance(policy, WinPolicy):
        spec = spec.model_copy(update=policy.rules.fields)
    with torch.random.fork_rng(devices=[]):
        rebuilt = make_model(spec, make_env(spec, 1), {"batch_size": 2}, own=own, device="cpu")
    games, rng = Games(Game(deal, spec.rules) for deal in TRAINING_DEALS[:16]), np.random.default_rng(0)
    for _ in range(5):
        games.step(games.random_actions(rng))
    original, expected = policy.state_dict(), rebuilt.policy.state_dict()
    if all(name in original and original[name].shape == tensor.shape for name, tensor in expected.items()):
        rebuilt.policy.load_state_dict({name: original[name] for name in expected})
        before, after = (_outputs(each, games, spec.observe) for each in (policy, rebuilt.policy))
        if np.allclose(before, after, rtol=1e-2, atol=1e-3):
            return tensors_of(rebuilt)
    fix = "Pass its policy_kwargs" if own else _OWN_CLASS
    raise InputError(f"this policy has a setting that its weights would not keep, such as a features extractor. {fix}")


@torch.no_grad()
def _outputs(policy: Any, games: Games, observe: str) -> np.ndarray:
    """float[n, 47]: the moves' probabilities, and the value."""
    was_training = policy.training
    policy.set_training_mode(False)
    observations, _ = policy.obs_to_tensor(games.observe(observe))
    probabilities = policy.get_distribution(observations, games.action_masks).distribution.probs
    found = torch.hstack([probabilities, policy.predict_values(observations)]).cpu().numpy()
    policy.set_training_mode(was_training)
    return found
