"""The agents of an evaluation, in a form that can travel to a worker."""

import threading
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyramid_agents import Agent
from pyramid_agents.base import settings_text
from pyramid_agents.sources import Source
from pyramid_env import InputError, Rules
from pyramid_env.support.terminal import printable
from pyramid_experiments.evaluation.agent_list import ListedAgent
from pyramid_experiments.runs.run_folder import first_weights_note

_threads = threading.local()


@dataclass(frozen=True)
class AgentHandle:
    name: str
    source: Source
    rules: Rules
    group: str | None = None
    other_rules: bool = False  # whether it may play `rules` though it was not trained for them
    is_seed: bool = False  # whether its group differs in nothing but the seed
    seed_note: str = ""  # why it is not a seed of the runs like it
    key: uuid.UUID = field(default_factory=uuid.uuid4)

    @property
    def notes(self) -> tuple[str, ...]:
        """Warnings to print under the table of results."""
        source, notes = self.source, [self.seed_note] if self.seed_note else []
        if self.other_rules:
            trained_for = settings_text(source.trained_for)
            notes.append(f"{printable(self.name)} was trained for {trained_for}, and is tried here under other rules.")
        if source.weights and source.weights.steps == 0:
            path = Path(source.name)
            if path.is_dir() or path.stem == "best":
                notes.append(first_weights_note(path if path.is_dir() else path.parent))
        return tuple(notes)

    def agent(self) -> Agent:
        """Made once for each thread of a worker, and not for each task."""
        if getattr(_threads, "key", None) != self.key:
            make = self.source.make_for_any if self.other_rules else self.source.make
            _threads.agent, _threads.key = make(self.rules), self.key
        return _threads.agent


def make_handles(
    listed: Sequence[ListedAgent], sources: Sequence[Source], rules: Rules, other_rules: bool = False
) -> list[AgentHandle]:
    handles: list[AgentHandle] = []
    for each, source in zip(listed, sources, strict=True):
        name = source.name if each.name is None else each.name
        if any(name == other.name for other in handles) or any(name == other.group for other in listed):
            name = f"{name} ({len(handles) + 1})"
        untrained = _needs_other_rules(source, rules, other_rules)
        handles.append(AgentHandle(name, source, rules, each.group, untrained, each.is_seed, each.note))
    if not handles:
        raise InputError("name at least one agent")
    return handles


def _needs_other_rules(source: Source, rules: Rules, allowed: bool) -> bool:
    try:
        source.require_trained(rules)
    except InputError as error:
        if not allowed:
            raise InputError(f"{error}. To try it anyway, pass --other-rules (in Python: other_rules=True)") from None
        return True
    return False
