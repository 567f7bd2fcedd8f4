"""The agents of an evaluation, in a form that can travel to a worker."""

import os
import threading
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pyramid_agents import Agent
from pyramid_agents.sources import Source, is_stored
from pyramid_env import InputError, Rules
from pyramid_experiments.runs.run_folder import RunFolder

_threads = threading.local()


@dataclass(frozen=True)
class Entrant:
    name: str
    source: Source
    rules: Rules
    recipe: str | None = None  # equal for runs that differ only in their seed
    key: uuid.UUID = field(default_factory=uuid.uuid4)

    def agent(self) -> Agent:
        """Made once for each thread of a worker, and not for each task."""
        if getattr(_threads, "key", None) != self.key:
            _threads.agent, _threads.key = self.source.make(self.rules), self.key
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


def enter(sources: Iterable[Source], rules: Rules) -> list[Entrant]:
    entrants: list[Entrant] = []
    for source in sources:
        entrant = Entrant(source.name, source, rules, _recipe(source))
        if any(other.name == entrant.name for other in entrants):  # a repeat is no new seed
            entrant = replace(entrant, name=f"{entrant.name} ({len(entrants) + 1})", recipe=None)
        entrants.append(entrant)
    if not entrants:
        raise InputError("name at least one agent")
    return entrants


def _recipe(source: Source) -> str | None:
    """Weights play without their config. It only says which runs belong together."""
    try:
        return RunFolder(source.name).read_config().model_dump_json(exclude={"seed"}) if source.weights else None
    except InputError:
        return None
