"""`pyramid train` and `pyramid sweep`."""

import sys
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from pyramid_experiments.cli import options
from pyramid_experiments.cli.options import NO_RULE_FLAGS, given

if TYPE_CHECKING:
    from pyramid_experiments.training.loop import Run

_POLICY_HELP = "The kind of network: scorer (default, if it can play the rules), cards, mlp or MODULE:CLASS."
_WRAPPER_HELP = "Train through this Gymnasium wrapper, with mlp or your own policy. Name it again to resume."
ConfigFile = Annotated[str | None, Argument(metavar="[CONFIG]", help="A TOML file, or a shipped config's name.")]
Minutes = Annotated[float | None, Option(metavar="M", help="Train for this many minutes.")]
Steps = Annotated[int | None, Option(metavar="N", help="Train for this many steps.")]
TrainingSeed = Annotated[int | None, Option(metavar="S", help="The seed of the weights and the deals (default: 0).")]
Out = Annotated[Path | None, Option(metavar="DIR", help="The new folder to save in (default: one under runs/).")]
Resume = Annotated[Path | None, Option(metavar="DIR", help="Continue the training in this folder.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a config key. Repeatable.")]


def train(
    config: ConfigFile = None,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: TrainingSeed = None,
    out: Out = None,
    resume: Resume = None,
    rules: options.RuleFlags = NO_RULE_FLAGS,
    rows: options.Rows = None,
    threads: Annotated[int | None, Option(metavar="N", help="How many threads torch uses (default: 2).")] = None,
    device: options.Device = None,
    settings: Settings = None,
    policy: Annotated[str | None, Option(metavar="KIND", help=_POLICY_HELP)] = None,
    wrapper: Annotated[str | None, Option(metavar="MODULE:CLASS", help=_WRAPPER_HELP)] = None,
    json: options.Json = False,
) -> None:
    """Train an agent with MaskablePPO, for five minutes by default."""
    options.at_most_one(resume=resume, CONFIG=config)
    options.at_most_one(resume=resume, out=out)
    options.start()
    from pyramid_experiments.runs.config import load_config

    flags = given(minutes=minutes, steps=steps, seed=seed, **rules, threads=threads, device=device)
    changes = _parse_settings(settings) | flags | given(rows=rows, policy=policy, wrapper=wrapper)
    checked = load_config(config, **changes) if resume is None else None  # before the wait for torch
    from pyramid_experiments.training import loop

    run = loop.resume(resume, progress=True, **changes) if resume else loop.train(checked, out, progress=True)
    _print_outcome(run, json)


def sweep(
    config: ConfigFile = None,
    seeds: Annotated[int | None, Option(metavar="N", help="Train this many seeds (default: 3).")] = None,
    trials: Annotated[int | None, Option(metavar="N", help="Run an Optuna search of this many trials.")] = None,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: TrainingSeed = None,
    out: Out = None,
    resume: Resume = None,
    rules: options.RuleFlags = NO_RULE_FLAGS,
    rows: options.Rows = None,
    device: options.Device = None,
    settings: Settings = None,
    policy: Annotated[list[str] | None, Option(metavar="KIND", help=f"{_POLICY_HELP} Repeatable.")] = None,
    wrapper: Annotated[list[str] | None, Option(metavar="MODULE:CLASS", help=f"{_WRAPPER_HELP} Repeatable.")] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Train several seeds and variants, or search for good settings."""
    changes = _parse_settings(settings) | given(
        minutes=minutes, steps=steps, seed=seed, **rules, rows=rows, device=device
    )
    options.at_most_one(seeds=seeds, trials=trials)
    if resume and (config or out or changes):
        raise typer.TyperException("a resumed sweep keeps its config and folder: only --seeds or --trials can change")
    options.start()
    from pyramid_experiments.sweeps.plan import Plan
    from pyramid_experiments.sweeps.sweep import run_sweep, summary

    sizes, named = given(seeds=seeds, trials=trials), (policy, wrapper)
    plan = Plan.stored(resume, sizes, named) if resume else Plan.load(config, changes, sizes, *named)
    records = []
    for record in run_sweep(plan, resume or out, resume is not None, jobs, scheduler):
        records.append(record)
        if json:
            options.print_json(record)
    if not json:
        print(summary(records, plan))
    if all("error" in record for record in records):
        raise typer.TyperException("every run of the sweep failed")


def _parse_settings(settings: list[str] | None) -> dict[str, Any]:
    """A value is read as TOML, or else as plain text. `policy_kwargs.KEY` and `wrapper_kwargs.KEY` set one key."""
    changes: dict[str, Any] = {}
    for key, equals, value in (setting.partition("=") for setting in settings or ()):
        if not equals:
            raise typer.TyperException(f"--set takes KEY=VALUE, not {key!r}")
        try:
            parsed = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            parsed = value.strip()
        table, _, name = key.strip().partition("_kwargs.")
        if name:
            key, parsed = f"{table}_kwargs", changes.get(f"{table}_kwargs", {}) | {name: parsed}
        changes[key.strip()] = parsed
    return changes


def _print_outcome(run: "Run", json: bool) -> None:
    from pyramid_env.game.board import ROWS
    from pyramid_env.support.terminal import printable
    from pyramid_experiments.runs.run_folder import first_weights_note

    first, last = run.history[0], run.history[-1]
    if json:
        options.print_json({"run": str(run.path), "steps": run.steps, "steps_per_second": round(run.steps_per_second)})
    else:
        print(f"{printable(str(run.path))}: {run.steps:,} steps, {run.steps_per_second:,.0f} a second.")
        deals = "validation deals" if run.rows == ROWS else f"validation deals of {run.rows} rows"
        print(f"On {deals} it wins {last['win_rate']:.1%}: {last['share_of_winnable']:.1%} of the winnable.")
        print(f"At its start it won {first['share_of_winnable']:.1%} of the winnable.")
        if "mean_score" in first:
            print(f"Its mean score went from {first['mean_score']:,.0f} to {last['mean_score']:,.0f}.")
    if run.best_steps == 0 and last["steps"]:
        print(first_weights_note(run.path), file=sys.stderr if json else sys.stdout)
    stop_if_interrupted(run)


def stop_if_interrupted(run: "Run") -> None:
    from pyramid_env.support.terminal import quoted

    if run.interrupted:
        flag = "".join(f" --{key} {quoted(own)}" for key in ("policy", "wrapper") if (own := getattr(run, key)))
        raise options.Stopped(f"stopped and saved. To go on: pyramid train --resume {quoted(run.path)}{flag}")
