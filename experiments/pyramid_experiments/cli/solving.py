"""`pyramid solve`."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Annotated, Any

import typer
from typer import Argument, Option

from pyramid_experiments.cli import options
from pyramid_experiments.cli.options import NO_RULE_FLAGS

_SHOWN_IN_FULL = 5
_FAIR_NODES = 20_000_000  # if no limit is given: the exact chance of a fresh deal is out of reach
_NODES_HELP = f"Give up on a deal after N search nodes (default for fair, without --max-seconds: {_FAIR_NODES:,})."
_OBJECTIVE_HELP = """What to find: win (any win), shortest (the fewest moves), score (the top score), clear (the most
pyramid cards), rank (the most cards of one --rank) or fair (each move's exact chance if the order of the unseen cards
is unknown; they may be ??)."""
_TARGET_HELP = "Find the fewest moves to this score, or that remove this many more cards of the rank."


def solve(
    file: Annotated[str | None, Argument(metavar="[FILE|-]", help="A file of deals or games in progress.")] = None,
    deal: options.OneDeal = None,
    deals: Annotated[int | None, Option(metavar="N", min=1, max=10**9, help="Solve deals 1 to N.")] = None,
    objective: Annotated[str, Option(metavar="NAME", help=_OBJECTIVE_HELP)] = "win",
    scoring: Annotated[str | None, Option(metavar="standard|microsoft", help="How the score is counted.")] = None,
    rank: Annotated[str | None, Option(metavar="A|2|...|K", help="The cards that the objective rank removes.")] = None,
    target: Annotated[int | None, Option(metavar="N", min=0, help=_TARGET_HELP)] = None,
    rules: options.RuleFlags = NO_RULE_FLAGS,
    rows: options.Rows = None,
    stock_order: options.StockOrder = None,
    layout: options.PyramidLayout = None,
    max_nodes: Annotated[int | None, Option(metavar="N", help=_NODES_HELP)] = None,
    max_seconds: Annotated[float | None, Option(metavar="S", help="Give up on a deal after S seconds.")] = None,
    max_megabytes: Annotated[float, Option(metavar="M", help="The memory that each worker's search may use.")] = 256,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Say whether deals can be won and how, or a fair player's chance."""
    options.at_most_one(FILE=file, deal=deal, deals=deals)
    if file is None and deal is None and deals is None and sys.stdin.isatty():
        raise typer.TyperException("give a FILE of deals, - for standard input, --deal N or --deals N")
    options.start()
    from pyramid_env import Deal
    from pyramid_env.game.board import ROWS
    from pyramid_env.game.reader import Reading, read_deals
    from pyramid_env.game.small_boards import board_deal, checked_rows, rows_of, setting_text
    from pyramid_env.solver import Limits
    from pyramid_env.solver.nodes import OBJECTIVES
    from pyramid_env.support.errors import require_choice
    from pyramid_experiments.answers import fair_solving, solving
    from pyramid_experiments.progress import progress_bar
    from pyramid_experiments.workers.executor import Executor, chunks

    require_choice("objective", objective, (*OBJECTIVES, "fair"))
    fair, challenge = objective == "fair", options.given(scoring=scoring, rank=rank, target=target)
    if fair and challenge:
        raise typer.TyperException(f"the objective fair takes no --{next(iter(challenge))}")
    limits = Limits(_FAIR_NODES if fair and max_nodes is max_seconds is None else max_nodes, max_seconds, max_megabytes)
    reading = Reading(stock_order, layout, rules=rules, unknown=fair)
    rows = checked_rows(ROWS if rows is None else rows)
    if deals is not None:
        source: Iterable[Any] = map(Deal.numbered, range(1, deals + 1))
    else:
        source = read_deals(file or "-", reading) if deal is None else [Deal.of(deal, reading)]
    source = (replace(board_deal(each, rows), rules=reading.rules_under(each.rules)) for each in source)
    answer_one: Any = partial(solving.answer, objective, challenge, limits, (deals or 0) <= _SHOWN_IN_FULL)
    if fair:
        answer_one = partial(fair_solving.answer, limits)
    summary = fair_solving.summary if fair else solving.summary
    from_stdin = deals is None and file in (None, "-") and scheduler is None  # answer each deal as it arrives
    lists_deals, in_full, count = json or deals is None, False, 0
    outcomes: dict[str, Counter] = defaultdict(Counter)  # for each setting
    with Executor(jobs, scheduler, threads=True) as executor:
        answers = executor.map_in_chunks(answer_one, source, 1 if from_stdin or fair else 32)
        if not json:  # look ahead, to see whether the deals are few
            batches = chunks(answers, _SHOWN_IN_FULL + 1)
            first = next(batches, [])
            in_full, answers = len(first) <= _SHOWN_IN_FULL, chain(first, chain.from_iterable(batches))
        with progress_bar("Solving", deals, not (in_full or (lists_deals and sys.stdout.isatty()))) as show:
            for count, answer in enumerate(answers, 1):
                setting = setting_text(answer.deal.rules, min(rows, rows_of(answer.deal)))
                outcomes[setting][answer.outcome] += 1
                if json:
                    options.print_json(answer.record())
                elif in_full:
                    print(answer.walkthrough())
                elif lists_deals:
                    print(f"{count}. {answer.verdict()}{f' ({setting})' if len(outcomes) > 1 else ''}")
                if count % 32 == 0:
                    show(count, summary(outcomes[setting]))
    for setting, counts in outcomes.items() if count > 1 else ():
        print(f"{setting.capitalize()}: {summary(counts)}", file=sys.stderr if json else sys.stdout)
