"""`pyramid evaluate` and `pyramid report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pyramid_experiments.cli import options
from pyramid_experiments.cli.options import Budget, Device, Jobs, Json, Redeals, Scheduler, Seed, Stock, given

Deals = Annotated[int | None, Option(metavar="N", help="Deals 1 to N; 1,000 by default.")]
DealsFile = Annotated[Path | None, Option(metavar="FILE", help="The deals in this file, or - for standard input.")]


def evaluate(
    agents: Annotated[list[str], Argument(metavar="AGENT...", help=options.AGENT_HELP)],
    deals: Deals = None,
    deals_file: DealsFile = None,
    games: Annotated[Path | None, Option(metavar="FILE", help="Write every game, as .jsonl or .csv.")] = None,
    blunders: Annotated[bool, Option("--blunders", help="Find the move that lost each winnable game.")] = False,
    skip_unwinnable: Annotated[bool, Option("--skip-unwinnable", help="Count such deals as lost, unplayed.")] = False,
    stock: Stock = None,
    redeals: Redeals = None,
    scoring: Annotated[str, Option(metavar="timed|standard", help="For the mean score.")] = "timed",
    seed: Seed = 0,
    budget: Budget = None,
    device: Device = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Play agents on the same deals, and compare them with the solver."""
    options.at_most_one(deals=deals, deals_file=deals_file)
    options.check_output(games, deals_file, *agents)
    options.start()
    from pyramid_experiments.evaluation.evaluate import evaluate
    from pyramid_experiments.evaluation.games_file import write_games

    settings = given(deals=deals_file or deals, stock=stock, redeals=redeals, budget=budget, device=device, jobs=jobs)
    found = evaluate(
        agents,
        **settings,
        seed=seed,
        scoring=scoring,
        blunders=blunders,
        skip_unwinnable=skip_unwinnable,
        scheduler=scheduler,
        progress=True,
    )
    if json:
        for record in found.records():
            options.print_json(record)
    else:
        print(found, flush=True)
    if games:
        with options.output(games) as file:
            write_games(found, file, games.suffix.lower() == ".csv")


def report(
    agents: Annotated[
        list[str] | None, Argument(metavar="[AGENT...]", help="By default the baselines and ppo.")
    ] = None,
    out: Annotated[Path, Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    deals: Deals = None,
    deals_file: DealsFile = None,
    stock: Stock = None,
    redeals: Redeals = None,
    seed: Seed = 0,
    budget: Budget = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Write one HTML page: results, learning curves and blunders."""
    options.at_most_one(deals=deals, deals_file=deals_file)
    options.check_output(out, deals_file, *agents or ())
    options.start()
    from pyramid_experiments.evaluation.evaluate import evaluate
    from pyramid_experiments.report import report_page

    agents = agents or ["random", "greedy", "careful", "ppo"]
    settings = given(deals=deals_file or deals, stock=stock, redeals=redeals, budget=budget, jobs=jobs)
    found = evaluate(agents, **settings, seed=seed, blunders=True, scheduler=scheduler, progress=True)
    with options.output(out) as file:
        file.write(report_page(found).encode(errors="replace"))
    print(out)
