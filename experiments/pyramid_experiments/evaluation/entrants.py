"""The agents of an evaluation, in a form that can travel to a worker."""

import threading
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field

from pyramid_agents import Agent
from pyramid_agents.sources import Source
from pyramid_env import InputError, Rules
from pyramid_experiments.evaluation.lineup import Listed

_threads = threading.local()


@dataclass(frozen=True)
class Entrant:
    name: str
    source: Source
    rules: Rules
    group: str | None = None
    key: uuid.UUID = field(default_factory=uuid.uuid4)

    def agent(self) -> Agent:
        """Made once for each thread of a worker, and not for each task."""
        if getattr(_threads, "key", None) != self.key:
            _threads.agent, _threads.key = self.source.make(self.rules), self.key
        return _threads.agent


def enter(listed: Sequence[Listed], sources: Sequence[Source], rules: Rules) -> list[Entrant]:
    entrants: list[Entrant] = []
    for each, source in zip(listed, sources, strict=True):
        name = source.name if each.name is None else each.name
        if any(name == other.name for other in entrants) or any(name == other.group for other in listed):
            name = f"{name} ({len(entrants) + 1})"
        entrants.append(Entrant(name, source, rules, each.group))
    if not entrants:
        raise InputError("name at least one agent")
    return entrants
