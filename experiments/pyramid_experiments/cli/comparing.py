"""`pyramid evaluate` and `pyramid report`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pyramid_experiments.cli import options
from pyramid_experiments.cli.options import (
    Budget,
    Device,
    Jobs,
    Json,
    Policy,
    Redeals,
    Rows,
    Scheduler,
    Seed,
    Stock,
    given,
)
from pyramid_experiments.cli.reading import PyramidLayout, StockOrder

_NAMING = "NAME=AGENT names one, and those with the same name are a group."
Deals = Annotated[int | None, Option(metavar="N", help="Deals 1 to N; 1,000 by default.")]
DealsFile = Annotated[Path | None, Option(metavar="FILE", help="The deals in this file, or - for standard input.")]
OtherRules = Annotated[
    bool, Option("--other-rules", help="Let a run play rules that it was not trained for, labelled so.")
]


def evaluate(
    agents: Annotated[list[str], Argument(metavar="AGENT...", help=f"{options.AGENT_HELP} {_NAMING}")],
    deals: Deals = None,
    deals_file: DealsFile = None,
    stock_order: StockOrder = None,
    layout: PyramidLayout = None,
    games: Annotated[Path | None, Option(metavar="FILE", help="Write every game, as .jsonl or .csv.")] = None,
    blunders: Annotated[bool, Option("--blunders", help="Find the move that lost each winnable game.")] = False,
    skip_unwinnable: Annotated[bool, Option("--skip-unwinnable", help="Count such deals as lost, unplayed.")] = False,
    stock: Stock = None,
    redeals: Redeals = None,
    rows: Rows = None,
    other_rules: OtherRules = False,
    scoring: Annotated[str, Option(metavar="timed|standard", help="For the mean score.")] = "timed",
    seed: Seed = 0,
    budget: Budget = None,
    device: Device = None,
    policy: Policy = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Play agents on the same deals, and compare them with the solver."""
    options.at_most_one(deals=deals, deals_file=deals_file)
    options.check_output(games, deals_file, *(agent for _, agent in map(_name_and_agent, agents)))
    options.start()
    from pyramid_experiments.evaluation.evaluate import evaluate
    from pyramid_experiments.evaluation.games_file import write_games

    settings = given(deals=deals_file or deals, stock=stock, redeals=redeals, budget=budget, device=device, jobs=jobs)
    settings |= given(rows=rows, other_rules=other_rules, stock_order=stock_order, layout=layout, policy=policy)
    evaluation = evaluate(
        _group_by_name(agents),
        **settings,
        seed=seed,
        scoring=scoring,
        blunders=blunders,
        skip_unwinnable=skip_unwinnable,
        scheduler=scheduler,
        progress=True,
    )
    if json:
        for record in evaluation.records():
            options.print_json(record)
        for note in (note for result in evaluation.results for note in result.notes):
            print(note, file=sys.stderr)
    else:
        print(evaluation, flush=True)
    if games:
        with options.output(games) as file:
            write_games(evaluation, file, games.suffix.lower() == ".csv")


def report(
    agents: Annotated[
        list[str] | None, Argument(metavar="[AGENT...]", help=f"By default the baselines and ppo. {_NAMING}")
    ] = None,
    out: Annotated[Path, Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    deals: Deals = None,
    deals_file: DealsFile = None,
    stock_order: StockOrder = None,
    layout: PyramidLayout = None,
    stock: Stock = None,
    redeals: Redeals = None,
    rows: Rows = None,
    other_rules: OtherRules = False,
    seed: Seed = 0,
    budget: Budget = None,
    policy: Policy = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Write one HTML page: results, learning curves and blunders."""
    options.at_most_one(deals=deals, deals_file=deals_file)
    options.check_output(out, deals_file, *(agent for _, agent in map(_name_and_agent, agents or ())))
    options.start()
    from pyramid_experiments.evaluation.evaluate import evaluate
    from pyramid_experiments.report import report_page

    agents = agents or ["random", "greedy", "careful", "ppo"]
    settings = given(deals=deals_file or deals, stock=stock, redeals=redeals, budget=budget, jobs=jobs)
    settings |= given(rows=rows, other_rules=other_rules, stock_order=stock_order, layout=layout, policy=policy)
    evaluation = evaluate(
        _group_by_name(agents), **settings, seed=seed, blunders=True, scheduler=scheduler, progress=True
    )
    with options.output(out) as file:
        file.write(report_page(evaluation).encode(errors="replace"))
    print(out)


def _name_and_agent(argument: str) -> tuple[str, str]:
    """The NAME, or "", and the AGENT. A path can have an = of its own."""
    name, _, agent = argument.partition("=")
    return (name, agent) if name and agent and not os.path.exists(argument) else ("", argument)


def _group_by_name(arguments: list[str]) -> list[Any]:
    """As `evaluate` takes them."""
    pairs, evaluation = list(map(_name_and_agent, arguments)), []
    for name, agent in pairs:
        members = [member for other, member in pairs if other == name]
        entry = {name: members if len(members) > 1 else agent} if name else agent
        if not name or entry not in evaluation:
            evaluation.append(entry)
    return evaluation
