"""An agent plays the suite. Its file is replaced after each batch of games, so a stop loses only those in flight."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from pyramid_agents.sources import resolve, usual_rules
from pyramid_agents.storage.shipped import FILES, shipped_file
from pyramid_env import InputError
from pyramid_env.support.errors import reporting_os_errors, require_choice
from pyramid_experiments.evaluation.benchmarking.results import BenchmarkResult, TaskResult, load, require_same, save
from pyramid_experiments.evaluation.benchmarking.suite import TASKS
from pyramid_experiments.evaluation.evaluate import FAIR_ROWS, FAIR_SOLVER
from pyramid_experiments.evaluation.games_file import game_records
from pyramid_experiments.evaluation.players import Player
from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.progress import progress_bar
from pyramid_experiments.runs.run_folder import locked, versions
from pyramid_experiments.workers.executor import Executor

_BATCH = 100  # games
_PLAYED_AGAIN = 10  # of each task, to recognise an agent whose weights are not known


def benchmark(
    agent: Any,
    out: str | Path,
    tasks: str | Iterable[str] | None = None,
    *,
    name: str | None = None,
    weights: str | Path | None = None,
    other_rules: bool = False,
    seed: int = 0,
    budget: int | None = None,
    device: str = "cpu",
    policy: Any = None,
    wrapper: Any = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> BenchmarkResult:
    """Play the benchmark, and write every game to a file that anyone can verify. Other keywords are `evaluate`'s.

    Args:
        agent: Anything that `load_agent` takes. It skips the tasks that it was not trained for.
        out: The file. If this agent has begun it, play goes on from there.
        tasks: The names of the tasks. By default all seven.
        name: The agent's name in tables.
        weights: The file that an agent of your own loads its weights from. Its hash is recorded.

    Raises:
        InputError: For a bad argument, or if `out` holds anything but this agent's games, with these weights.
    """
    asked, out = [tasks] if isinstance(tasks, str) else list(tasks or TASKS), Path(out)
    for task in asked:
        require_choice("a task", task, TASKS)
    source = resolve(agent, budget=budget, device=device, policy=[policy, wrapper])
    players = {task: Player(source, TASKS[task].rules, seed, warm_up=True) for task in TASKS}
    labels = replace(Player(source, usual_rules([source])).empty_result(True), agent=name or source.name)
    about = {key: getattr(labels, key) for key in ("agent", "origin", "fair", "searches")}
    result = BenchmarkResult(**about, seed=seed, budget=budget, device=device, versions=versions())

    def play(task: str, first: int, stop: int | None = None) -> Iterator[tuple[list[bool], list[str], float]]:
        """Each batch's wins, lines and CPU seconds. A deal gets the random stream that it has in `evaluate`."""
        setting = TASKS[task]
        deals = {number - 1: deal for number, deal in [*zip(setting.numbers, setting.deals, strict=True)][first:stop]}
        for games, seconds in players[task].play(executor, deals.items(), _BATCH):
            own = replace(labels, games=[*games.values()], other_rules=result.tasks[task].other_rules)
            batch = Evaluation(setting.rules, [deals[at] for at in games], np.ones(len(games), bool), [own], seed=seed)
            yield own.won.tolist(), [json.dumps({"task": task} | record) for record in game_records(batch)], seconds

    if out.exists() and not out.is_file():
        raise InputError(f"cannot write {out}: it is not a file")
    with locked(out), Executor(jobs, scheduler) as executor:
        stored, lines = load(out, replay=False) if out.exists() and out.stat().st_size else (result, defaultdict(list))
        for task in TASKS:  # one that was asked for before, and never begun, is dropped
            if task in asked or task in lines:
                result.tasks[task] = _unplayed(task, players[task], other_rules, weights)
            elif task in stored.tasks and stored.tasks[task].skipped:
                result.tasks[task] = stored.tasks[task]
        refusal = f"{out} was begun by another agent or with other settings, so choose another file"
        for task, before in ((task, stored.tasks[task]) for task in [*lines]):
            require_same(refusal, _identity(stored, task), _identity(result, task), "this run")
            result.tasks[task] = before
            if not before.weights and next(play(task, 0, _PLAYED_AGAIN))[1] != lines[task][:_PLAYED_AGAIN]:
                hint = "An agent that does not repeat its moves needs --weights from the start"
                raise InputError(f"{refusal}: this one plays the first games of {task} differently. {hint}")
        save(out, result, lines)
        to_play = [each for task, each in result.tasks.items() if task in asked and not each.skipped]
        with progress_bar("Benchmark", sum(len(TASKS[each.task].numbers) for each in to_play), progress) as show:
            for each in to_play:
                for won, batch, seconds in play(each.task, each.deals):
                    each.add(won)
                    each.seconds = round(each.seconds + seconds, 4)
                    lines[each.task] += batch
                    save(out, result, lines)
                    show(sum(each.deals for each in to_play), f"{each.task}: {each.deals:,} games")
    return result


def _identity(result: BenchmarkResult, task: str) -> dict[str, Any]:
    own = result.tasks[task].model_dump(include={"weights", "skipped"})
    return result.model_dump(exclude={"tasks", "checksum", "versions"}) | result.versions | own


def _unplayed(task: str, player: Player, other_rules: bool, weights: str | Path | None) -> TaskResult:
    source, entry = player.source, TaskResult(task=task, deals_sha256=TASKS[task].sha256)
    untrained = player.rules not in (source.trained_for or [player.rules])
    if untrained and not other_rules:
        entry.skipped = f"the agent was not trained for {player.rules} (--other-rules tries that)"
    elif source.name == FAIR_SOLVER and TASKS[task].rows > FAIR_ROWS:
        entry.skipped = "the full game is out of the fair solver's reach"
    elif file := _weights_file(player) or weights:
        with reporting_os_errors(f"read {file}"), open(file, "rb") as opened:
            entry.weights, entry.weights_file = hashlib.file_digest(opened, "sha256").hexdigest(), Path(file).name
    elif state_dict := getattr(getattr(player.agent(), "policy", None), "state_dict", None):  # an SB3 model's
        tensors = {name: tensor.cpu().double().contiguous().numpy() for name, tensor in state_dict().items()}
        entry.weights = hashlib.sha256(safetensors.numpy.save(tensors)).hexdigest()
    entry.other_rules = untrained and other_rules
    return entry


def _weights_file(player: Player) -> Path | None:
    name = player.source.name
    if player.source.weights:
        return Path(name, "best.safetensors") if os.path.isdir(name) else Path(name).with_suffix(".safetensors")
    network = getattr(player.agent(), "network", player.agent()).name  # that of a search, or its own
    is_ours = network in FILES and player.source.portable and ":" not in name
    return shipped_file(network, player.rules).with_suffix(".safetensors") if is_ours else None
