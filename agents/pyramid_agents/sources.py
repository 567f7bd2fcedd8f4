"""From an AGENT, as the command line names one, to the agent."""

import difflib
import importlib
import os
import re
import sys
from typing import Any

from pyramid_agents.base import Agent
from pyramid_agents.baselines import CarefulAgent, GreedyAgent, RandomAgent
from pyramid_agents.ceiling import SolverAgent
from pyramid_agents.networks.scorer.inference import PPOAgent
from pyramid_agents.search import LookaheadAgent, SearchAgent
from pyramid_agents.weights import Weights
from pyramid_env import InputError, Rules

DEVICES = r"^(cpu|auto|mps|cuda(:\d+)?)$"
_PLAIN = {kind.name: kind for kind in (RandomAgent, GreedyAgent, CarefulAgent, SolverAgent)}
_SHIPPED = (PPOAgent.name, LookaheadAgent.name, SearchAgent.name)
_IMPORT_PATH = re.compile(r"([^\W\d][\w.]*):([^\W\d][\w.]*)")


def load_agent(source: Any, rules: Rules | None = None, *, budget: int | None = None, device: str = "cpu") -> Agent:
    """The agent for a built-in name, a run folder, a weights file, `module:attribute`, a MaskablePPO or an `Agent`.

    `budget` is that of `search`. With a `device` other than "cpu", a network alone plays through torch.
    """
    if not re.fullmatch(DEVICES, device):
        raise InputError(f"device must be cpu, cuda, cuda:N, mps or auto, not {device!r}")
    source = os.fspath(source) if isinstance(source, os.PathLike) else source
    if not isinstance(source, str):
        return _from_object(source)
    if source in _PLAIN:
        return _PLAIN[source]()
    if source == LookaheadAgent.name:
        return LookaheadAgent(Weights.load("ppo", rules))
    if source == SearchAgent.name:
        return SearchAgent(Weights.load("ppo", rules), budget)
    if source == PPOAgent.name or is_stored(source):
        return from_weights(Weights.load(source, rules), source, device)
    if match := _IMPORT_PATH.fullmatch(source):
        return _from_object(_imported(*match.groups()))
    names = [*_PLAIN, *_SHIPPED]
    hint = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(source, names, 1))
    raise InputError(f"no agent {source!r}: give {', '.join(names)}, a run folder or module:attribute.{hint}")


def is_stored(source: Any) -> bool:
    """Whether this names a run folder or a weights file. A built-in name wins over a folder of the same name."""
    return isinstance(source, str) and source not in (*_PLAIN, *_SHIPPED) and os.path.exists(source)


def from_weights(weights: Weights, name: str, device: str = "cpu") -> Agent:
    if weights.spec.policy == "scorer" and device == "cpu":
        return PPOAgent(weights, name)
    from pyramid_agents.sb3.model import ModelAgent, load_model, make_env  # torch takes seconds to load

    model = load_model(weights, env=make_env(weights.spec, 1), device=device)
    return ModelAgent(model, weights.spec.observe, name)


def _imported(module: str, attribute: str) -> Any:
    if os.getcwd() not in sys.path:  # as `python -m` has it; an installed command does not
        sys.path.append(os.getcwd())
    try:
        found = importlib.import_module(module)
    except ImportError as error:
        raise InputError(f"cannot import {module}: {error}") from None
    for name in attribute.split("."):
        if not hasattr(found, name):
            raise InputError(f"module {module} has no attribute {attribute}")
        found = getattr(found, name)
    return found


def _from_object(source: Any) -> Agent:
    if callable(source) and not isinstance(source, Agent):
        try:
            source = source()
        except TypeError as error:
            raise InputError(f"cannot make an agent by calling {source!r} without arguments: {error}") from None
    if isinstance(source, Agent):
        return source
    if "sb3_contrib" in sys.modules and isinstance(source, sys.modules["sb3_contrib"].MaskablePPO):
        from pyramid_agents.sb3.model import ModelAgent

        return ModelAgent(source)
    raise InputError(f"an agent is a pyramid_agents.Agent or a MaskablePPO, not {type(source).__name__}")
