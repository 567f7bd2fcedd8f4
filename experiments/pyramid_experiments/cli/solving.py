"""`pyramid solve`."""

import sys
from collections.abc import Iterable
from itertools import chain
from typing import Annotated, Any

import typer
from typer import Argument, Option

from pyramid_experiments.cli.options import (
    Jobs,
    Json,
    OneDeal,
    Redeals,
    Rows,
    Scheduler,
    Stock,
    at_most_one,
    print_json,
    start,
)
from pyramid_experiments.cli.reading import PyramidLayout, StockOrder

_SHOWN_IN_FULL = 5


def solve(
    file: Annotated[str | None, Argument(metavar="[FILE|-]", help="Deals or games in progress, as typed.")] = None,
    deal: OneDeal = None,
    deals: Annotated[int | None, Option(metavar="N", min=1, max=10**9, help="Deals 1 to N.")] = None,
    objective: Annotated[
        str,
        Option(
            metavar="win|shortest|score|clear|fair",
            help="Any win, the fewest moves, the top score, the most pyramid cards; or each move's exact chance for a "
            "player who does not know the order of the unseen cards, which may be ??.",
        ),
    ] = "win",
    stock: Stock = None,
    redeals: Redeals = None,
    rows: Rows = None,
    stock_order: StockOrder = None,
    layout: PyramidLayout = None,
    max_nodes: Annotated[int | None, Option(metavar="N", help="For each deal; past it the answer is unknown.")] = None,
    max_seconds: Annotated[float | None, Option(metavar="S", help="Like --max-nodes, in time.")] = None,
    max_megabytes: Annotated[float, Option(metavar="M", help="For each job's table.")] = 256,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Say exactly whether deals can be won, and how; or what a fair player's chance is."""
    at_most_one(FILE=file, deal=deal, deals=deals)
    if file is None and deal is None and deals is None and sys.stdin.isatty():
        raise typer.TyperException("give a FILE of deals, - for standard input, --deal N or --deals N")
    start()
    from pyramid_env import Deal, Rules
    from pyramid_env.errors import require_choice
    from pyramid_env.game.board import ROWS
    from pyramid_env.game.reader import Reading, read_deals
    from pyramid_env.game.small_boards import board_deal, checked_rows, setting_text
    from pyramid_env.solver import Limits
    from pyramid_env.solver.nodes import OBJECTIVES
    from pyramid_experiments.executor import Executor, chunks
    from pyramid_experiments.fair_solving import FairReport, solve_all_fair
    from pyramid_experiments.progress import progress_bar
    from pyramid_experiments.solving import Report, solve_all

    require_choice("objective", objective, (*OBJECTIVES, "fair"))
    fair = objective == "fair"
    rules, limits = Rules.asked(stock, redeals), Limits(max_nodes, max_seconds, max_megabytes)
    reading, rows = (
        Reading(stock_order, layout, rules=rules, unknown=fair),
        checked_rows(ROWS if rows is None else rows),
    )
    if deals is not None:
        source: Iterable[Deal] = map(Deal.numbered, range(1, deals + 1))
    else:
        source = read_deals(file or "-", reading) if deal is None else [Deal.of(deal, reading)]
    source = (board_deal(each, rows) for each in source)
    typed = deals is None and file in (None, "-") and scheduler is None  # answer each deal as it arrives
    lists_deals, few, chunk = json or deals is None, False, 1 if typed or fair else 32
    tally: Any = FairReport() if fair else Report(rules, objective)
    with Executor(jobs, scheduler, threads=True) as executor:
        if fair:
            answers: Iterable[Any] = solve_all_fair(source, rules, limits, executor, chunk)
        else:
            answers = solve_all(source, rules, objective, limits, executor, chunk, (deals or 0) <= _SHOWN_IN_FULL)
        if not json:
            batches = chunks(answers, _SHOWN_IN_FULL + 1)
            first = next(batches, [])
            few, answers = len(first) <= _SHOWN_IN_FULL, chain(first, chain.from_iterable(batches))
        with progress_bar("Solving", deals, not (few or (lists_deals and sys.stdout.isatty()))) as show:
            for answer in answers:
                tally.add(answer)
                if json:
                    print_json(tally.record(answer))
                elif few:
                    print(tally.in_full(answer))
                elif lists_deals:
                    print(f"{tally.deals}. {tally.line(answer)}")
                if tally.deals % 32 == 0:
                    show(tally.deals, str(tally))
    if tally.deals > 1:
        print(f"{setting_text(rules, rows).capitalize()}: {tally}", file=sys.stderr if json else sys.stdout)
