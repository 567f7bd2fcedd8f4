"""The agents that a caller lists, with their names and groups. No agent is made here, and nothing imported."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pyramid_agents.sources import is_stored
from pyramid_env import InputError
from pyramid_env.support.terminal import printable
from pyramid_experiments.evaluation.benchmarking.results import has_suite, load, unfinished
from pyramid_experiments.evaluation.games_file import is_games_file, read_evaluations
from pyramid_experiments.runs.config_file import read_toml
from pyramid_experiments.runs.run_folder import RunFolder


class Training(NamedTuple):
    """How a run was trained."""

    seed: int
    config: str  # without the seed, and with which of its weights play
    course: frozenset  # the callbacks and the length that it was started and resumed with
    flaw: str  # why it can be no seed of any group, or ""


class ListedAgent(NamedTuple):
    agent: Any  # what `resolve` takes, or the `Evaluation` of one agent in a games file
    name: str | None = None  # None for an object that goes by its own
    group: str | None = None
    training: Training | None = None  # for a run that may be pooled with others
    variant: str | None = None  # in a sweep, the name that its seeds go by
    is_seed: bool = False  # whether its group differs in nothing but the seed
    no_seed: str = ""  # why it is not a seed of the runs like it

    @property
    def note(self) -> str:
        return self.no_seed and printable(f"{self.name} does not count as a seed: {self.no_seed}.")


def list_agents(agents: Any, task: str | None = None, only_files: bool = False) -> list[ListedAgent]:
    """From one agent, a list, or a dict by name, whose values can be lists.

    A sweep's folder stands for its runs, and a games file for its agents, on this `task` of a benchmark.
    """

    def expand(source: Any) -> list[ListedAgent]:
        if not (only_files or is_games_file(os.fspath(source))):
            return _stored(source)
        found = [(each, each.results[0]) for each in read_evaluations(os.fspath(source), task)]
        if has_suite(source):
            found[0][1].notes += tuple(unfinished(source, load(source, replay=False)[0], task))
        return [ListedAgent(each, own.agent, own.group, None, own.agent, own.is_seed) for each, own in found]

    listed = list(_flatten(agents, expand))
    alike: dict[str, dict[int, Training]] = defaultdict(dict)
    for index, each in enumerate(listed):
        if each.training:
            alike[each.group or each.variant or each.training.config][index] = each.training
    for runs in (runs for runs in alike.values() if len(runs) > 1):
        pools, reasons = _pools(runs)
        for index, reason in reasons.items():
            listed[index] = listed[index]._replace(no_seed=reason)
        for pool in pools:
            members = [listed[index] for index in pool]
            group = members[0].group or _group_name(members, listed)
            is_seed = all(index in pool for index, each in enumerate(listed) if each.group == group)
            for index in pool:
                listed[index] = listed[index]._replace(group=group, is_seed=is_seed)
    return listed


def _pools(runs: dict[int, Training]) -> tuple[list[list[int]], dict[int, str]]:
    """The sets of runs that differ only in their seed, and why each of the other runs is in none."""
    seeds: dict[tuple, dict[int, int]] = defaultdict(dict)
    reasons = {}
    for index, run in runs.items():
        if run.flaw or seeds[run.config, run.course].setdefault(run.seed, index) != index:
            reasons[index] = run.flaw or "it repeats another run's seed"
    pools = [list(pool.values()) for pool in seeds.values()]
    if len(pools) > 1:
        reasons |= {pool[0]: "its settings or callbacks differ" for pool in pools if len(pool) == 1}
    return [pool for pool in pools if len(pool) > 1], reasons


def _group_name(runs: list[ListedAgent], listed: list[ListedAgent]) -> str:
    names = [str(run.name) for run in runs]
    pattern = runs[0].variant or os.path.commonprefix(names) + "*"  # noqa: RUF071
    return ", ".join(names) if any(each.group == pattern for each in listed) else pattern


def _flatten(agents: Any, expand: Callable[[Any], list[ListedAgent]]) -> Iterator[ListedAgent]:
    if isinstance(agents, ListedAgent):
        yield agents
    elif isinstance(agents, Mapping):
        for name, members in agents.items():
            yield from _named(str(name), list(_flatten(members, expand)), isinstance(members, str | os.PathLike))
    elif isinstance(agents, list | tuple):
        for agent in agents:
            yield from _flatten(agent, expand)
    elif isinstance(agents, str | os.PathLike):
        yield from expand(agents)
    else:
        yield ListedAgent(agents)


def _named(name: str, found: list[ListedAgent], is_sweep: bool) -> list[ListedAgent]:
    if not found:
        raise InputError(f"the group {name!r} is empty")
    if len(found) == 1:
        return [ListedAgent(found[0].agent, name)]
    if is_sweep and len({each.variant for each in found}) > 1:  # each variant becomes a group of its own
        return [
            each._replace(name=f"{name}/{Path(str(each.name)).name}", variant=f"{name}/{Path(str(each.variant)).name}")
            for each in found
        ]
    group = None if is_sweep else name  # a sweep's runs are pooled only if they are seeds
    return [ListedAgent(each.agent, f"{name}/{index}", group, each.training, name) for index, each in enumerate(found)]


def _stored(source: Any) -> list[ListedAgent]:
    """A sweep gives its runs, by variant in the order of its config, and then by number."""
    name, plan = os.fspath(source), Path(source, "sweep.toml")
    if not (is_stored(name) and plan.is_file()):
        return [ListedAgent(source, name, training=_training(name))]
    order = {f"{variant}-seed": at for at, variant in enumerate(read_toml(plan).get("sweep", {}).get("variants", ()))}
    runs = [weights.parent for weights in Path(source).glob("*/best.json")]
    if not runs:
        raise InputError(f"the sweep in {name} has no trained run yet")
    runs.sort(key=lambda run: (order.get(run.name.rpartition("-")[0], len(order)), len(run.name), run.name))
    return [ListedAgent(run, run, None, _training(run), variant_of(run)) for run in map(str, runs)]


def variant_of(run: str) -> str:
    """The name that the seeds of a sweep's run go by."""
    return re.sub(r"(?<=seed-)\d+$", "*", run)


def _training(name: str) -> Training | None:
    """None if there is no record of it to read: weights can play without one."""
    if not is_stored(name):
        return None
    path = Path(name)
    folder, weights = (
        (RunFolder(path.parent), path.stem)
        if path.stem in ("best", "last") and path.is_file()
        else (RunFolder(path), "best")
    )
    try:
        config, starts = folder.read_config(), []
    except InputError:
        return None
    with suppress(InputError):
        starts = folder.starts()
    length = config.steps or config.minutes  # earlier releases recorded neither this nor the callbacks
    course = frozenset((start.get("callbacks", ""), start.get("length", length)) for start in starts)
    callbacks = {callbacks for callbacks, _ in course}
    flaw = "" if len(callbacks) == 1 and None not in callbacks else "its callbacks cannot be compared"
    flaw = flaw if folder.is_finished(config) else "it is unfinished"
    return Training(config.seed, weights + config.model_dump_json(exclude={"seed"}), course, flaw)
