"""Runs on the executor's workers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyramid_experiments.runs.config import Config, Diverged
from pyramid_experiments.runs.run_folder import RunFolder
from pyramid_experiments.sweeps.plan import Plan
from pyramid_experiments.training.validation import chosen_deals
from pyramid_experiments.workers.executor import Executor


def train_until(task: tuple[Path, Config, float]) -> dict[str, Any]:
    """Start or resume a run, up to that fraction of it. It is safe to repeat, so a killed worker costs little."""
    from pyramid_experiments.training.loop import resume  # only workers need torch

    path, config, until = task
    folder = RunFolder(path)
    if not folder.exists:
        folder.write_config(config)
    try:
        run = resume(path, until=until, policy=config.policy, wrapper=config.wrapper)
    except Diverged as error:  # it fails alone, and the sweep goes on
        return {"error": str(error)}
    if run.interrupted:
        raise KeyboardInterrupt
    last, names = run.history[-1], ("win_rate", "share_of_winnable", "mean_score")
    figures = {f"validation_{name}": last[name] for name in names if name in last}
    deals = len(chosen_deals(config))
    figures |= {"validation_deals": deals, "validation_winnable": round(last["ceiling"] * deals)}
    return {"steps": run.steps, "steps_per_second": round(run.steps_per_second), **figures}


def run_seeds(plan: Plan, folder: Path, executor: Executor) -> Iterator[dict[str, Any]]:
    runs = plan.runs()
    tasks = [(folder.absolute() / name, config, 1.0) for name, config in runs.items()]
    for (name, config), outcome in zip(runs.items(), executor.map(train_until, tasks), strict=True):
        yield {"run": str(folder / name), "seed": config.seed, **outcome}
