"""`pyramid evaluate` and `pyramid report`."""

import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, TyperException

from pyramid_experiments.cli import options

if TYPE_CHECKING:
    from pyramid_experiments import Evaluation

_MORE = "A games file stands for its agents. NAME=AGENT names one, and a repeated name makes a group."
Scoring = Annotated[str | None, Option(metavar="standard|timed|microsoft", help="The mean score (default: standard).")]


def _shared_flags(
    deals: Annotated[int | None, Option(metavar="N", help="Play deals 1 to N (default: 1,000, or a games file's).")],
    deals_file: Annotated[Path | None, Option(metavar="FILE", help="Play this file's deals (- for standard input).")],
    stock_order: options.StockOrder,
    layout: options.PyramidLayout,
    task: Annotated[str | None, Option(metavar="NAME", help="Which task of a benchmark's file to take.")],
    rules: options.RuleFlags,
    rows: options.Rows,
    other_rules: options.OtherRules,
    scoring: Scoring,
    seed: Annotated[int | None, Option(metavar="S", min=0, help="The seed of the agents' random choices.")],
    budget: options.Budget,
    device: options.Device,
    policy: options.Policy,
    jobs: options.Jobs,
    scheduler: options.Scheduler,
) -> None:
    """Both commands take these, in place of `**flags`. One that is not given is None."""


def _with_shared_flags(command: Any) -> Callable:
    *own, _ = inspect.signature(command).parameters.values()
    shared = (each.replace(default=None) for each in inspect.signature(_shared_flags).parameters.values())
    command.__signature__ = inspect.Signature([*own, *shared])
    return command


@_with_shared_flags
def evaluate(
    agents: Annotated[list[str], Argument(metavar="AGENT...", help=f"{options.AGENT_HELP} {_MORE}")],
    games: Annotated[Path | None, Option(metavar="FILE", help="Write every game to a .jsonl or .csv file.")] = None,
    blunders: Annotated[bool, Option("--blunders", help="Find the move that lost each winnable game.")] = False,
    skip_unwinnable: Annotated[bool, Option("--skip-unwinnable", help="Count unwinnable deals as lost.")] = False,
    form: options.Format = "text",
    json: options.Json = False,
    **flags: Any,
) -> None:
    """Play agents on the same deals, and compare them with the solver."""
    _start(agents, games, flags)
    from pyramid_experiments.evaluation.games_file import write_games
    from pyramid_experiments.tables import formatted

    evaluation = _evaluate(agents, blunders=blunders, skip_unwinnable=skip_unwinnable, **flags)
    try:  # the file comes first, since nobody may be reading the table; and the table comes even if the file fails
        if games:
            with options.output(games) as file:
                write_games(evaluation, file, games.suffix.lower() == ".csv")
    finally:
        if json:
            for record in evaluation.records():
                options.print_json(record)
            for note in (note for result in evaluation.results for note in result.notes):
                print(note, file=sys.stderr)
        else:
            print(formatted(evaluation.tables(), form), flush=True)


@_with_shared_flags
def report(
    agents: Annotated[
        list[str] | None,
        Argument(metavar="[AGENT...]", help=f"As for evaluate (default: the baselines and ppo). {_MORE}"),
    ] = None,
    out: Annotated[Path, Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    **flags: Any,
) -> None:
    """Write one HTML page: results, learning curves and blunders."""
    _start(agents := agents or ["random", "greedy", "careful", "ppo"], out, flags)
    from pyramid_experiments.evaluation.games_file import tasks_in
    from pyramid_experiments.report import report_page

    held = [(each, tasks_in(name_and_agent(each)[1])) for each in agents]
    tasks = dict.fromkeys(task for _, own in held for task in own)
    if flags["task"] or len(tasks) < 2:
        found = [_evaluate(agents, blunders=True, **flags)]
    else:  # each task, with those who played it
        found = [
            _evaluate([each for each, own in held if task in (own or tasks)], **flags | {"task": task})
            for task in tasks
        ]
    with options.output(out) as file:
        file.write(report_page(*found).encode(errors="replace"))
    print(out)


def name_and_agent(argument: str) -> tuple[str, str]:
    """The NAME, or "", and the AGENT. A path can have an = of its own."""
    name, _, agent = argument.partition("=")
    return (name, agent) if name and agent and not os.path.exists(argument) else ("", argument)


def _start(agents: list[str], out: Path | None, flags: dict[str, Any]) -> None:
    options.at_most_one(deals=flags["deals"], deals_file=flags["deals_file"])
    options.check_output(out, flags["deals_file"], *(agent for _, agent in map(name_and_agent, agents)))
    options.start()
    from pyramid_experiments.evaluation.benchmarking.results import has_suite

    if out and out.is_file() and has_suite(out):
        raise TyperException(f"{out} holds a benchmark's results: give it as an AGENT, or choose another file to write")


def _evaluate(arguments: list[str], deals: Any, deals_file: Any, rules: Any, **flags: Any) -> "Evaluation":
    """`evaluate` takes a dict for each NAME, where that first appears."""
    from pyramid_experiments import evaluate

    pairs, entries = list(map(name_and_agent, arguments)), []
    for name, agent in pairs:
        members = [member for other, member in pairs if other == name]
        entry = {name: members if len(members) > 1 else agent} if name else agent
        if not name or entry not in entries:
            entries.append(entry)
    return evaluate(entries, deals_file or deals, progress=True, **rules, **options.given(**flags))
