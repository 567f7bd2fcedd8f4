"""`pyramid evaluate` and `pyramid report`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pyramid_experiments.cli import options
from pyramid_experiments.cli.options import NO_RULE_FLAGS, given

_NAMING = "NAME=AGENT names one, and a repeated name makes a group."
Deals = Annotated[int | None, Option(metavar="N", help="Play deals 1 to N (default: 1,000).")]
DealsFile = Annotated[Path | None, Option(metavar="FILE", help="Play the deals in this file (- for standard input).")]
OtherRules = Annotated[bool, Option("--other-rules", help="Let a run play rules that it was not trained for.")]
Scoring = Annotated[str, Option(metavar="standard|timed|microsoft", help="How the mean score is counted.")]
SkipUnwinnable = Annotated[bool, Option("--skip-unwinnable", help="Count unwinnable deals as lost without playing.")]


def evaluate(
    agents: Annotated[list[str], Argument(metavar="AGENT...", help=f"{options.AGENT_HELP} {_NAMING}")],
    deals: Deals = None,
    deals_file: DealsFile = None,
    stock_order: options.StockOrder = None,
    layout: options.PyramidLayout = None,
    games: Annotated[Path | None, Option(metavar="FILE", help="Write every game to a .jsonl or .csv file.")] = None,
    blunders: Annotated[bool, Option("--blunders", help="Find the move that lost each winnable game.")] = False,
    skip_unwinnable: SkipUnwinnable = False,
    rules: options.RuleFlags = NO_RULE_FLAGS,
    rows: options.Rows = None,
    other_rules: OtherRules = False,
    scoring: Scoring = "standard",
    seed: options.Seed = 0,
    budget: options.Budget = None,
    device: options.Device = None,
    policy: options.Policy = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Play agents on the same deals, and compare them with the solver."""
    options.at_most_one(deals=deals, deals_file=deals_file)
    options.check_output(games, deals_file, *(agent for _, agent in map(_name_and_agent, agents)))
    options.start()
    from pyramid_experiments.evaluation.evaluate import evaluate
    from pyramid_experiments.evaluation.games_file import write_games

    games_to_play = given(deals=deals_file or deals, stock_order=stock_order, layout=layout, seed=seed)
    setting = given(**rules, rows=rows, other_rules=other_rules, scoring=scoring)
    work = given(budget=budget, device=device, policy=policy, jobs=jobs, scheduler=scheduler, progress=True)
    evaluation = evaluate(
        _group_by_name(agents), blunders=blunders, skip_unwinnable=skip_unwinnable, **games_to_play, **setting, **work
    )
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
            print(evaluation, flush=True)


def report(
    agents: Annotated[
        list[str] | None,
        Argument(metavar="[AGENT...]", help=f"As for evaluate (default: the baselines and ppo). {_NAMING}"),
    ] = None,
    out: Annotated[Path, Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    deals: Deals = None,
    deals_file: DealsFile = None,
    stock_order: options.StockOrder = None,
    layout: options.PyramidLayout = None,
    rules: options.RuleFlags = NO_RULE_FLAGS,
    rows: options.Rows = None,
    other_rules: OtherRules = False,
    scoring: Scoring = "standard",
    seed: options.Seed = 0,
    budget: options.Budget = None,
    policy: options.Policy = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Write one HTML page: results, learning curves and blunders."""
    options.at_most_one(deals=deals, deals_file=deals_file)
    options.check_output(out, deals_file, *(agent for _, agent in map(_name_and_agent, agents or ())))
    options.start()
    from pyramid_experiments.evaluation.evaluate import evaluate
    from pyramid_experiments.report import report_page

    agents = agents or ["random", "greedy", "careful", "ppo"]
    games_to_play = given(deals=deals_file or deals, stock_order=stock_order, layout=layout, seed=seed)
    setting = given(**rules, rows=rows, other_rules=other_rules, scoring=scoring)
    work = given(budget=budget, policy=policy, jobs=jobs, scheduler=scheduler, progress=True)
    evaluation = evaluate(_group_by_name(agents), blunders=True, **games_to_play, **setting, **work)
    with options.output(out) as file:
        file.write(report_page(evaluation).encode(errors="replace"))
    print(out)


def _name_and_agent(argument: str) -> tuple[str, str]:
    """The NAME, or "", and the AGENT. A path can have an = of its own."""
    name, _, agent = argument.partition("=")
    return (name, agent) if name and agent and not os.path.exists(argument) else ("", argument)


def _group_by_name(arguments: list[str]) -> list[Any]:
    """The arguments as `evaluate` takes them: a dict for each NAME, where that first appears."""
    pairs, entries = list(map(_name_and_agent, arguments)), []
    for name, agent in pairs:
        members = [member for other, member in pairs if other == name]
        entry = {name: members if len(members) > 1 else agent} if name else agent
        if not name or entry not in entries:
            entries.append(entry)
    return entries
