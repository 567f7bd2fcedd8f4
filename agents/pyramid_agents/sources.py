"""Finds the agent that a name, a folder, a `module:attribute` or an object stands for."""

import difflib
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from pyramid_agents.base import Agent, require_trained
from pyramid_agents.importing import IMPORT_PATH, imported
from pyramid_agents.networks.base import NetworkAgent, NetworkOutput
from pyramid_agents.players.baselines import CarefulAgent, GreedyAgent, RandomAgent
from pyramid_agents.players.ceiling import FairSolverAgent, ScoreSolverAgent, SolverAgent
from pyramid_agents.players.prior import AgentAsNetwork
from pyramid_agents.players.search import LookaheadAgent, SearchAgent
from pyramid_agents.storage.shipped import FILES, shipped_file
from pyramid_agents.storage.weights import Weights
from pyramid_env import InputError, Rules
from pyramid_env.game import Views
from pyramid_env.game.board import ROWS
from pyramid_env.game.small_boards import checked_rows

DEVICES = r"^(cpu|auto|mps|cuda(:\d+)?)$"
_SIMPLE = {kind.name: kind for kind in (RandomAgent, GreedyAgent, CarefulAgent, SolverAgent, ScoreSolverAgent)}
_SEARCHING = {kind.name: kind for kind in (LookaheadAgent, SearchAgent)}
NAMES = (*_SIMPLE, FairSolverAgent.name, *FILES, *_SEARCHING)


@dataclass(frozen=True)
class Source:
    """A resolved agent: what is known before it is made, and how to make it."""

    name: str
    make_for_any: Callable[[Rules], Agent]  # even for rules that it was not trained for
    trained_for: tuple[Rules, ...] = ()  # none, if it plays any rules
    weights: Weights | None = None  # those of a run folder or a file, read once: a run may still be training
    portable: bool = True  # whether it can be sent to a worker
    trained_rows: int = ROWS

    @property
    def usual(self) -> Rules | None:
        """The rules that it stands for. Shipped weights that play the default ones leave the choice to others."""
        own = Rules() not in FILES.get(self.name, ())
        return self.trained_for[0] if self.trained_for and own else None

    def require_trained(self, rules: Rules) -> None:
        who_was = f"the weights in {self.name} were" if self.weights else f"{self.name} was"
        require_trained(who_was, self.trained_for, rules)

    def make(self, rules: Rules) -> Agent:
        self.require_trained(rules)
        return self.make_for_any(rules)


def resolve(source: Any, *, budget: int | None = None, device: str = "cpu", policy: Any = None) -> Source:
    """The arguments are those of `load_agent`."""
    if not re.fullmatch(DEVICES, device):
        raise InputError(f"device must be cpu, cuda, cuda:N, mps or auto, not {device!r}")
    name = os.fspath(source) if isinstance(source, os.PathLike) else source
    if not isinstance(name, str):
        agent = _from_object(source)
        return Source(agent.name, partial(_under, agent), agent.trained_for, None, False, agent.trained_rows)
    if name in NAMES:
        return Source(name, partial(_built_in, name, budget, device), _shipped_for(name))
    if is_stored(name):
        weights = Weights.load(name).trusted(policy, source)
        make = partial(from_weights, weights, name, device)
        return Source(name, make, weights.spec.trained_for, weights, trained_rows=weights.spec.rows)
    if re.fullmatch(IMPORT_PATH, name):
        own = _ImportedAgent(name)
        return Source(name, own, own.agent.trained_for, trained_rows=own.agent.trained_rows)
    close = difflib.get_close_matches(name, NAMES, 1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise InputError(f"no agent {name!r}: give {', '.join(NAMES)}, a run folder or module:attribute.{hint}")


def load_agent(
    source: Any,
    rules: Rules | None = None,
    *,
    budget: int | None = None,
    device: str = "cpu",
    policy: Any = None,
    wrapper: Any = None,
    network: Any = None,
) -> Agent:
    """Returns an agent, ready to play.

    Args:
        source: A built-in name, a run folder, a weights file, "module:attribute", an SB3 model or an `Agent`.
        rules: What it will play. By default what it was trained for, or else `Rules()`.
        budget: Solver nodes for one move of `search` or `solver-fair`.
        device: "cpu", "cuda", "cuda:N", "mps" or "auto", for a network that does not search. All but "cpu" load torch.
        policy: For a run with your own policy, which opens only if this names it: the class, "module:Class", or a list.
        wrapper: Likewise, for a run with a wrapper.
        network: Any source, for `search` or `ppo-lookahead` to use in place of `ppo`.

    Raises:
        InputError: The source is unknown or damaged, was trained for other rules, or needs `policy` or `wrapper`.
    """
    policy = [policy, wrapper]
    if network is not None:
        return _search_around(load_agent(network, rules, device=device, policy=policy), source, budget)
    found = resolve(source, budget=budget, device=device, policy=policy)
    return found.make(rules or usual_rules([found]))


def usual_rules(sources: list[Source]) -> Rules:
    """Where nothing else names the rules: those of the first agent that was trained for certain ones."""
    return next((source.usual for source in sources if source.usual), Rules())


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


def from_weights(weights: Weights, name: str, device: str = "cpu", rules: Rules | None = None) -> Agent:
    """With `rules`, it plays those, even if it was not trained for them."""
    weights = weights.with_rules(rules or weights.spec.rules)
    if weights.kind.agent and device == "cpu":
        agent: Any = weights.kind.agent(weights.spec, weights.tensors, name)
        agent.settings = weights.trained_with
        return agent
    from pyramid_agents.sb3.model import ModelAgent
    from pyramid_agents.storage.models import load_model, make_env  # torch takes seconds to load

    model = load_model(weights, env=make_env(weights.spec, 1, weights.own), device=device, n_steps=2, batch_size=2)
    agent = ModelAgent(model, name=name)
    agent.settings = weights.trained_with  # those of its run, in place of this env's
    if not weights.kind.agent:  # a policy of ours is made for one stock rule
        agent.trained_for = weights.spec.trained_for
    return agent


def _built_in(name: str, budget: int | None, device: str, rules: Rules) -> Agent:
    if name in _SIMPLE:
        return _SIMPLE[name]()
    if name == FairSolverAgent.name:
        return FairSolverAgent(budget)
    if name in _SEARCHING:
        return _SEARCHING[name](_ShippedNetwork("ppo", rules), budget)
    if device == "cpu":
        return _ShippedNetwork(name, rules)
    return from_weights(Weights.load(shipped_file(name, rules)), name, device, rules)


def _shipped_for(name: str) -> tuple[Rules, ...]:
    """The settings of shipped weights, the one nearest to the default first."""
    return tuple(sorted(FILES.get(name, ()), key=lambda rules: (not rules.face_up, -rules.redeals, rules.overlap)))


def _search_around(network: Agent, name: Any, budget: int | None) -> Agent:
    """The searching agent `name` around any agent. It plays what that can play, and is as fair."""
    if name not in tuple(_SEARCHING):
        raise InputError(f"only {' and '.join(_SEARCHING)} take a network, not {name}")
    if network.for_game() is not network:
        raise InputError(f"a search asks its network about positions out of turn, and {network.name} keeps a memory")
    agent = _SEARCHING[name](network if isinstance(network, NetworkAgent) else AgentAsNetwork(network), budget)
    agent.name, agent.fair = f"{name}({network.name})", network.fair
    agent.trained_for, agent.trained_rows = network.trained_for, network.trained_rows
    return agent


def _under(agent: Agent, rules: Rules) -> Agent:
    return agent if rules in (agent.trained_for or [rules]) else agent.tried_under(rules)


class _ShippedNetwork(NetworkAgent):
    """A name can stand for several files of weights. Every game is judged by the one for its own rules."""

    def __init__(self, name: str, rules: Rules) -> None:
        self.name, self.trained_for = name, tuple(dict.fromkeys([rules, *FILES[name]]))
        self._by_file: dict[Path, Any] = {}
        self._by_rules: dict[Rules, NetworkAgent] = {}
        self.settings = self._network(rules).settings

    def _network(self, rules: Rules) -> NetworkAgent:
        if rules not in self._by_rules:
            if (file := shipped_file(self.name, rules)) not in self._by_file:
                self._by_file[file] = from_weights(Weights.load(file), self.name)
            self._by_rules[rules] = self._by_file[file].tried_under(rules)
        return self._by_rules[rules]

    def forward(self, states: np.ndarray) -> NetworkOutput:
        settings = Views(states).settings or {self.trained_for[0]: np.arange(0)}
        parts = [self._network(rules).forward(states[games]) for rules, games in settings.items()]
        if len(parts) == 1:
            return parts[0]
        back = np.concatenate([*settings.values()]).argsort()
        joined: Any = (each[0] if each[0] is None else np.concatenate(each)[back] for each in zip(*parts, strict=True))
        return NetworkOutput(*joined)


class _ImportedAgent:
    """A user's `module:attribute`. It is pickled as that text, and made at most once: it may load a large model."""

    def __init__(self, path: str) -> None:
        self.path = path

    @cached_property
    def agent(self) -> Agent:
        return _from_object(imported(self.path))

    def __call__(self, rules: Rules) -> Agent:
        return _under(self.agent, rules)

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
    raise InputError(f"an agent is a pyramid_agents.Agent or an SB3 model, not {type(source).__name__}")


def _is_model(source: Any) -> bool:
    """An SB3 model or its policy. There can be none until SB3 has been loaded."""
    sb3 = sys.modules.get("stable_baselines3.common.base_class")
    return sb3 is not None and isinstance(source, sb3.BaseAlgorithm | sb3.BasePolicy)
