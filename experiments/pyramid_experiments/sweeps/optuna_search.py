"""An Optuna search that gives the same trials however many workers it has, and however often it is resumed.

Trials run in groups, a quarter of their length at a time, and are reported to Optuna in a fixed order. trials.json
keeps what each one scored. Resuming replays that to a new study, and trains only where the file has no answer.
"""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pyramid_env import InputError
from pyramid_env.support.files import write_atomic
from pyramid_experiments.extras import import_extra
from pyramid_experiments.sweeps.plan import Plan, Range
from pyramid_experiments.sweeps.running import train_until
from pyramid_experiments.workers.executor import Executor, chunks

FORMAT = 1
RUNGS = 4
require_optuna = partial(import_extra, "optuna", "optuna", "a search with --trials")


class OptunaSearch:
    def __init__(self, plan: Plan, folder: Path, executor: Executor) -> None:
        self.plan, self.folder, self.executor = plan, folder, executor
        self.optuna = require_optuna()
        self.optuna.logging.set_verbosity(self.optuna.logging.ERROR)
        self.study = self.optuna.create_study(direction="maximize", pruner=self.optuna.pruners.MedianPruner(2))
        self.records = self._load()  # for each trial: what Optuna `asked`, and its outcome at each of its `rungs`

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for numbers in chunks(range(self.plan.sweep.trials or 0), self.plan.sweep.together):
            yield from self._run_group([self._ask(number) for number in numbers])

    def _ask(self, number: int) -> Any:
        if number < len(self.records):
            self.study.enqueue_trial(self.records[number]["asked"])
        self.study.sampler = self.optuna.samplers.TPESampler(seed=(self.plan.config.seed + number) % 2**32)
        trial = self.study.ask()
        for key, choices in self.plan.sweep.space.items():
            if not isinstance(choices, Range):
                trial.suggest_categorical(key, range(len(choices)))
            elif _is_whole(choices, getattr(self.plan.config, key)):
                trial.suggest_int(key, choices.low, choices.high, log=choices.log)
            else:
                trial.suggest_float(key, choices.low, choices.high, log=choices.log)
        if number == len(self.records):
            self.records.append({"asked": trial.params, "rungs": []})
            self._save()
        return trial

    def _run_group(self, trials: list[Any]) -> Iterator[dict[str, Any]]:
        states, ends, running = self.optuna.trial.TrialState, {}, trials
        measure = f"validation_{self.plan.config.measure}"
        for rung in range(RUNGS):
            behind = [trial for trial in running if len(self._rungs(trial)) == rung]
            tasks = [(self._path(t).absolute(), self.plan, self._changes(t), (rung + 1) / RUNGS) for t in behind]
            for trial, outcome in zip(behind, self.executor.map(_train_trial, tasks), strict=True):
                self._rungs(trial).append(outcome)
                self._save()
            for trial in running:
                outcome = self._rungs(trial)[rung]
                if "error" in outcome:
                    ends[trial.number] = self.study.tell(trial, state=states.FAIL), outcome
                    continue
                trial.report(outcome[measure], rung)
                if rung == RUNGS - 1:
                    ends[trial.number] = self.study.tell(trial, outcome[measure]), outcome
                elif trial.should_prune():
                    ends[trial.number] = self.study.tell(trial, state=states.PRUNED), outcome
            running = [trial for trial in running if trial.number not in ends]
        for trial in trials:
            told, outcome = ends[trial.number]
            state = told.state.name.lower()
            yield {"run": str(self._path(trial)), "state": state, "changes": self._changes(trial), **outcome}

    def _changes(self, trial: Any) -> dict[str, Any]:
        space: dict[str, Any] = self.plan.sweep.space
        asked = self.records[trial.number]["asked"]
        return {key: value if isinstance(space[key], Range) else space[key][value] for key, value in asked.items()}

    def _rungs(self, trial: Any) -> list[dict[str, Any]]:
        return self.records[trial.number]["rungs"]

    def _path(self, trial: Any) -> Path:
        return self.folder / f"trial-{trial.number:03}"

    def _save(self) -> None:
        write_atomic(self.folder / "trials.json", json.dumps({"format": FORMAT, "trials": self.records}, indent=1))

    def _load(self) -> list[dict[str, Any]]:
        path = self.folder / "trials.json"
        try:
            stored: Any = json.loads(path.read_bytes()) if path.exists() else {"format": FORMAT, "trials": []}
            version, records = stored["format"], stored["trials"]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path} is damaged") from None
        if version != FORMAT:
            raise InputError(f"{path} has format {version!r}, and this release reads format {FORMAT}")
        return records


def _is_whole(choices: Range, default: Any) -> bool:
    return isinstance(choices.low + choices.high, int) and not isinstance(default, float | str)


def _train_trial(task: tuple[Path, Plan, dict[str, Any], float]) -> dict[str, Any]:
    """Values that do not fit together, or that blow the loss up, fail their trial and not the search."""
    path, plan, changes, until = task
    try:
        config = plan.config_with(changes | {"validations": RUNGS, "best_by": plan.config.measure})
    except InputError as error:
        return {"error": str(error)}
    return train_until((path, config, until))
