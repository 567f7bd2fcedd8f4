"""A whole sweep, from its folder to its summary."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyramid_env import InputError
from pyramid_env.terminal import printable, quoted
from pyramid_experiments.executor import Executor
from pyramid_experiments.intervals import mean_over_seeds
from pyramid_experiments.progress import progress_bar
from pyramid_experiments.runs.run_folder import locked, new_folder
from pyramid_experiments.sweeps.optuna_search import Search, require_optuna
from pyramid_experiments.sweeps.plan import Plan
from pyramid_experiments.sweeps.running import run_seeds
from pyramid_experiments.tables import Table


def run_sweep(
    plan: Plan, out: Path | None, resuming: bool, jobs: int | None, scheduler: str | None
) -> Iterator[dict[str, Any]]:
    """One record for each run, in a fixed order."""
    if plan.sweep.trials:
        require_optuna()
    total = plan.sweep.trials or len(plan.runs())
    with Executor(jobs, scheduler, alone=True) as executor:
        folder = out if out and resuming else new_folder(out, "sweep")
        again = f"pyramid sweep --resume {quoted(folder)}"
        print(f"{total} runs in {printable(str(folder))}. After a stop, go on with: {again}", file=sys.stderr)
        try:
            with locked(folder), progress_bar("Sweeping", total) as show:
                plan.save(folder)
                records = Search(plan, folder, executor) if plan.sweep.trials else run_seeds(plan, folder, executor)
                for done, record in enumerate(records, 1):
                    if "error" in record:
                        print(printable(f"{record['run']} failed: {record['error']}"), file=sys.stderr)
                    show(done, f"{done} of {total} runs done")
                    yield record
        except OSError as error:
            raise InputError(f"cannot write in {folder}: {error.strerror or error}") from None


def summary(records: list[dict[str, Any]]) -> Table:
    folder = quoted(Path(records[0]["run"]).parent)
    note = ("", f"These deals guided the runs. For figures to report: pyramid evaluate {folder}")
    if "state" in records[0]:
        ranked = sorted(records, key=lambda r: (r["state"] != "complete", -r.get("validation_win_rate", 0)))
        header = ("trial", "state", "share of winnable", *records[0]["changes"])
        return Table("Trials on validation deals, best first", header, list(map(_trial_row, ranked)), note)
    shares = defaultdict(list)
    for record in records:
        shares[record["run"].rpartition("-")[0] + "-*"].append(record.get("validation_share_of_winnable"))
    rows = [
        (name, _mean(each), " ".join("failed" if share is None else f"{share:.1%}" for share in each))
        for name, each in shares.items()
    ]
    return Table("Share of the winnable validation deals", ("runs", "mean (95% interval)", "each seed"), rows, note)


def _mean(shares: list[Any]) -> str:
    """None of a group with a failed seed: the mean of the others would flatter it."""
    if None in shares:
        return "-"
    return str(mean_over_seeds(shares)) if len(shares) > 1 else f"{shares[0]:.1%}"


def _trial_row(record: dict[str, Any]) -> tuple[str, ...]:
    share = record.get("error") or f"{record['validation_share_of_winnable']:.1%}"
    values = (f"{value:.3g}" if isinstance(value, float) else str(value) for value in record["changes"].values())
    return record["run"], record["state"], share, *values
