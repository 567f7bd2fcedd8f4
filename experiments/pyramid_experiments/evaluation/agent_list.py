"""The agents that a caller lists, with their names and groups. Nothing is loaded here, and nothing imported."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pyramid_agents.sources import is_stored
from pyramid_env import InputError
from pyramid_experiments.runs.run_folder import RunFolder


class ListedAgent(NamedTuple):
    agent: Any  # what `resolve` takes
    name: str | None = None  # None for an object that goes by its own
    group: str | None = None
    config_key: str | None = None  # equal for runs that differ only in their seed, where those are to become a group


def list_agents(agents: Any) -> list[ListedAgent]:
    """From one agent, a list, or a dict by name, whose values can be lists. A sweep's folder stands for its runs."""
    listed = list(_flatten(agents))
    seeds: dict[str, dict[str, int]] = defaultdict(dict)
    for index, each in enumerate(listed):
        if each.config_key:
            seeds[each.config_key].setdefault(str(each.name), index)  # a repeat is no new seed
    for runs in (runs for runs in seeds.values() if len(runs) > 1):
        group = os.path.commonprefix(list(runs)) + "*"  # noqa: RUF071
        group = ", ".join(runs) if any(each.group == group for each in listed) else group
        for index in runs.values():
            listed[index] = listed[index]._replace(group=group)
    return listed


def _flatten(agents: Any) -> Iterator[ListedAgent]:
    if isinstance(agents, Mapping):
        for name, members in agents.items():
            yield from _named(str(name), members)
    elif isinstance(agents, list | tuple):
        for agent in agents:
            yield from _flatten(agent)
    elif isinstance(agents, str | os.PathLike):
        yield from (ListedAgent(run, os.fspath(run), config_key=_config_key(os.fspath(run))) for run in _runs(agents))
    else:
        yield ListedAgent(agents)


def _named(name: str, members: Any) -> list[ListedAgent]:
    found = list(_flatten(members))
    if not found:
        raise InputError(f"the group {name!r} is empty")
    if len(found) == 1:
        return [ListedAgent(found[0].agent, name)]
    is_sweep_with_variants = isinstance(members, str | os.PathLike) and len({each.config_key for each in found}) > 1
    if is_sweep_with_variants:  # each variant becomes a group of its own
        return [ListedAgent(run, f"{name}/{Path(run).name}", config_key=f"{name} {key}") for run, _, _, key in found]
    return [ListedAgent(each.agent, f"{name}/{index}", name) for index, each in enumerate(found)]


def _runs(source: Any) -> list[Any]:
    if not (is_stored(os.fspath(source)) and Path(source, "sweep.toml").is_file()):
        return [source]
    runs = sorted(str(weights.parent) for weights in Path(source).glob("*/best.json"))
    if not runs:
        raise InputError(f"the sweep in {os.fspath(source)} has no trained run yet")
    return runs


def _config_key(name: str) -> str | None:
    """A run's config without its seed. None if it has none to read: weights can play without it."""
    try:
        return RunFolder(name).read_config().model_dump_json(exclude={"seed"}) if is_stored(name) else None
    except InputError:
        return None
