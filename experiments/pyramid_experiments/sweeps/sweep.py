"""A whole sweep, from its folder to its summary."""

import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from pyramid_env.game.small_boards import setting_text
from pyramid_env.support.errors import reporting_os_errors
from pyramid_env.support.terminal import printable, quoted
from pyramid_experiments.evaluation.agent_list import list_agents, variant_of
from pyramid_experiments.intervals import TOP_SCORES, ScoreEstimate, mean_over_seeds
from pyramid_experiments.progress import progress_bar
from pyramid_experiments.runs.config import Config
from pyramid_experiments.runs.run_folder import locked, new_folder
from pyramid_experiments.sweeps.optuna_search import OptunaSearch, require_optuna
from pyramid_experiments.sweeps.plan import Plan
from pyramid_experiments.sweeps.running import run_seeds
from pyramid_experiments.tables import SEES_ALL, Table, marked
from pyramid_experiments.training.validation import require_like_validation
from pyramid_experiments.workers.executor import Executor


def run_sweep(
    plan: Plan, out: Path | None, resuming: bool, jobs: int | None, scheduler: str | None
) -> Iterator[dict[str, Any]]:
    """One record for each run, in a fixed order."""
    if plan.sweep.trials:
        require_optuna()
    if scheduler is None and not resuming:  # a cluster's machines are not this one
        plan.require_tools()
    tried = [{"deals": deals} for deals in plan.sweep.space.get("deals", ())]
    for changes in () if resuming else (tried if plan.sweep.trials else plan.sweep.variants.values()) or [{}]:
        require_like_validation(plan.config_with(changes))
    total = plan.sweep.trials or len(plan.runs())
    with Executor(jobs, scheduler, own_process=True) as executor:
        folder = out if out and resuming else new_folder(out, "sweep")
        again = f"pyramid sweep --resume {quoted(folder)}{_class_flags(plan)}"
        print(f"{total} runs in {printable(str(folder))}. After a stop, go on with: {again}", file=sys.stderr)
        with reporting_os_errors(f"write in {folder}"), locked(folder), progress_bar("Sweeping", total) as show:
            plan.save(folder)
            run_all = OptunaSearch if plan.sweep.trials else run_seeds
            for done, record in enumerate(run_all(plan, folder, executor), 1):
                if "error" in record:
                    print(printable(f"{record['run']} failed: {record['error']}"), file=sys.stderr)
                show(done, f"{done} of {total} runs done")
                yield record


def _class_flags(plan: Plan) -> str:
    return "".join(f" --{key} {quoted(path)}" for key in ("policy", "wrapper") for path in plan.classes(key))


def summary(records: list[dict[str, Any]], plan: Plan) -> Table:
    folder = Path(records[0]["run"]).parent
    configs = {str(folder / name): config for name, config in plan.runs().items()}
    if plan.sweep.trials:
        configs = {r["run"]: plan.config if "error" in r else plan.config_with(r["changes"]) for r in records}
    scorings = {config.scoring if config.measure == "mean_score" else None for config in configs.values()}
    scoring = scorings.pop() if len(scorings) == 1 else None  # if every run is judged by the same score
    measure, form = ("mean_score", "{:,.0f}") if scoring else ("share_of_winnable", "{:.1%}")
    figures = {record["run"]: record.get(f"validation_{measure}") for record in records}
    settings = {setting_text(config.rules, config.rows) for config in configs.values()}
    title = f"Mean score ({scoring}) on the" if scoring else "Share of the winnable"
    title += " validation deals" + (f" ({min(settings)})" if len(settings) == 1 else "")

    def label(name: str, config: Config) -> str:
        setting = setting_text(config.rules, config.rows)
        return marked(name, {SEES_ALL: config.observe == "all", setting: len(settings) > 1})

    again = f"pyramid evaluate {quoted(folder)}{_class_flags(plan)}"
    notes = ["", f"These deals were used to pick the weights. For figures to report: {again}"]
    if plan.sweep.trials:
        ranked = sorted(records, key=lambda r: (r["state"] != "complete", -(figures[r["run"]] or 0)))
        header = ("trial", "state", measure.replace("_", " "), *records[0]["changes"])
        trials = [(label(r["run"], configs[r["run"]]), *_trial_cells(r, figures[r["run"]], form)) for r in ranked]
        return Table(f"{title}: trials, best first", header, trials, notes)
    listed, rows = list_agents(folder), []
    notes += [each.note for each in listed if each.note]
    for name, variant in groupby(records, lambda record: variant_of(record["run"])):
        runs, pooled = list(variant), {each.name for each in listed if each.group == name}
        seeds = [record for record in runs if record["run"] in pooled or "error" in record or not pooled]
        found = [figures[record["run"]] for record in seeds]
        cells = " ".join("failed" if figure is None else form.format(figure) for figure in found)
        has_mean = None not in found and (pooled or len(runs) == 1)  # without its failed seed, a mean would flatter
        mean = _mean(found, seeds[0], scoring) if has_mean else "-"
        rows.append((label(name, configs[runs[0]["run"]]), mean, cells))
    return Table(title, ("runs", "mean (95% interval)", "each seed"), rows, notes)


def _mean(figures: list[Any], record: dict[str, Any], scoring: str | None) -> str:
    """With a `scoring` they are scores. As shares of the top score, those vary no more than wins and losses."""
    if scoring is None:
        return str(mean_over_seeds(figures, deals)) if (deals := record["validation_winnable"]) else "-"
    top = TOP_SCORES[scoring]
    shares = mean_over_seeds([figure / top for figure in figures], record["validation_deals"])
    return str(ScoreEstimate(*(top * share for share in shares)))


def _trial_cells(record: dict[str, Any], figure: float | None, form: str) -> tuple[str, ...]:
    values = (f"{value:.3g}" if isinstance(value, float) else str(value) for value in record["changes"].values())
    return record["state"], record.get("error") or form.format(figure), *values
