"""`pyramid train`, `sweep` and `demo`."""

import shlex
import sys
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from pyramid_experiments.cli import options
from pyramid_experiments.cli.options import Device, Jobs, Json, Redeals, Scheduler, Stock, given

if TYPE_CHECKING:
    from pyramid_experiments.training.loop import Run

ConfigFile = Annotated[str | None, Argument(metavar="[CONFIG]", help="A TOML file, or a shipped config's name.")]
Minutes = Annotated[float | None, Option(metavar="M", help="Train for this long.")]
Steps = Annotated[int | None, Option(metavar="N", help="Train for this many steps.")]
TrainingSeed = Annotated[int | None, Option(metavar="S", help="0 by default.")]
Out = Annotated[Path | None, Option(metavar="DIR", help="A new folder; by default one under runs/.")]
Resume = Annotated[Path | None, Option(metavar="DIR", help="Go on where this folder left off.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override any key of the config.")]


def train(
    config: ConfigFile = None,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: TrainingSeed = None,
    out: Out = None,
    resume: Resume = None,
    stock: Stock = None,
    redeals: Redeals = None,
    threads: Annotated[int | None, Option(metavar="N", help="Torch's threads; 2 by default.")] = None,
    device: Device = None,
    settings: Settings = None,
    json: Json = False,
) -> None:
    """Train an agent with MaskablePPO, for five minutes by default."""
    options.at_most_one(resume=resume, CONFIG=config)
    options.at_most_one(resume=resume, out=out)
    options.start()
    from pyramid_experiments.runs.config import load_config

    flags = given(minutes=minutes, steps=steps, seed=seed, stock=stock, redeals=redeals, threads=threads, device=device)
    changes = _parsed(settings) | flags
    checked = load_config(config, **changes) if resume is None else None  # before the wait for torch
    from pyramid_experiments.training import loop

    run = loop.resume(resume, progress=True, **changes) if resume else loop.train(checked, out, progress=True)
    _conclude(run, json)


def sweep(
    config: ConfigFile = None,
    seeds: Annotated[int | None, Option(metavar="N", help="Train this many seeds; 3 by default.")] = None,
    trials: Annotated[int | None, Option(metavar="N", help="Run an Optuna search of this many trials.")] = None,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: TrainingSeed = None,
    out: Out = None,
    resume: Resume = None,
    stock: Stock = None,
    redeals: Redeals = None,
    device: Device = None,
    settings: Settings = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Train several seeds and variants, or search for good settings."""
    changes = _parsed(settings) | given(
        minutes=minutes, steps=steps, seed=seed, stock=stock, redeals=redeals, device=device
    )
    options.at_most_one(seeds=seeds, trials=trials)
    if resume and (config or out or changes):
        raise typer.TyperException("a resumed sweep keeps its config and folder: only --seeds or --trials can change")
    if resume and not (resume / "sweep.toml").is_file():
        raise typer.TyperException(f"{resume} is not a sweep's folder: it has no sweep.toml")
    options.start()
    from pyramid_experiments.sweeps.plan import Plan
    from pyramid_experiments.sweeps.sweep import run_sweep, summary

    plan = Plan.load(resume / "sweep.toml" if resume else config, changes, given(seeds=seeds, trials=trials))
    records = []
    for record in run_sweep(plan, resume or out, resume is not None, jobs, scheduler):
        records.append(record)
        if json:
            options.print_json(record)
    if not json:
        print(summary(records))


def demo(
    minutes: Annotated[float, Option(metavar="M", help="Train for this long.")] = 1,
    deals: Annotated[int, Option(metavar="N", min=1, max=10**6, help="Compare on deals 1 to N.")] = 1000,
    out: Out = None,
    stock: Stock = None,
    redeals: Redeals = None,
) -> None:
    """Train for a minute, compare with the solver, and show a game."""
    options.start()
    from pyramid_agents import load_agent
    from pyramid_env import play
    from pyramid_experiments import evaluate, train

    print("1/3 Training an agent from nothing.", file=sys.stderr)
    run = train(None, out, progress=True, minutes=minutes, **given(stock=stock, redeals=redeals))
    _conclude(run, json=False)
    print("\n2/3 Comparing it with the baselines, the shipped agent (ppo) and the solver.", file=sys.stderr)
    found = evaluate(["random", "greedy", "careful", run, "ppo", "solver"], deals, progress=True)
    print(f"\n{found.tables()[0]}\n", flush=True)
    shown, gif = found.deals[int(found[str(run.path)].won.argmax()) :], run.path / "game.gif"
    print(f"3/3 The first game that it won, if any. It is saved as {gif} too.", file=sys.stderr)
    for record in (gif, None):
        play.watch(lambda rules: load_agent(run.path, rules), rules=found.rules, deals=shown, record=record)


def _parsed(settings: list[str] | None) -> dict[str, Any]:
    """A value is read as TOML, or else as plain text."""
    changes = {}
    for key, equals, value in (setting.partition("=") for setting in settings or ()):
        if not equals:
            raise typer.TyperException(f"--set takes KEY=VALUE, not {key!r}")
        try:
            changes[key.strip()] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            changes[key.strip()] = value.strip()
    return changes


def _conclude(run: "Run", json: bool) -> None:
    last, folder = run.history[-1], shlex.quote(str(run.path))
    if json:
        options.print_json({"run": str(run.path), "steps": run.steps, "steps_per_second": round(run.steps_per_second)})
    else:
        print(f"{run.path}: {run.steps:,} steps, {run.steps_per_second:,.0f} a second.")
        print(f"On validation deals it wins {last['win_rate']:.1%}: {last['share_of_winnable']:.1%} of the winnable.")
    if run.interrupted:
        print(f"Stopped and saved. To go on: pyramid train --resume {folder}", file=sys.stderr)
        raise typer.Exit(options.INTERRUPTED)
