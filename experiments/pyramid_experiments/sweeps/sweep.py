"""A whole sweep, from its folder to its summary."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyramid_env.game.board import ROWS
from pyramid_env.support.errors import reporting_os_errors
from pyramid_env.support.terminal import printable, quoted
from pyramid_experiments.intervals import mean_over_seeds, mean_with_interval
from pyramid_experiments.progress import progress_bar
from pyramid_experiments.runs.run_folder import locked, new_folder
from pyramid_experiments.sweeps.optuna_search import OptunaSearch, require_optuna
from pyramid_experiments.sweeps.plan import Plan
from pyramid_experiments.sweeps.running import run_seeds
from pyramid_experiments.tables import Table
from pyramid_experiments.workers.executor import Executor


def run_sweep(
    plan: Plan, out: Path | None, resuming: bool, jobs: int | None, scheduler: str | None
) -> Iterator[dict[str, Any]]:
    """One record for each run, in a fixed order."""
    if plan.sweep.trials:
        require_optuna()
    if scheduler is None and not resuming:  # a cluster's machines are not this one
        plan.require_tools()
    total = plan.sweep.trials or len(plan.runs())
    with Executor(jobs, scheduler, own_process=True) as executor:
        folder = out if out and resuming else new_folder(out, "sweep")
        again = f"pyramid sweep --resume {quoted(folder)}{_policy_flags(plan)}"
        print(f"{total} runs in {printable(str(folder))}. After a stop, go on with: {again}", file=sys.stderr)
        with reporting_os_errors(f"write in {folder}"), locked(folder), progress_bar("Sweeping", total) as show:
            plan.save(folder)
            run_all = OptunaSearch if plan.sweep.trials else run_seeds
            for done, record in enumerate(run_all(plan, folder, executor), 1):
                if "error" in record:
                    print(printable(f"{record['run']} failed: {record['error']}"), file=sys.stderr)
                show(done, f"{done} of {total} runs done")
                yield record


def _policy_flags(plan: Plan) -> str:
    return "".join(f" --policy {quoted(policy)}" for policy in plan.policies)


def summary(records: list[dict[str, Any]], plan: Plan) -> Table:
    folder, by_score = quoted(Path(records[0]["run"]).parent) + _policy_flags(plan), plan.config.measure == "mean_score"
    note = ("", f"These deals were used to pick the weights. For figures to report: pyramid evaluate {folder}")
    measure, form = ("mean score", "{:,.0f}") if by_score else ("share of winnable", "{:.1%}")
    figures = {record["run"]: record.get(f"validation_{measure.replace(' ', '_')}") for record in records}
    boards = {config.rows for config in plan.runs().values()} if plan.sweep.trials is None else {plan.config.rows}
    sizes = " or ".join(map(str, sorted(boards)))
    deals = "validation deals" if boards == {ROWS} else f"validation deals of {sizes} rows"
    if "state" in records[0]:
        ranked = sorted(records, key=lambda r: (r["state"] != "complete", -(figures[r["run"]] or 0)))
        header = ("trial", "state", measure, *records[0]["changes"])
        trials = [_trial_row(r, r.get("error") or form.format(figures[r["run"]])) for r in ranked]
        return Table(f"Trials on {deals}, best first", header, trials, note)
    groups = defaultdict(list)
    for run, figure in figures.items():
        groups[run.rpartition("-")[0] + "-*"].append(figure)
    rows = [
        (name, _mean(each, form), " ".join("failed" if figure is None else form.format(figure) for figure in each))
        for name, each in groups.items()
    ]
    title = f"Mean score on the {deals}" if by_score else f"Share of the winnable {deals}"
    return Table(title, ("runs", "mean (95% interval)", "each seed"), rows, note)


def _mean(figures: list[Any], form: str) -> str:
    """A group with a failed seed gets no mean: that of the other seeds would flatter it."""
    if None in figures:
        return "-"
    if len(figures) == 1:
        return form.format(figures[0])
    return str(mean_over_seeds(figures) if "%" in form else mean_with_interval(figures))


def _trial_row(record: dict[str, Any], figure: str) -> tuple[str, ...]:
    values = (f"{value:.3g}" if isinstance(value, float) else str(value) for value in record["changes"].values())
    return record["run"], record["state"], figure, *values
