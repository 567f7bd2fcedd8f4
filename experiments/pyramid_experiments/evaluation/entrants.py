"""The agents of an evaluation, in a form that can travel to a worker."""

import os
import threading
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pyramid_agents import Agent, load_agent
from pyramid_agents.sources import from_weights, is_stored
from pyramid_agents.weights import Weights
from pyramid_env import InputError, Rules
from pyramid_experiments.runs.run_folder import RunFolder

_threads = threading.local()


@dataclass(frozen=True)
class Entrant:
    name: str
    source: str | Weights | Agent  # stored weights are read once, so a run that is still training plays as one agent
    rules: Rules
    budget: int | None = None
    device: str = "cpu"
    recipe: str | None = None  # equal for runs that differ only in their seed
    key: uuid.UUID = field(default_factory=uuid.uuid4)

    def agent(self) -> Agent:
        """Made once for each thread: agents keep scratch memory."""
        if getattr(_threads, "key", None) != self.key:
            if isinstance(self.source, Weights):
                _threads.agent = from_weights(self.source, self.name, self.device)
            else:
                _threads.agent = load_agent(self.source, self.rules, budget=self.budget, device=self.device)
            _threads.key = self.key
        return _threads.agent


def expand(sources: Iterable[Any]) -> Iterator[Any]:
    """Paths become text, and a sweep's folder becomes its runs."""
    for source in sources:
        source = os.fspath(source) if isinstance(source, os.PathLike) else source
        if is_stored(source) and Path(source, "sweep.toml").is_file():
            runs = sorted(str(weights.parent) for weights in Path(source).glob("*/best.json"))
            if not runs:
                raise InputError(f"the sweep in {source} has no trained run yet")
            yield from runs
        else:
            yield source


def rules_for(sources: Iterable[Any], stock: str | None, redeals: int | None) -> Rules:
    """The rules asked for. What is not asked for comes from the first stored weights, if any."""
    stored = next((Weights.load(source).spec.rules for source in expand(sources) if is_stored(source)), None)
    if stored is not None and stock in (None, stored.stock):
        return Rules(stored.stock, stored.redeals if redeals is None else redeals)
    return Rules(stock or "face-up", redeals)


def enter(sources: Iterable[Any], rules: Rules, budget: int | None, device: str) -> list[Entrant]:
    entrants: list[Entrant] = []
    for source in expand(sources):
        if is_stored(source):
            folder = RunFolder(source)
            recipe = folder.read_config().model_dump_json(exclude={"seed"}) if folder.exists else None
            entrant = Entrant(source, Weights.load(source, rules), rules, budget, device, recipe)
        elif isinstance(source, str):
            entrant = Entrant(source, source, rules, budget, device)
        else:
            agent = load_agent(source)
            entrant = Entrant(agent.name, agent, rules)
        if any(other.name == entrant.name for other in entrants):  # a repeat is no new seed
            entrant = replace(entrant, name=f"{entrant.name} ({len(entrants) + 1})", recipe=None)
        entrants.append(entrant)
    if not entrants:
        raise InputError("name at least one agent")
    return entrants
