"""From an AGENT, as the command line names one, to all that is known of it. Each is resolved once."""

import difflib
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from pyramid_agents.base import Agent, require_trained
from pyramid_agents.baselines import CarefulAgent, GreedyAgent, RandomAgent
from pyramid_agents.ceiling import FairSolverAgent, ScoreSolverAgent, SolverAgent
from pyramid_agents.importing import IMPORT_PATH, imported
from pyramid_agents.prior import as_network
from pyramid_agents.search import LookaheadAgent, SearchAgent
from pyramid_agents.shipped import FILES, stored_weights
from pyramid_agents.weights import Weights
from pyramid_env import InputError, Rules
from pyramid_env.game.board import ROWS
from pyramid_env.game.small_boards import checked_rows

DEVICES = r"^(cpu|auto|mps|cuda(:\d+)?)$"
_WITHOUT_OPTIONS = {kind.name: kind for kind in (RandomAgent, GreedyAgent, CarefulAgent, SolverAgent, ScoreSolverAgent)}
_SEARCHING = {kind.name: kind for kind in (LookaheadAgent, SearchAgent)}
NAMES = (*_WITHOUT_OPTIONS, FairSolverAgent.name, *FILES, *_SEARCHING)


@dataclass(frozen=True)
class Source:
    name: str
    make_for_any: Callable[[Rules], Agent]  # even for rules that it was not trained for
    trained_for: tuple[Rules, ...] = ()  # none, if it plays any rules
    weights: Weights | None = None  # those of a run folder or a file, read once: a run may still be training
    portable: bool = True  # whether it can be sent to a worker
    trained_rows: int = ROWS

    def require_trained(self, rules: Rules) -> None:
        who_was = f"the weights in {self.name} were" if self.weights else f"{self.name} was"
        require_trained(who_was, self.trained_for, rules)

    def make(self, rules: Rules) -> Agent:
        self.require_trained(rules)
        return self.make_for_any(rules)


def resolve(source: Any, *, budget: int | None = None, device: str = "cpu", policy: Any = None) -> Source:
    """It takes what `load_agent` takes."""
    if not re.fullmatch(DEVICES, device):
        raise InputError(f"device must be cpu, cuda, cuda:N, mps or auto, not {device!r}")
    name = os.fspath(source) if isinstance(source, os.PathLike) else source
    if not isinstance(name, str):
        agent = _from_object(source)
        return Source(agent.name, lambda _: agent, agent.trained_for, portable=False, trained_rows=agent.trained_rows)
    if name in NAMES:
        return Source(name, partial(_built_in, name, budget, device))
    if is_stored(name):
        weights = Weights.load(name).trusted(policy, source)
        make = partial(_stored, weights, name, device)
        return Source(name, make, weights.spec.trained_for, weights, trained_rows=weights.spec.rows)
    if re.fullmatch(IMPORT_PATH, name):
        own = _ImportedAgent(name)
        return Source(name, own, own.agent.trained_for, trained_rows=own.agent.trained_rows)
    hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, NAMES, 1))
    raise InputError(f"no agent {name!r}: give {', '.join(NAMES)}, a run folder or module:attribute.{hint}")


def load_agent(
    source: Any,
    rules: Rules | None = None,
    *,
    budget: int | None = None,
    device: str = "cpu",
    policy: Any = None,
    network: Any = None,
) -> Agent:
    """The agent for a built-in name, a run folder, a weights file, `module:attribute`, a MaskablePPO or an `Agent`.

    `budget` is that of `search` and `solver-fair`. With a `device` other than "cpu", a network alone plays
    through torch. A run with your own policy opens only if `policy` names that: as the class, as "module:Class", or in
    a list of those.

    `search` and `ppo-lookahead` take any of these as their `network`, in place of `ppo`.
    """
    if network is not None:
        return _search_around(load_agent(network, rules, device=device, policy=policy), source, budget)
    found = resolve(source, budget=budget, device=device, policy=policy)
    return found.make(rules or rules_for([found]))


def rules_for(sources: list[Source], stock: str | None = None, redeals: int | None = None) -> Rules:
    """The rules asked for. What is not asked for comes from the first agent that was trained for certain rules."""
    return Rules.asked(stock, redeals, next((rules for source in sources for rules in source.trained_for), None))


def rows_for(sources: list[Source], rows: int | None = None) -> int:
    """The board asked for; or else the small board that any of the agents was trained on, or the full game."""
    if rows is not None:
        return checked_rows(rows)
    small = {source.trained_rows: source.name for source in sources if source.trained_rows != ROWS}
    if len(small) > 1:
        trained = " and ".join(f"{name} on {each} rows" for each, name in small.items())
        raise InputError(f"the agents were trained on different boards, {trained}: choose one with --rows")
    return next(iter(small), ROWS)


def is_stored(source: Any) -> bool:
    """Whether this names a run folder or a weights file. A built-in name wins over a folder of the same name."""
    return isinstance(source, str) and source not in NAMES and os.path.exists(source)


def from_weights(weights: Weights, name: str, device: str = "cpu") -> Agent:
    if weights.kind.agent and device == "cpu":
        return weights.kind.agent(weights.spec, weights.tensors, name)
    from pyramid_agents.models import load_model, make_env  # torch takes seconds to load
    from pyramid_agents.sb3.model import ModelAgent

    model = load_model(weights, env=make_env(weights.spec, 1), device=device, n_steps=2, batch_size=2)
    agent = ModelAgent(model, name=name)
    agent.settings = dict(weights.settings)  # those of its run, in place of this env's
    if not weights.kind.agent:  # a policy of ours is made for one stock rule
        agent.trained_for = weights.spec.trained_for
    return agent


def _built_in(name: str, budget: int | None, device: str, rules: Rules) -> Agent:
    if name in _WITHOUT_OPTIONS:
        return _WITHOUT_OPTIONS[name]()
    if name == FairSolverAgent.name:
        return FairSolverAgent(budget)
    if name in FILES:
        return from_weights(stored_weights(name, rules), name, device)
    network: Any = from_weights(stored_weights("ppo", rules), "ppo")
    return _SEARCHING[name](network, budget)


def _search_around(network: Agent, name: Any, budget: int | None) -> Agent:
    """It plays what its network can play, and is as fair."""
    if name not in tuple(_SEARCHING):
        raise InputError(f"only {' and '.join(_SEARCHING)} take a network, not {name}")
    agent = _SEARCHING[name](as_network(network), budget)
    agent.name, agent.fair = f"{name}({network.name})", network.fair
    agent.trained_for, agent.trained_rows = network.trained_for, network.trained_rows
    return agent


def _stored(weights: Weights, name: str, device: str, rules: Rules) -> Agent:
    return from_weights(weights.moved_to(rules), name, device)


class _ImportedAgent:
    """A user's `module:attribute`. It travels as that text, and a worker imports it for itself."""

    def __init__(self, path: str) -> None:
        self.path = path

    @cached_property
    def agent(self) -> Agent:
        return _from_object(imported(self.path))

    def __call__(self, rules: Rules) -> Agent:
        return self.agent

    def __reduce__(self) -> tuple:
        return _ImportedAgent, (self.path,)


def _from_object(source: Any) -> Agent:
    if callable(source) and not isinstance(source, Agent) and not _is_model(source):
        try:
            source = source()
        except TypeError as error:
            raise InputError(
                f"cannot make an agent by calling {source!r} without arguments: {error}. "
                "Wrap a function of observations and masks in FunctionAgent"
            ) from None
    if isinstance(source, Agent):
        return source
    if _is_model(source):
        from pyramid_agents.sb3.model import ModelAgent

        return ModelAgent(source)
    raise InputError(f"an agent is a pyramid_agents.Agent or a MaskablePPO, not {type(source).__name__}")


def _is_model(source: Any) -> bool:
    """A MaskablePPO or its policy. There can be none until SB3 has been loaded."""
    sb3 = sys.modules.get("sb3_contrib")
    return sb3 is not None and isinstance(source, sb3.MaskablePPO | sb3.MaskablePPO.policy_aliases["MlpPolicy"])
